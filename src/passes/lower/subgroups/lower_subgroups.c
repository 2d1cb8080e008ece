/* lower-subgroups: builds the subgroup operations that a target lacks from those that it has, and
 * in the end from ballots and shuffles of words. One step may leave operations that the target also
 * lacks, and the walk then visits those. */
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/subgroups/subgroups.h"
#include "passes/passes.h"

static const struct {
    burin_op older, core;
    uint32_t capability;
} forms[] = {
    {BURIN_OP_SUBGROUP_ALL_KHR, BURIN_OP_SUBGROUP_ALL, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_ANY_KHR, BURIN_OP_SUBGROUP_ANY, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_ALL_EQUAL_KHR, BURIN_OP_SUBGROUP_ALL_EQUAL, BURIN_CAPABILITY_SUBGROUP_VOTE},
    {BURIN_OP_SUBGROUP_BALLOT_KHR, BURIN_OP_SUBGROUP_BALLOT, BURIN_CAPABILITY_SUBGROUP_BALLOT},
    {BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR, BURIN_OP_SUBGROUP_BROADCAST_FIRST,
     BURIN_CAPABILITY_SUBGROUP_BALLOT},
    {BURIN_OP_SUBGROUP_READ_INVOCATION_KHR, BURIN_OP_SUBGROUP_SHUFFLE,
     BURIN_CAPABILITY_SUBGROUP_SHUFFLE},
    {0}, /* Any other operation. */
};

static unsigned form_of(burin_op op)
{
    unsigned row = 0;
    while (forms[row].older != op && forms[row].older != BURIN_OP_NONE)
        row++;
    return row;
}

burin_op burin_core_subgroup_form(burin_op op)
{
    return forms[form_of(op)].core;
}

static burin_ref lower_older(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const unsigned row = form_of(burin_op_of(m, inst));
    if (forms[row].core == BURIN_OP_NONE)
        return 0;
    const burin_ref scoped =
        burin_build(b, forms[row].core, burin_type_of(m, inst), burin_u32(b, BURIN_SCOPE_SUBGROUP));
    burin_append_from(m, scoped, inst, 0);
    burin_require_capability(m, forms[row].capability);
    burin_require_spirv_1_3(m);
    return scoped;
}

static burin_ref lower_lacked(burin_subgroup_lowering *l, burin_ref inst, uint32_t lacked)
{
    burin_builder *b = l->b;
    const burin_op op = burin_op_of(b->m, inst);
    if (lacked & (BURIN_SUBGROUP_MASKS | BURIN_SUBGROUP_IDS))
        return burin_lower_subgroup_built_in(l, inst);
    if (lacked & BURIN_SUBGROUP_ELECT)
        return burin_ieq(b, burin_own_lane(l), burin_first_in_mask(l, burin_active_lanes(l)));
    if (lacked & (BURIN_SUBGROUP_VOTES | BURIN_SUBGROUP_QUAD_VOTES))
        return burin_lower_vote(l, inst, lacked & BURIN_SUBGROUP_QUAD_VOTES);
    if (lacked & BURIN_SUBGROUP_BALLOT_BITS)
        return burin_lower_ballot_bits(l, inst);
    if (op == BURIN_OP_SUBGROUP_ALL_EQUAL)
        return burin_lower_all_equal(b, burin_arg(b->m, inst, 0), burin_arg(b->m, inst, 1));
    return burin_is_subgroup_move(op) ? burin_lower_subgroup_move(l, inst, lacked)
                                      : burin_lower_scan(l, inst, lacked);
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    burin_subgroup_lowering *l = state;
    burin_module *m = b->m;
    l->b = b;
    burin_ref value = burin_is(m, inst, BURIN_CONVERGENT) ? lower_older(b, inst) : 0;
    const uint32_t lacked = value ? 0 : burin_subgroup_classes_of(m, inst) & l->lacks;
    if (lacked)
        value = lower_lacked(l, inst, lacked);
    if (!value)
        return 0;
    const burin_ref type = burin_type_of(m, inst);
    return burin_value_info(m, value).bits == burin_info(m, type).bits ? burin_cast(b, type, value)
                                                                       : burin_s2s(b, type, value);
}

/* A known size is a constant, and the words of a ballot that lie beyond it are 0. */
static burin_ref fit_to_size(burin_builder *b, burin_ref inst, void *state)
{
    burin_subgroup_lowering *l = state;
    burin_module *m = b->m;
    l->b = b;
    if (burin_built_in_read_by(m, inst) == BURIN_BUILT_IN_SUBGROUP_SIZE &&
        burin_is_scalar(burin_value_info(m, inst)))
        return burin_int_like(b, inst, l->size);
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_SUBGROUP_BALLOT && op != BURIN_OP_SUBGROUP_BALLOT_KHR) ||
        burin_value_info(m, inst).rows <= l->words)
        return 0;
    const burin_ref ballot = burin_duplicate(m, inst);
    burin_insert_before(m, ballot, inst);
    return burin_ballot_of_mask(l, burin_slice(b, ballot, 0, l->words));
}

bool burin_lower_subgroups(burin_pass_context *c, const burin_lower_subgroups_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_use_subgroups(m))
        return false;
    const uint32_t size =
        burin_subgroup_size_of(options->size ? options->size : c->target->subgroup_size);
    burin_subgroup_lowering l = {.c = c,
                                 .lacks = options->lacks,
                                 .size = size,
                                 .words = size ? (size + 31) / 32 : 4,
                                 .takes_log_steps = options->log_steps};
    const uint32_t unordered = BURIN_SUBGROUP_IDS | BURIN_SUBGROUP_ORDER;
    bool changed = (l.lacks & unordered) == unordered && burin_number_subgroups(&l);
    if (l.lacks & BURIN_SUBGROUP_QUAD_VOTES && c->target->api == BURIN_API_D3D12)
        changed |= burin_let_helpers_vote(c);
    changed |= size && burin_replace_each(m, fit_to_size, &l, BURIN_INHERIT_NO_FLAGS);
    if (size && c->target->machine)
        burin_declare_number(m, BURIN_OP_SUBGROUP_SIZE, size);
    if (!burin_replace_each(m, lower, &l, BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS))
        return changed;
    burin_require_spirv_1_3(m);
    burin_drop_subgroup_capabilities(m, l.lacks);
    return true;
}
