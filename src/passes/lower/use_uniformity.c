/* Removes what divergence analysis proves needless. A broadcast or a vote is removed if its operand
 * is uniform across the subgroup. NonUniform is removed only from values that are dynamically
 * uniform, which is the stronger guarantee that its absence gives. */
#include "analysis/divergence.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "passes/passes.h"

/* Returns the operand that is also the result if it is uniform; or 0. A float minimum or maximum
 * may come back flushed, or as another NaN. */
static burin_ref result_if_uniform(const burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_SUBGROUP_ALL_KHR:
    case BURIN_OP_SUBGROUP_ANY_KHR:
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_READ_INVOCATION_KHR:
        return burin_arg(m, ref, 0);
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
    case BURIN_OP_SUBGROUP_SHUFFLE:
        return burin_arg(m, ref, 1);
    case BURIN_OP_SUBGROUP_SMIN:
    case BURIN_OP_SUBGROUP_UMIN:
    case BURIN_OP_SUBGROUP_SMAX:
    case BURIN_OP_SUBGROUP_UMAX:
    case BURIN_OP_SUBGROUP_BITWISE_AND:
    case BURIN_OP_SUBGROUP_BITWISE_OR:
    case BURIN_OP_SUBGROUP_LOGICAL_AND:
    case BURIN_OP_SUBGROUP_LOGICAL_OR:
        return burin_literal_arg(m, ref, 1) == BURIN_GROUP_REDUCE ? burin_arg(m, ref, 2) : 0;
    default:
        return 0;
    }
}

static burin_ref fold_uniform(burin_builder *b, burin_ref ref, void *divergence)
{
    const burin_ref operand = result_if_uniform(b->m, ref);
    if (!operand || burin_is_divergent(divergence, operand) ||
        burin_type_of(b->m, operand) != burin_type_of(b->m, ref))
        return 0;
    return operand;
}

static burin_ref drop_non_uniform(burin_builder *b, burin_ref ref, void *divergence)
{
    burin_module *m = b->m;
    unsigned needless = burin_is_divergent(divergence, ref) ? 0 : BURIN_NON_UNIFORM;
    if (burin_is(m, ref, BURIN_IS_TEXTURE) &&
        !burin_is_divergent(divergence, burin_arg(m, ref, 0)) &&
        !burin_is_divergent(divergence, burin_arg(m, ref, 1)))
        needless |= BURIN_NON_UNIFORM_TEXTURE;
    const bool changed = burin_has_flag(m, ref, needless);
    burin_at(m, ref)->flags &= (uint16_t)~needless;
    return changed ? ref : 0;
}

bool burin_use_uniformity(burin_pass_context *c, const burin_divergence_options *options)
{
    burin_module *m = c->m;
    burin_divergence_query query = {.has_one_primitive = options->one_primitive};
    burin_divergence divergence = burin_find_divergence(m, query);
    const bool changed = burin_replace_each(m, fold_uniform, &divergence, BURIN_INHERIT_NO_NAME);
    query.spans_group = true;
    divergence = burin_find_divergence(m, query);
    return burin_replace_each(m, drop_non_uniform, &divergence, 0) || changed;
}
