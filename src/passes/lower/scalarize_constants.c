/* Constant scalarization: builds each vector constant from scalars, just before its use. An operand
 * that SPIR-V requires to be a constant, such as a texel offset, stays one. constant-fold and
 * copy-prop undo this. */
#include "ir/rewrite.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

static bool takes_any_value(const burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_STORE:
    case BURIN_OP_RETURN:
    case BURIN_OP_CALL:
    case BURIN_OP_COPY:
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_INSERT:
    case BURIN_OP_SHUFFLE:
        return true;
    default:
        return burin_op_table[burin_op_of(m, ref)].signature || burin_is_edge(m, ref);
    }
}

/* A decorated constant may be the WorkgroupSize built-in. */
static bool is_too_wide(const burin_module *m, burin_ref operand, burin_component_limits limits)
{
    if (!burin_is_ref(operand) || burin_op_of(m, operand) != BURIN_OP_CONST_COMPOSITE)
        return false;
    const burin_type_info info = burin_value_info(m, operand);
    return burin_is_vector(info) && info.rows > burin_components_allowed(limits, info.bits) &&
           !burin_at(m, operand)->decorations && burin_is_plain_data(m, burin_type_of(m, operand));
}

static burin_ref build_operands(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    const burin_component_limits *limits = state;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref constant = burin_arg(m, ref, i);
        if (!is_too_wide(m, constant, *limits) || !takes_any_value(m, ref))
            continue;
        if (burin_is_edge(m, ref))
            *b = burin_builder_at_edge(m, ref);
        const burin_ref built = burin_build(b, BURIN_OP_CONSTRUCT, burin_type_of(m, constant));
        burin_append_from(m, built, constant, 0);
        burin_set_arg(m, ref, i, built);
        changed = true;
    }
    return changed ? ref : 0;
}

bool burin_scalarize_constants(burin_pass_context *c,
                               const burin_scalarize_constants_options *options)
{
    burin_module *m = c->m;
    burin_component_limits limits = burin_limit_components(c, options->lanes, options->lanes_16);
    return burin_may_contain(m, BURIN_OP_CONST_COMPOSITE) &&
           burin_replace_each(m, build_operands, &limits,
                              BURIN_INHERIT_NO_FLAGS | BURIN_SKIP_SCALARS);
}
