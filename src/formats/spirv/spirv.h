/* SPIR-V 1.0 to 1.6, in and out. */
#ifndef BURIN_FORMATS_SPIRV_SPIRV_H
#define BURIN_FORMATS_SPIRV_SPIRV_H

#include "ir/module.h"

/* Replaces the module's contents with valid IR. Returns false, and reports the word at fault, if
 * the SPIR-V is invalid or unsupported. */
bool burin_read_spirv(burin_module *m, const uint32_t *words, size_t count);

/* Writes the module as SPIR-V, into memory from `output`. Its exits must already be ones that
 * SPIR-V can express (passes/lower/exits.h). Returns false after a failure. */
bool burin_write_spirv(burin_module *m, burin_arena *output, const uint32_t **words, size_t *count);

/* The same, with ids from `first_id` on. */
bool burin_write_spirv_from(burin_module *m, uint32_t first_id, burin_arena *output,
                            const uint32_t **words, size_t *count);

/* Renumbers ids by content, so that similar modules compress well. `*words` must be `m` as it has
 * just been written, and is replaced by words from `output`. */
void burin_canonicalize_ids(burin_module *m, burin_arena *output, const uint32_t **words,
                            size_t count);

/* Returns the index in `words`, which must be `m` as it has just been written, of a numeric
 * constant's first word of bits; or 0 if it was not written. */
uint32_t burin_find_literal(const burin_module *m, const uint32_t *words, size_t count,
                            burin_ref constant);

/* The reader and the writer have fast paths for the commonest instructions. These take only the
 * general paths, and tests/fuzz/fast_paths.c checks that the results are the same. */
bool burin_read_spirv_without_fast_paths(burin_module *m, const uint32_t *words, size_t count);
bool burin_write_spirv_without_fast_paths(burin_module *m, burin_arena *output,
                                          const uint32_t **words, size_t *count);

#endif
