/* lower-rounding-modes: a conversion with an FPRoundingMode decoration becomes `convert`, one
 * component at a time, so that a back end reads the mode from an index and cannot overlook it. */
#include "passes/machine/machine.h"
#include "passes/passes.h"

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    /* In the order of SPIR-V's modes: to nearest even, to zero, up and down. */
    static const uint32_t conversions[] = {0, BURIN_CONVERT_TO_ZERO, BURIN_CONVERT_UP,
                                           BURIN_CONVERT_DOWN};
    (void)state;
    burin_module *m = b->m;
    const uint32_t mode =
        burin_get_decoration(m, ref, BURIN_DECORATION_FP_ROUNDING_MODE, UINT32_MAX);
    const burin_ref source = burin_arg(m, ref, 0);
    const burin_type_info info = burin_value_info(m, ref);
    if (mode >= sizeof conversions / sizeof *conversions || info.kind != BURIN_CLASS_FLOAT ||
        info.columns || info.traits & m->storage_only ||
        burin_value_info(m, source).kind != BURIN_CLASS_FLOAT ||
        burin_is_decorated(m, ref, BURIN_DECORATION_SATURATED_CONVERSION))
        return 0;
    const burin_ref type = burin_type_of(m, ref);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < info.rows; k++)
        components[k] = burin_convert(b, burin_resized_type(m, type, 1),
                                      burin_extract(b, source, k), .conversion = conversions[mode]);
    return burin_construct_array(b, type, components, info.rows);
}

bool burin_lower_rounding_modes(burin_pass_context *c)
{
    return burin_may_be_decorated(c->m, BURIN_DECORATION_FP_ROUNDING_MODE) &&
           burin_replace_each_op(c->m, BURIN_OP_F2F, lower, NULL);
}
