/* What the divergence analysis proves needless. A broadcast or a vote goes if its operand is the
 * same across the subgroup. NonUniform goes only from what is dynamically uniform, which is the
 * stronger promise that its absence makes. */
#include "analysis/divergence.h"
#include "ir/scopes.h"
#include "passes/lower/site.h"
#include "passes/passes.h"

typedef struct finding {
    burin_module *m;
    burin_divergence divergence;
} finding;

/* The operand that it gives back if all invocations agree on that; or 0. A float's least or
 * greatest may come back flushed, or as another NaN. */
static burin_ref echoed_operand(const burin_module *m, burin_ref ref)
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

static bool drop_echo(void *state, burin_ref ref)
{
    const finding *f = state;
    const burin_ref operand = echoed_operand(f->m, ref);
    if (!operand || burin_is_divergent(&f->divergence, operand) ||
        burin_type_of(f->m, operand) != burin_type_of(f->m, ref))
        return false;
    burin_replace(f->m, ref, operand);
    return true;
}

static bool drop_non_uniform(void *state, burin_ref ref)
{
    const finding *f = state;
    const burin_module *m = f->m;
    unsigned needless = burin_is_divergent(&f->divergence, ref) ? 0 : BURIN_NON_UNIFORM;
    if (burin_is(m, ref, BURIN_IS_TEXTURE) &&
        !burin_is_divergent(&f->divergence, burin_arg(m, ref, 0)) &&
        !burin_is_divergent(&f->divergence, burin_arg(m, ref, 1)))
        needless |= BURIN_NON_UNIFORM_TEXTURE;
    const bool changed = burin_has_flag(m, ref, needless);
    burin_at(m, ref)->flags &= (uint16_t)~needless;
    return changed;
}

bool burin_use_uniformity(burin_pass_context *c, const burin_divergence_options *options)
{
    burin_module *m = c->m;
    burin_divergence_query query = {.has_one_primitive = options->one_primitive};
    finding f = {m, burin_find_divergence(m, query)};
    const bool changed = burin_lower_each(m, drop_echo, &f);
    query.spans_group = true;
    f.divergence = burin_find_divergence(m, query);
    return burin_lower_each(m, drop_non_uniform, &f) || changed;
}
