/* limit-aggregate-phis: demotes large aggregate params to memory. Splitting such a param costs a
 * phi for each leaf on every edge, though the edges may give only a few different values. Past the
 * budget for phis, each value is stored where it is defined, in an element of a local array, and
 * the param becomes the index of that element. */
#include "ir/phi_budget.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

/* With fewer edges for each value, the stores would cost as much as the phis. */
enum { MIN_EDGES_PER_VALUE = 8 };

#define for_jumps(jump, d, label)                                                                  \
    for (burin_ref jump = burin_side_get(&(d)->jumps, label); jump;                                \
         (jump) = burin_side_get(&(d)->jumps, jump))

typedef struct demotion {
    burin_module *m;
    burin_ref func;
    burin_refs values;
    burin_side_table jumps;    /* A label's last jump, and a jump's predecessor in that list. */
    burin_side_table elements; /* A value's position in `values`, from 1. */
    uint64_t spent, budget;
} demotion;

/* Lists the different values that a param is given, and returns how many edges there are. */
static uint32_t list_values(demotion *d, burin_ref label, uint32_t index)
{
    const burin_module *m = d->m;
    uint32_t edges = 0;
    d->values.count = 0;
    for_jumps(jump, d, label) burin_side_set(m, &d->elements, burin_edge_value(m, jump, index), 0);
    for_jumps(jump, d, label)
    {
        const burin_ref value = burin_edge_value(m, jump, index);
        if (!burin_side_get(&d->elements, value) && burin_push(m->scratch, d->values, value))
            burin_side_set(m, &d->elements, value, d->values.count);
        edges++;
    }
    return edges;
}

/* The old param becomes the load, so its uses stay. */
static void demote(const demotion *d, burin_ref label, burin_ref param, uint32_t index)
{
    burin_module *m = d->m;
    burin_builder builder = burin_builder_at_start(m, d->func), *b = &builder;
    const burin_ref type =
        burin_array_type(m, burin_type_of(m, param), burin_const_u32(m, d->values.count));
    const burin_ref var = burin_var(b, burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type));
    for (uint32_t i = 0; i < d->values.count && !burin_failed(m); i++) {
        const burin_ref value = d->values.items[i];
        /* A constant, and a parameter of the function, are older than the variable. */
        const bool is_older =
            burin_has_flag(m, value, BURIN_GLOBAL) || burin_after_params(m, value) == var;
        burin_move_builder(b, burin_after_params(m, is_older ? var : value));
        if (!burin_is_undef(m, value))
            burin_store(b, burin_deref_member(b, var, i), value);
    }
    if (burin_failed(m))
        return;
    for_jumps(jump, d, label) burin_set_arg(
        m, jump, burin_first_value(m, jump) + index,
        burin_const_u32(m, burin_side_get(&d->elements, burin_edge_value(m, jump, index)) - 1));
    const burin_ref after = burin_after_params(m, label);
    burin_move_builder(b, param);
    const burin_ref chosen = burin_build(b, BURIN_OP_PARAM, burin_uint_type(m, 32, 1));
    burin_morph(m, param, BURIN_OP_LOAD);
    burin_move_builder(b, after);
    burin_append(m, param, burin_deref(b, var, chosen));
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
            if (burin_is(m, ref, BURIN_IS_JUMP)) {
                burin_side_set(m, &d.jumps, ref, burin_side_get(&d.jumps, burin_arg(m, ref, 0)));
                burin_side_set(m, &d.jumps, burin_arg(m, ref, 0), ref);
            } else if (op == BURIN_OP_END || op == BURIN_OP_CONTINUE) {
                changed |= limit_label(&d, ref);
            }
        }
    }
    return changed;
}
