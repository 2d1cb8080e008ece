/* What the files of legalize-accesses share with each other and with the final check. */
#ifndef BURIN_PASSES_MACHINE_ACCESS_SHAPES_H
#define BURIN_PASSES_MACHINE_ACCESS_SHAPES_H

#include "passes/machine/wide_accesses.h"

/* The bits of BURIN_ACCESS_SHAPE_NAMES. That of a scalar's width is its size in bytes. */
enum {
    BURIN_SHAPE_WORD = 4,
    BURIN_SHAPE_PAIR = 1 << 4, /* Three and four components follow. */
    BURIN_SHAPE_UNALIGNED = 1 << 7,
    BURIN_ALL_SHAPES = 255,
};

/* True if the target lacks some size or alignment of access. */
static inline bool burin_limits_accesses(const burin_target *target)
{
    return target->only_uniform_rows || target->typed_memory ||
           (target->uniform_accesses & target->push_accesses & target->storage_accesses &
            target->global_accesses & target->shared_accesses & target->payload_accesses &
            target->scratch_accesses) != BURIN_ALL_SHAPES;
}

/* True unless it is a memory intrinsic of a size or alignment that the target lacks. */
bool burin_is_legal_access(const burin_pass_context *c, burin_ref ref);

/* True for a load or store of a vector in one of these modes. */
bool burin_is_vector_access(const burin_module *m, burin_ref ref, unsigned modes);

/* A load or store of a scalar or vector, and the shapes that its memory has. */
typedef struct burin_sized_access {
    const burin_target *target;
    burin_ref ref, data;
    unsigned shapes;
    uint32_t scalar_size, count;
    uint32_t align, residue; /* The address is `residue` more than a multiple of `align`. */
} burin_sized_access;

/* access_pieces.c */

/* Returns the largest power of two that is known to divide the address plus `distance`. */
uint32_t burin_alignment_at(const burin_sized_access *a, int32_t distance);

/* Returns how many scalars of `size` bytes, up to `count`, one access can move at `distance`. */
uint32_t burin_longest_piece(const burin_sized_access *a, int32_t distance, uint32_t size,
                             uint32_t count);

/* Moves `count` scalars of `type` from `distance` on, in as few accesses as will do. */
void burin_move_scalars(burin_builder *b, const burin_sized_access *a, int32_t distance,
                        burin_ref type, burin_ref *scalars, uint32_t count);

burin_ref burin_offset_of_access(const burin_module *m, burin_ref ref);

/* Returns a copy of a load or store that has another offset, and loads `type` or stores `value`. */
burin_ref burin_copy_access(burin_builder *b, burin_ref ref, burin_ref offset, burin_ref type,
                            burin_ref value);

/* The same, `distance` bytes further on in memory. */
burin_ref burin_access_at_distance(burin_builder *b, const burin_target *target, burin_ref ref,
                                   int32_t distance, burin_ref type, burin_ref value);

/* Rounds the range that a load states, if any, out to whole blocks of this many bytes. */
void burin_widen_range(burin_module *m, burin_ref ref, uint32_t block);

/* word_accesses.c */

/* Builds the access from aligned words. Returns what it loads, or 0 for a store. */
burin_ref burin_move_through_words(burin_builder *b, const burin_sized_access *a);

/* narrow_values.c. A unit is a scalar of up to 32 bits, or half of a wider one. */

/* Returns one unit of a scalar or vector, extended with zeros to a word. */
burin_ref burin_unit_as_word(burin_builder *b, burin_ref value, uint32_t unit);

/* Returns the scalar or vector of `type` whose units are the low bits of `words`. */
burin_ref burin_value_from_units(burin_builder *b, burin_ref type, const burin_ref *words);

/* Computes in words each conversion from a narrow type that may only be stored, where the narrow
 * value came from words. */
bool burin_bypass_narrow_values(burin_module *m);

/* uniform_rows.c */

/* True for a load_ubo, and for a load_push that is not of words at a known place in one row. */
bool burin_needs_rows(const burin_module *m, burin_ref ref);

/* Replaces each of those that loads words. */
bool burin_load_uniforms_by_row(burin_pass_context *c);

#endif
