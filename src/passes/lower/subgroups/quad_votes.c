/* Votes in the quads of a pixel shader, for Direct3D. Its ballots leave helpers out, and its quad
 * reads include them but are undefined if part of the quad is inactive. So a vote reads its
 * neighbours where the quad is sure to be whole. Otherwise it stays for a ballot, and the shader
 * asks for maximal reconvergence, under which helpers take part in those. */
#include "analysis/divergence.h"
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "passes/lower/subgroups/subgroups.h"
#include "passes/passes.h"

static bool is_quad_vote(burin_op op)
{
    return op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR || op == BURIN_OP_SUBGROUP_QUAD_ANY_KHR;
}

/* A helper gets no defined result from the operations of the whole subgroup. */
static burin_variance variance_in_quad(void *user, const burin_module *m, burin_ref ref)
{
    (void)user;
    if (is_quad_vote(burin_op_of(m, ref)))
        return BURIN_ALWAYS_UNIFORM;
    return burin_is(m, ref, BURIN_CONVERGENT) ? BURIN_ALWAYS_DIVERGENT : BURIN_NO_OPINION;
}

static bool splits_quad(const burin_module *m, const burin_divergence *divergence, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return (op == BURIN_OP_IF || op == BURIN_OP_SWITCH || op == BURIN_OP_JUMP_IF) &&
           burin_is_divergent(divergence, burin_arg(m, ref, op == BURIN_OP_JUMP_IF));
}

/* Each outermost construct is judged as a whole, since in a loop a later branch can split the quad
 * for an earlier vote. The quad is whole again after it, unless an invocation has ended there. */
static bool votes_in_whole_quads(const burin_module *m, const burin_divergence *divergence,
                                 burin_ref func)
{
    uint32_t depth = 0; /* The function's body counts as 1. */
    bool votes = false;
    bool splits = false;
    bool ends = false;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        depth += burin_opens_construct(op);
        depth -= op == BURIN_OP_END;
        votes |= is_quad_vote(op);
        splits |= splits_quad(m, divergence, ref);
        ends |= op == BURIN_OP_RETURN || burin_is(m, ref, BURIN_ENDS_INVOCATION);
        if (votes && splits)
            return false;
        if (depth == 1 && !(splits && ends))
            votes = splits = ends = false;
    }
    return true;
}

static bool are_quads_whole(const burin_module *m)
{
    const burin_divergence divergence =
        burin_find_divergence(m, (burin_divergence_query){.variance_of = variance_in_quad});
    burin_for_functions(func, m) {
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_CALL)
                return false;
        if (!votes_in_whole_quads(m, &divergence, func))
            return false;
    }
    return true;
}

static burin_ref vote_by_swaps(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    const burin_op op = burin_op_of(b->m, inst);
    if (!is_quad_vote(op))
        return 0;
    burin_require_capability(b->m, BURIN_CAPABILITY_SUBGROUP_QUAD);
    burin_ref vote = burin_arg(b->m, inst, 0);
    for (uint32_t direction = 0; direction < 2; direction++) {
        const burin_ref other = burin_subgroup_quad_swap(b, burin_u32(b, BURIN_SCOPE_SUBGROUP),
                                                         vote, burin_u32(b, direction));
        vote = burin_alu(b, op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR ? BURIN_OP_AND : BURIN_OP_OR, vote,
                         other);
    }
    return vote;
}

static bool has_quad_votes(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (is_quad_vote(burin_op_of(m, ref)))
                return true;
    return false;
}

bool burin_let_helpers_vote(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT) || !has_quad_votes(m))
        return false;
    if (are_quads_whole(m))
        return burin_replace_each(m, vote_by_swaps, NULL, BURIN_INHERIT_NO_FLAGS);
    const burin_set_maximal_reconvergence_options add = {BURIN_SET_MAXIMAL_RECONVERGENCE_MODE_ADD};
    return burin_set_maximal_reconvergence(c, &add);
}
