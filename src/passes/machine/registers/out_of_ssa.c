/* out-of-ssa, with copy coalescing. Each param becomes a register, which every edge into its label
 * writes. A value that an edge gives shares that register if no write then destroys what is still
 * needed, and the copy goes.
 *
 * No edge is split. Its copies are made all at once just ahead of its *anchor*, the last place that
 * control passes on the way: the jump itself, even a conditional one; a case's switch; and for a
 * back edge, the loop's last exit if there is one. */
#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "analysis/pointers.h"
#include "ir/ir.h"
#include "ir/registers.h"
#include "passes/machine/registers/return_to_ssa.h"
#include "passes/passes.h"

/* Of tests for interference. What would cost more keeps its copy. */
enum { MIN_BUDGET = 1 << 14, BUDGET_PER_NODE = 64 };

typedef struct copy {
    burin_ref anchor, param, value;
    uint32_t earlier; /* The one before it into the same param. */
} copy;

/* The values that share a register are a web. */
typedef struct member {
    burin_ref leader; /* 0 if the value stays as it is. */
    burin_ref next;   /* In a ring. */
    uint32_t copies;  /* The latest into it. */

    /* Of a leader. */
    uint32_t weight; /* How many members and copies. */
    burin_ref reg, written_at;
} member;

typedef struct converter {
    burin_module *m;
    burin_liveness live;
    burin_divergence divergence;
    member *members; /* By ref, for the nodes that there were at first. */
    uint32_t known;
    BURIN_VECTOR(copy) copies; /* From 1, in the order of their anchors. */
    uint32_t next_copy;
    uint64_t budget;
    burin_ref func;
} converter;

#define for_web(value, c, leader)                                                                  \
    for (burin_ref value = (leader); value;                                                        \
         (value) = (c)->members[value].next == (leader) ? 0 : (c)->members[value].next)

#define for_copies(into, c, value)                                                                 \
    for (const copy *into = (c)->copies.items + (c)->members[value].copies; (into)->param;         \
         (into) = (c)->copies.items + (into)->earlier)

static burin_ref leader_of(const converter *c, burin_ref value)
{
    return burin_is_ref(value) && value < c->known ? c->members[value].leader : 0;
}

static bool fits_register(const burin_module *m, burin_ref ref)
{
    return burin_is_value(m, ref) && burin_is_plain_data(m, burin_type_of(m, ref)) &&
           !burin_has_flag(m, ref, BURIN_GLOBAL) && !burin_is_only_for_storing(m, ref);
}

/* A param joins only as the target of an edge, and so a function's never does. */
static bool is_computed(const burin_module *m, burin_ref ref)
{
    return fits_register(m, ref) && burin_op_of(m, ref) != BURIN_OP_PARAM &&
           burin_op_of(m, ref) != BURIN_OP_LOAD_REGISTER;
}

static void enroll(converter *c, burin_ref value)
{
    if (!c->members[value].leader)
        c->members[value] = (member){.leader = value, .next = value, .weight = 1};
}

/* Takes the values off the edge. Any register will do for an undefined one. */
static void collect_edge(converter *c, burin_ref edge, burin_ref anchor)
{
    burin_module *m = c->m;
    uint32_t from = burin_first_value(m, edge);
    uint32_t kept = from;
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const burin_ref value = burin_arg(m, edge, from++);
        member *target = &c->members[param];
        if (!fits_register(m, param)) {
            burin_set_arg(m, edge, kept++, value);
        } else if (!burin_is_undef(m, value) &&
                   burin_push(m->scratch, c->copies,
                              (copy){anchor, param, value, target->copies})) {
            target->copies = c->copies.count - 1;
            target->weight++;
        }
    }
    burin_truncate(m, edge, kept);
}

static void collect(converter *c, burin_ref ref)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_SWITCH) {
        burin_for_parts(part, m, ref)
            if (burin_is_edge(m, part))
                collect_edge(c, part, ref);
    } else if (burin_is_edge(m, ref) && op != BURIN_OP_CASE) {
        const bool follows_exit =
            burin_is_back_edge(m, ref) && burin_op_of(m, burin_prev(m, ref)) == BURIN_OP_JUMP_IF;
        collect_edge(c, ref, follows_exit ? burin_prev(m, ref) : ref);
    }
}

static bool enroll_params(converter *c, burin_ref func)
{
    const burin_module *m = c->m;
    bool found = false;
    burin_for_insts(ref, m, burin_after_params(m, burin_body(m, func)), 0) {
        if (burin_op_of(m, ref) != BURIN_OP_PARAM || !fits_register(m, ref))
            continue;
        enroll(c, ref);
        found = true;
    }
    return found;
}

/* Is `value` needed, or given something else, where this copy writes? */
static bool clobbers(const converter *c, const copy *write, burin_ref value)
{
    for_copies(other, c, value)
        if (other->anchor == write->anchor && other->value != write->value)
            return true;
    return burin_is_live_after(&c->live, value, write->anchor);
}

/* In one register, would any write for the first web clobber a value of the second? */
static bool overwrites(const converter *c, burin_ref first, burin_ref second)
{
    for_web(written, c, first)
        for_web(value, c, second) {
            if (burin_op_of(c->m, written) != BURIN_OP_PARAM &&
                burin_is_live_after(&c->live, value, written))
                return true;
            for_copies(write, c, written) {
                const burin_ref from = leader_of(c, write->value);
                if (from != first && from != second && clobbers(c, write, value))
                    return true;
            }
        }
    return false;
}

static bool is_uniform(const converter *c, burin_ref value)
{
    return !burin_is_divergent(&c->divergence, value);
}

static void coalesce(converter *c, const copy *wanted)
{
    const bool was_member = leader_of(c, wanted->value);
    if ((!was_member && !is_computed(c->m, wanted->value)) ||
        is_uniform(c, wanted->value) != is_uniform(c, wanted->param))
        return;
    enroll(c, wanted->value);
    const burin_ref first = leader_of(c, wanted->param);
    const burin_ref second = leader_of(c, wanted->value);
    member *members = c->members;
    const uint64_t cost = (uint64_t)members[first].weight * members[second].weight;
    const bool is_tried = first != second && cost <= c->budget;
    c->budget -= is_tried ? cost : 0;
    if (!is_tried || overwrites(c, first, second) || overwrites(c, second, first)) {
        members[wanted->value].leader = was_member ? second : 0;
        return;
    }
    for_web(value, c, second)
        members[value].leader = first;
    const burin_ref after = members[first].next;
    members[first].next = members[second].next;
    members[second].next = after;
    members[first].weight += members[second].weight;
}

static burin_ref register_of(converter *c, burin_ref value)
{
    burin_module *m = c->m;
    const burin_ref leader = leader_of(c, value);
    burin_ref *reg = &c->members[leader].reg;
    if (*reg)
        return *reg;
    *reg = burin_add_register(m, c->func, burin_type_of(m, value));
    burin_at(m, *reg)->name = burin_at(m, leader)->name;
    if (is_uniform(c, leader))
        burin_decorate(m, *reg, BURIN_DECORATION_UNIFORM);
    return *reg;
}

static burin_ref fetch(converter *c, burin_ref value, burin_ref before)
{
    return leader_of(c, value) ? burin_load_register(c->m, before, register_of(c, value), value)
                               : value;
}

static bool is_coalesced(const converter *c, const copy *one)
{
    return leader_of(c, one->value) == leader_of(c, one->param);
}

/* A register that is both read and written here is read ahead of all the writes. */
static void make_copies(converter *c, burin_ref anchor)
{
    copy *first = c->copies.items + c->next_copy;
    copy *end = first;
    for (; end < c->copies.items + c->copies.count && end->anchor == anchor; end++)
        if (!is_coalesced(c, end))
            c->members[leader_of(c, end->param)].written_at = anchor;
    for (copy *one = first; one < end; one++)
        if (!is_coalesced(c, one) && c->members[leader_of(c, one->value)].written_at == anchor)
            one->value = fetch(c, one->value, anchor);
    for (const copy *one = first; one < end; one++) {
        if (is_coalesced(c, one))
            continue;
        const burin_ref value = fetch(c, one->value, anchor);
        burin_store_register(c->m, anchor, register_of(c, one->param), value, BURIN_WHOLE_REGISTER);
    }
    c->next_copy += (uint32_t)(end - first);
}

static bool describes_lost_param(const converter *c, burin_ref debug)
{
    burin_for_args(arg, c->m, debug)
        if (leader_of(c, *arg) && burin_op_of(c->m, *arg) == BURIN_OP_PARAM)
            return true;
    return false;
}

static void rewrite(converter *c, burin_ref ref)
{
    burin_module *m = c->m;
    const bool is_debug = burin_is(m, ref, BURIN_IS_DEBUG);
    if (is_debug ? describes_lost_param(c, ref)
                 : leader_of(c, ref) && burin_op_of(m, ref) == BURIN_OP_PARAM) {
        burin_remove(m, ref);
        return;
    }
    for (uint32_t i = 0; !is_debug && i < burin_arg_count(m, ref); i++)
        burin_set_arg(m, ref, i, fetch(c, burin_arg(m, ref, i), ref));
    make_copies(c, ref);
    if (leader_of(c, ref))
        burin_store_register(m, burin_next(m, ref), register_of(c, ref), ref, BURIN_WHOLE_REGISTER);
}

/* What is read from a register or only written to one has been converted before. */
static bool enroll_the_rest(converter *c, burin_ref func)
{
    const burin_module *m = c->m;
    bool found = false;
    burin_for_body(ref, m, func) {
        const burin_ref next = burin_next(m, ref);
        if (!is_computed(m, ref) ||
            (burin_op_of(m, next) == BURIN_OP_STORE_REGISTER && burin_arg(m, next, 1) == ref))
            continue;
        enroll(c, ref);
        found = true;
    }
    return found;
}

bool burin_out_of_ssa(burin_pass_context *c, const burin_out_of_ssa_options *options)
{
    burin_module *m = c->m;
    const bool takes_all = options->all;
    converter self = {.m = m,
                      .members = burin_arena_zeroed(m->scratch, m->count, sizeof *self.members),
                      .known = m->count,
                      .next_copy = 1,
                      .budget = MIN_BUDGET + (uint64_t)BUDGET_PER_NODE * m->count};
    bool changed = false;
    if (!self.members || !burin_push(m->scratch, self.copies, (copy){0}))
        return false;
    burin_for_functions(func, m) {
        changed |= enroll_params(&self, func);
        changed |= takes_all && enroll_the_rest(&self, func);
    }
    if (!changed || !burin_find_liveness(&self.live, m))
        return false;
    self.divergence = burin_find_divergence(m, (burin_divergence_query){0});
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            collect(&self, ref);
    /* Back edges come last in the list, and gain the most. */
    for (uint32_t i = self.copies.count; --i > 0 && !burin_failed(m);)
        coalesce(&self, &self.copies.items[i]);
    burin_for_functions(func, m) {
        self.func = func;
        burin_for_body(ref, m, func)
            if (ref < self.known)
                rewrite(&self, ref);
    }
    return true;
}
