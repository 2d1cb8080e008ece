/* Turns an Offset image operand that has become constant into a ConstOffset. Vulkan needs that for
 * all but gathers, and HLSL's front ends cannot tell that a variable will be folded. */
#include "ir/image_operands.h"
#include "passes/lower/hlsl/hlsl.h"

static burin_ref make_constant(burin_builder *b, burin_ref inst, void *gathers)
{
    burin_module *m = b->m;
    const bool is_gather = burin_has_variant(burin_op_of(m, inst), BURIN_VARIANT_GATHER);
    uint32_t mask_at = 0;
    const uint32_t offset_at =
        burin_find_image_operand(m, inst, BURIN_IMAGE_OPERANDS_OFFSET, &mask_at);
    if (!offset_at || (is_gather && !*(bool *)gathers) ||
        !burin_is(m, burin_arg(m, inst, offset_at), BURIN_IS_CONSTANT))
        return 0;
    /* The two bits are neighbours, so the operands keep their order. */
    const uint32_t mask = burin_literal_arg(m, inst, mask_at);
    if (mask & BURIN_IMAGE_OPERANDS_CONST_OFFSET)
        return 0;
    burin_set_arg(
        m, inst, mask_at,
        burin_literal(m, mask ^ (BURIN_IMAGE_OPERANDS_OFFSET | BURIN_IMAGE_OPERANDS_CONST_OFFSET)));
    return inst;
}

bool burin_constant_offsets(burin_pass_context *c, const burin_constant_offsets_options *options)
{
    bool gathers = options->gathers;
    return burin_replace_each(c->m, make_constant, &gathers, 0);
}
