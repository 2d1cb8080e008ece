/* Splitting an aggregate param costs its leaves on every edge, though the edges may give only a few
 * different values. Past the budget for phis, each of those is stored where it is defined, in its
 * own element of a local array, and the param becomes the index of the element.
 *
 * A label's mark is its last jump, and a jump's the one before. A value's is its element, from 1.
 */
#include "ir/phi_budget.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

/* With fewer edges for each value, the stores would cost as much as the phis. */
enum { MIN_EDGES_PER_VALUE = 8 };

#define for_jumps(jump, m, label)                                                                  \
    for (burin_ref jump = burin_at(m, label)->mark; jump; (jump) = burin_at(m, jump)->mark)

typedef struct demotion {
    burin_module *m;
    burin_ref func;
    burin_refs values;
    uint64_t spent, budget;
} demotion;

/* Lists the different values that a param is given, and returns how many edges there are. */
static uint32_t list_values(demotion *d, burin_ref label, uint32_t index)
{
    const burin_module *m = d->m;
    uint32_t edges = 0;
    d->values.count = 0;
    for_jumps(jump, m, label) burin_at(m, burin_edge_value(m, jump, index))->mark = 0;
    for_jumps(jump, m, label)
    {
        const burin_ref value = burin_edge_value(m, jump, index);
        if (!burin_at(m, value)->mark && burin_push(m->scratch, d->values, value))
            burin_at(m, value)->mark = d->values.count;
        edges++;
    }
    return edges;
}

static burin_ref element_of(burin_module *m, burin_ref before, burin_ref var, burin_ref index)
{
    const burin_ref element = burin_emit_member_pointer(m, before, var, 0);
    burin_set_arg(m, element, 1, index);
    return element;
}

/* The old param becomes the load, so its uses stay. */
static void demote(const demotion *d, burin_ref label, burin_ref param, uint32_t index)
{
    burin_module *m = d->m;
    const burin_ref start = burin_after_params(m, burin_body(m, d->func));
    const burin_ref type =
        burin_array_type(m, burin_type_of(m, param), burin_const_u32(m, d->values.count));
    const burin_ref var = burin_emit(
        m, start, BURIN_OP_VAR, burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type), 0, 0);
    for (uint32_t i = 0; i < d->values.count && !burin_failed(m); i++) {
        const burin_ref value = d->values.items[i];
        burin_ref before =
            burin_has_flag(m, value, BURIN_GLOBAL) ? var : burin_after_params(m, value);
        before = before == var ? burin_next(m, var) : before;
        if (!burin_is_undef(m, value))
            burin_emit(m, before, BURIN_OP_STORE, 0, burin_emit_member_pointer(m, before, var, i),
                       value);
    }
    if (burin_failed(m))
        return;
    for_jumps(jump, m, label)
        burin_set_arg(m, jump, burin_first_value(m, jump) + index,
                      burin_const_u32(m, burin_at(m, burin_edge_value(m, jump, index))->mark - 1));
    const burin_ref after = burin_after_params(m, label);
    const burin_ref chosen =
        burin_emit(m, param, BURIN_OP_PARAM, burin_scalar_type(m, BURIN_CLASS_UINT, 32), 0, 0);
    burin_morph(m, param, BURIN_OP_LOAD);
    burin_append(m, param, element_of(m, after, var, chosen));
    burin_move_range(m, param, param, after);
}

static bool limit_label(demotion *d, burin_ref label)
{
    burin_module *m = d->m;
    bool changed = false;
    uint32_t index = 0;
    for (burin_ref param = burin_next(m, label);
         burin_op_of(m, param) == BURIN_OP_PARAM && !burin_failed(m);
         param = burin_next(m, param), index++) {
        const uint64_t leaves = burin_leaves_to_split(m, burin_type_of(m, param));
        const uint32_t edges = leaves ? list_values(d, label, index) : 0;
        if (!edges || edges / MIN_EDGES_PER_VALUE < d->values.count)
            continue;
        d->spent += BURIN_EDGE_WORDS * leaves * edges;
        if (d->spent <= d->budget || !burin_is_plain_data(m, burin_type_of(m, param)))
            continue;
        const burin_ref before = burin_prev(m, param);
        demote(d, label, param, index);
        param = burin_next(m, before);
        changed = true;
    }
    return changed;
}

bool burin_limit_aggregate_phis(burin_pass_context *c)
{
    burin_module *m = c->m;
    demotion d = {.m = m, .budget = burin_phi_budget(m->count)};
    bool changed = false;
    burin_for_functions(func, m) {
        d.func = func;
        burin_for_control(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (burin_opens_construct(op)) {
                burin_for_parts(part, m, ref)
                    burin_at(m, part)->mark = 0;
            } else if (burin_is(m, ref, BURIN_IS_JUMP)) {
                burin_at(m, ref)->mark = burin_at(m, burin_arg(m, ref, 0))->mark;
                burin_at(m, burin_arg(m, ref, 0))->mark = ref;
            } else if (op == BURIN_OP_END || op == BURIN_OP_CONTINUE) {
                changed |= limit_label(&d, ref);
            }
        }
    }
    return changed;
}
