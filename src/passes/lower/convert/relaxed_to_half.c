/* Computes RelaxedPrecision floats at 16 bits. lower-mediump narrows the arithmetic, and widens
 * each result. This pass then sinks those conversions through the instructions that only move data,
 * and through params, until they meet a narrowing and cancel.
 *
 * That is exact for a move whose every input was widened. Any other move must be RelaxedPrecision
 * itself. Loops make the question circular, so it is solved optimistically with a worklist. */
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/lower/mediump.h"
#include "passes/opt/algebra/view.h"
#include "passes/passes.h"

/* The fraction bits that a 32-bit float has and a 16-bit one lacks. */
enum { EXTRA_FRACTION_BITS = 0x1fff };

/* An input of a move. The inputs with the same source form a list. */
typedef struct flow {
    burin_ref from, to;
    uint32_t next; /* Counted from 1. */
} flow;

typedef struct narrowing {
    burin_pass_context *c;
    BURIN_VECTOR(flow) flows;
    burin_side_table first_flow; /* By source, counted from 1. */
    burin_side_table is_narrow;  /* The moves that will be done at 16 bits. */
    burin_refs worklist;
} narrowing;

static bool is_wide(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_FLOAT && info.bits == 32 && !info.columns;
}

static bool is_widened(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) != BURIN_OP_F2F || !is_wide(m, value))
        return false;
    const burin_type_info source = burin_value_info(m, burin_arg(m, value, 0));
    return source.kind == BURIN_CLASS_FLOAT && source.bits == 16;
}

static bool is_exact_half(const burin_module *m, burin_ref value)
{
    if (!burin_is(m, value, BURIN_IS_CONSTANT) || !burin_fits_mediump(m, value))
        return burin_is_undef(m, value) && is_wide(m, value);
    burin_view view;
    burin_view_whole(m, value, &view);
    for (unsigned i = 0; i < view.count && !view.source; i++)
        if (view.values[i] & EXTRA_FRACTION_BITS)
            return false;
    return !view.source;
}

static bool is_move(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return (op == BURIN_OP_COPY || op == BURIN_OP_SELECT ||
            burin_category_of(op) == BURIN_CATEGORY_COMPOSITE) &&
           is_wide(m, inst);
}

static void add_flow(narrowing *n, burin_ref from, burin_ref to)
{
    burin_module *m = n->c->m;
    if (burin_value_info(m, from).kind != BURIN_CLASS_BOOL && is_wide(m, to) &&
        !burin_at(m, to)->decorations &&
        burin_push(m->scratch, n->flows, (flow){from, to, burin_side_get(&n->first_flow, from)}))
        burin_side_set(m, &n->first_flow, from, n->flows.count);
}

static void find_flows(narrowing *n, burin_ref inst)
{
    burin_module *m = n->c->m;
    uint32_t index = 0;
    if (burin_is_edge(m, inst)) {
        burin_for_params(param, m, burin_target_of(m, inst))
            add_flow(n, burin_edge_value(m, inst, index++), param);
    } else if (is_move(m, inst)) {
        burin_for_args(arg, m, inst)
            if (burin_is_value(m, *arg))
                add_flow(n, *arg, inst);
    } else if (is_widened(m, inst)) {
        burin_push(m->scratch, n->worklist, inst);
    }
}

static void set_narrow(narrowing *n, burin_ref move, bool is_narrow)
{
    if (burin_side_get(&n->is_narrow, move) == is_narrow)
        return;
    burin_side_set(n->c->m, &n->is_narrow, move, is_narrow);
    burin_push(n->c->m->scratch, n->worklist, move);
}

/* Can this input be given at 16 bits? */
static bool allows_narrow(const narrowing *n, flow input)
{
    const burin_module *m = n->c->m;
    if (burin_side_get(&n->is_narrow, input.from) || is_widened(m, input.from) ||
        is_exact_half(m, input.from))
        return true;
    return burin_has_flag(m, input.to, BURIN_RELAXED) && !burin_is_exact(n->c, input.to) &&
           burin_fits_mediump(m, input.from);
}

/* Spreads narrowness, or its loss, from the values in the worklist to their users. */
static void propagate(narrowing *n, bool is_narrow)
{
    while (n->worklist.count && !burin_failed(n->c->m)) {
        const burin_ref value = burin_pop(n->worklist);
        for (uint32_t i = burin_side_get(&n->first_flow, value); i; i = n->flows.items[i - 1].next)
            if (is_narrow || !allows_narrow(n, n->flows.items[i - 1]))
                set_narrow(n, n->flows.items[i - 1].to, is_narrow);
    }
}

static void narrow_edge(const narrowing *n, burin_ref edge)
{
    burin_module *m = n->c->m;
    uint32_t position = burin_first_value(m, edge);
    burin_for_params(param, m, burin_target_of(m, edge)) {
        if (burin_side_get(&n->is_narrow, param))
            burin_set_arg(m, edge, position,
                          burin_narrow_to_mediump(n->c, burin_builder_at_edge(m, edge).before,
                                                  burin_arg(m, edge, position)));
        position++;
    }
}

/* Puts a 16-bit param in the place of this one, and returns that widened. */
static burin_ref narrow_param(narrowing *n, burin_ref param)
{
    burin_module *m = n->c->m;
    const burin_ref type = burin_type_of(m, param);
    const burin_ref narrow = burin_create(m, BURIN_OP_PARAM, burin_mediump_type(m, type));
    burin_insert_before(m, narrow, param);
    burin_side_set(m, &n->is_narrow, narrow, true);
    burin_builder b = burin_builder_after(m, param);
    return burin_f2f(&b, type, narrow);
}

static burin_ref narrow_inst(burin_builder *b, burin_ref inst, void *state)
{
    narrowing *n = state;
    burin_module *m = b->m;
    if (burin_is_edge(m, inst))
        narrow_edge(n, inst);
    if (burin_op_of(m, inst) == BURIN_OP_F2MP && is_widened(m, burin_arg(m, inst, 0)))
        return burin_arg(m, burin_arg(m, inst, 0), 0);
    if (!burin_side_get(&n->is_narrow, inst))
        return 0;
    if (burin_op_of(m, inst) == BURIN_OP_PARAM)
        return narrow_param(n, inst);
    burin_compute_at_mediump(n->c, inst);
    return inst;
}

bool burin_relaxed_to_half(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_lower_mediump(c, &(burin_lower_mediump_options){0}))
        return false;
    narrowing n = {.c = c};
    burin_for_functions(func, m)
        burin_for_body(inst, m, func)
            find_flows(&n, inst);
    propagate(&n, true);
    burin_for_items(i, n.flows)
        if (!allows_narrow(&n, n.flows.items[i]))
            set_narrow(&n, n.flows.items[i].to, false);
    propagate(&n, false);
    if (burin_replace_each(m, narrow_inst, &n, BURIN_INHERIT_NO_FLAGS) && !burin_failed(m))
        burin_dce(c);
    return true;
}
