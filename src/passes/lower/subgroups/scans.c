/* Builds reductions and scans from ballots and shuffles. An inactive invocation takes no part, and
 * no shuffle reads one. All active invocations make each shuffle together. */
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/subgroups/subgroups.h"

typedef struct scan {
    burin_subgroup_lowering *l;
    uint32_t operation;
    burin_op combine;
    burin_ref value, identity;
    burin_ref cluster_size; /* Or 0. */
} scan;

static scan describe(burin_subgroup_lowering *l, burin_ref inst)
{
    burin_module *m = l->b->m;
    scan s = {.l = l,
              .operation = burin_literal_arg(m, inst, BURIN_SCAN_OPERATION),
              .combine = burin_combining_op(burin_op_of(m, inst)),
              .value = burin_arg(m, inst, BURIN_SCAN_VALUE)};
    s.identity = burin_identity_of(m, s.combine, burin_type_of(m, s.value));
    if (s.operation == BURIN_GROUP_CLUSTERED_REDUCE)
        s.cluster_size = burin_lane_operand(l, inst, BURIN_SCAN_CLUSTER_SIZE);
    return s;
}

static burin_ref takes_part(const scan *s, burin_ref other, burin_ref own)
{
    burin_builder *b = s->l->b;
    if (s->operation == BURIN_GROUP_REDUCE)
        return burin_const_bool(b->m, true);
    if (s->cluster_size)
        return burin_ult(b, burin_ixor(b, other, own), s->cluster_size);
    return burin_alu(b, s->operation == BURIN_GROUP_INCLUSIVE_SCAN ? BURIN_OP_ULE : BURIN_OP_ULT,
                     other, own);
}

/* Visits each active invocation in turn, so floats are combined in the invocations' order. */
static burin_ref scan_in_order(const scan *s)
{
    burin_subgroup_lowering *l = s->l;
    burin_builder *b = l->b;
    const burin_ref own = burin_own_lane(l);
    const burin_ref size = burin_lane_count(l);
    const burin_ref active = burin_mask_where(l, burin_const_bool(b->m, true));
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref other = burin_loop_param(b, loop, burin_u32(b, 0));
    const burin_ref total = burin_loop_param(b, loop, s->identity);
    burin_break_if(b, loop, burin_uge(b, other, size), total);
    burin_begin_if(b, burin_mask_has(l, active, other));
    const burin_ref joined = burin_alu(b, s->combine, total, burin_read_lane(l, s->value, other));
    burin_yield(b, burin_select(b, takes_part(s, other, own), joined, total));
    burin_else(b);
    burin_yield(b, total);
    burin_continue(b, loop, burin_end_if(b));
    const burin_ref next = burin_begin_continue(b);
    return burin_end_loop(b, burin_iadd(b, other, burin_u32(b, 1)), next);
}

/* The total of a run of active invocations that ends with this one, and the active invocation just
 * before that run, or -1. */
typedef struct run {
    burin_ref total, before;
} run;

static burin_ref is_lane(burin_builder *b, burin_ref lane)
{
    return burin_sge(b, lane, burin_int_like(b, lane, 0));
}

/* Joins each run to the one before it, which doubles its length. */
static run extend(const scan *s, run r, burin_ref own)
{
    burin_builder *b = s->l->b;
    const burin_ref has_more = is_lane(b, r.before);
    const burin_ref source = burin_select(b, has_more, r.before, own);
    const burin_ref joined =
        burin_alu(b, s->combine, burin_read_lane(s->l, r.total, source), r.total);
    const burin_ref total = burin_select(b, has_more, joined, r.total);
    return (run){total, burin_read_lane(s->l, r.before, source)};
}

/* Returns the inclusive scan, given the most invocations that it can span. */
static burin_ref extend_fully(const scan *s, run r, burin_ref own, burin_ref longest)
{
    enum { LARGEST_SUBGROUP = 128 };
    burin_builder *b = s->l->b;
    uint32_t known = 0;
    if (burin_known_index(b->m, longest, &known)) {
        for (uint32_t length = 1; length < known && length < LARGEST_SUBGROUP; length *= 2)
            r = extend(s, r, own);
        return r.total;
    }
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref length = burin_loop_param(b, loop, burin_u32(b, 1));
    r.total = burin_loop_param(b, loop, r.total);
    r.before = burin_loop_param(b, loop, r.before);
    burin_break_if(b, loop, burin_uge(b, length, longest), r.total);
    r = extend(s, r, own);
    return burin_end_loop(b, burin_iadd(b, length, length), r.total, r.before);
}

/* Pointer jumping along the list of active invocations, in log2(size) steps. */
static burin_ref scan_in_log_steps(const scan *s)
{
    burin_subgroup_lowering *l = s->l;
    burin_builder *b = l->b;
    const burin_ref own = burin_own_lane(l);
    burin_ref members = burin_mask_where(l, burin_const_bool(b->m, true));
    if (s->cluster_size)
        members = burin_iand(b, members, burin_mask_of_operation(l, s->operation, s->cluster_size));
    const burin_ref before =
        burin_last_in_mask(l, burin_iand(b, members, burin_mask_below(l, own)));
    const burin_ref total = extend_fully(s, (run){s->value, before}, own,
                                         s->cluster_size ? s->cluster_size : burin_lane_count(l));
    if (s->operation == BURIN_GROUP_INCLUSIVE_SCAN)
        return total;
    if (s->operation != BURIN_GROUP_EXCLUSIVE_SCAN)
        return burin_read_lane(l, total, burin_last_in_mask(l, members));
    const burin_ref has_more = is_lane(b, before);
    const burin_ref earlier = burin_read_lane(l, total, burin_select(b, has_more, before, own));
    return burin_select(b, has_more, earlier, s->identity);
}

burin_ref burin_scan_by_shuffles(burin_subgroup_lowering *l, burin_ref inst)
{
    const scan s = describe(l, inst);
    const bool rounds = s.combine == BURIN_OP_FADD || s.combine == BURIN_OP_FMUL;
    return l->takes_log_steps && !(rounds && burin_is_exact(l->c, inst)) ? scan_in_log_steps(&s)
                                                                         : scan_in_order(&s);
}

burin_ref burin_scan_by_ballots(burin_subgroup_lowering *l, burin_ref inst)
{
    burin_builder *b = l->b;
    const scan s = describe(l, inst);
    burin_ref votes =
        burin_mask_where(l, s.combine == BURIN_OP_AND ? burin_not(b, s.value) : s.value);
    if (s.operation != BURIN_GROUP_REDUCE)
        votes = burin_iand(b, votes, burin_mask_of_operation(l, s.operation, s.cluster_size));
    if (s.combine == BURIN_OP_BNE)
        return burin_ine(b, burin_iand(b, burin_lanes_in_mask(l, votes), burin_u32(b, 1)),
                         burin_u32(b, 0));
    const burin_ref is_empty = burin_mask_is_empty(l, votes);
    return s.combine == BURIN_OP_AND ? is_empty : burin_not(b, is_empty);
}
