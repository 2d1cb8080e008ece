/* The optional operands of an image instruction, which a mask announces. */
#ifndef BURIN_IR_IMAGE_OPERANDS_H
#define BURIN_IR_IMAGE_OPERANDS_H

#include "ir/module.h"

/* Returns the position of the operand that `bit` announces, or 0 if `inst` has none. `bit` is at
 * most MinLod. Stores the position of the mask in `*mask_at`, unless that is NULL. */
static inline uint32_t burin_find_image_operand(const burin_module *m, burin_ref inst, uint32_t bit,
                                                uint32_t *mask_at)
{
    if (burin_category_of(burin_op_of(m, inst)) != BURIN_CATEGORY_IMAGE_ACCESS)
        return 0;
    const uint32_t count = burin_arg_count(m, inst);
    uint32_t at = 0;
    while (at < count && burin_is_ref(burin_arg(m, inst, at)))
        at++;
    const uint32_t mask = at < count ? burin_literal_arg(m, inst, at) : 0;
    if (mask_at)
        *mask_at = at;
    at += mask & (bit - 1) & BURIN_IMAGE_OPERANDS_GRAD ? 2 : 1;
    for (uint32_t earlier = mask & (bit - 1); earlier; earlier &= earlier - 1)
        at++;
    return mask & bit && at < count ? at : 0;
}

#endif
