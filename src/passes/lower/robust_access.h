/* What the two halves of lower-robust-access share. */
#ifndef BURIN_PASSES_LOWER_ROBUST_ACCESS_H
#define BURIN_PASSES_LOWER_ROBUST_ACCESS_H

#include "ir/builder.h"

/* Either condition may be 0, for one that always holds. */
static inline burin_ref burin_both(burin_builder *b, burin_ref first, burin_ref second)
{
    if (!first || !second)
        return first ? first : second;
    return burin_and(b, first, second);
}

/* Returns `index`, which is signed, clamped to what `count` allows; 0 if that is 0. Both are
 * integers with the same number of components. Unless `is_inside` is NULL, it gets whether the
 * index was in range already. */
burin_ref burin_clamp_index(burin_builder *b, burin_ref index, burin_ref count,
                            burin_ref *is_inside);

/* robust_images.c: does it reach a texel by integer coordinates? */
bool burin_addresses_texel(burin_op op);

/* The image type that such an instruction works on. */
burin_ref burin_addressed_image(const burin_module *m, burin_ref access);

/* Clamps its coordinates, level and sample. Returns the condition under which it may run, or 0: if
 * it `guards`, that they were in range; otherwise, that there is a texel to clamp to. */
burin_ref burin_bound_texel(burin_builder *b, burin_ref access, bool guards);

/* What a texel that is not there reads as. */
burin_ref burin_missing_texel(burin_module *m, burin_ref access);

#endif
