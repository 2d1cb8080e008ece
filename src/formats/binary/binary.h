/* The binary form of the IR, for shader caches. docs/binary-form.md describes it. */
#ifndef BURIN_FORMATS_BINARY_BINARY_H
#define BURIN_FORMATS_BINARY_BINARY_H

#include "ir/module.h"

#define BURIN_BINARY_MAGIC "\211BURIN\r\n"

/* Returns true if the bytes start with the binary form's magic number, even with its line ends
 * converted. */
bool burin_looks_binary(const void *bytes, size_t size);

/* Replaces the module's contents with valid IR. Returns false, and reports why, if the file is
 * invalid. */
bool burin_read_binary(burin_module *m, const void *bytes, size_t size);

/* Serialises the module, without changing it, into memory from `output`. Returns false after a
 * failure. */
bool burin_write_binary(const burin_module *m, bool with_names, burin_arena *output,
                        const void **bytes, size_t *size);

#endif
