/* Divergence is reachability, in a graph whose nodes are nodes and whose arcs say "if this
 * diverges, so does that". One walk builds the graph and one search solves it, loops and calls
 * included. Besides values, these are nodes:
 *
 *     a jump      some invocations take it while others that entered its construct do not
 *     a label     invocations meet there that came by different edges, or on different iterations
 *     a loop      invocations leave it on different iterations
 *     a function  its result diverges
 *
 * Invocations that end are never met again, so they make nothing diverge. */
#include "analysis/divergence.h"

#include "ir/calls.h"
#include "ir/ir.h"

/* The node that always diverges. */
enum { SOURCE = BURIN_POISON };

typedef struct arc {
    burin_ref to;
    uint32_t next; /* From 1. */
} arc;

typedef struct node {
    uint32_t arcs;
    uint32_t depth; /* Of a label's construct. */
    uint32_t ways;  /* The edges into a label; the returns of a function; the calls of a body. */
} node;

typedef struct frame {
    burin_ref loop;  /* 0 for another construct. */
    burin_ref split; /* Diverges if some invocations may now be waiting at one of its labels. */
} frame;

typedef struct graph {
    const burin_module *m;
    const burin_divergence_query *query;
    node *nodes;
    BURIN_VECTOR(arc) arcs;
    BURIN_VECTOR(frame) open;
} graph;

static void connect(graph *g, burin_ref from, burin_ref to)
{
    if (from && burin_push(g->m->scratch, g->arcs, (arc){to, g->nodes[from].arcs}))
        g->nodes[from].arcs = g->arcs.count;
}

static void count_ways(graph *g, burin_ref func)
{
    const burin_module *m = g->m;
    burin_for_body(ref, m, func) {
        if (burin_is_edge(m, ref))
            g->nodes[burin_target_of(m, ref)].ways++;
        else if (burin_op_of(m, ref) == BURIN_OP_RETURN)
            g->nodes[func].ways++;
        else if (burin_op_of(m, ref) == BURIN_OP_CALL)
            g->nodes[burin_body(m, burin_arg(m, ref, 0))].ways++;
    }
}

static void pass_values(graph *g, burin_ref from, uint32_t first, burin_ref label)
{
    burin_for_params(param, g->m, label)
        connect(g, burin_arg(g->m, from, first++), param);
}

static void taint_params(graph *g, burin_ref from, burin_ref label)
{
    burin_for_params(param, g->m, label)
        connect(g, from, param);
}

static void leave(graph *g, burin_ref jump, burin_ref label)
{
    const uint32_t depth = g->nodes[label].depth;
    const bool stays_in_loop = burin_op_of(g->m, label) == BURIN_OP_CONTINUE;
    bool leaves_loop = false;
    for (uint32_t i = depth; i < g->open.count; i++) {
        const frame left = g->open.items[i];
        connect(g, left.split, jump);
        if (!left.loop || (i == depth && stays_in_loop))
            continue;
        /* On a later iteration, even an exit that comes earlier is taken only by those that remain.
         */
        connect(g, jump, left.loop);
        connect(g, left.loop, jump);
        leaves_loop = true;
    }
    if (depth < g->open.count)
        g->open.items[depth].split = jump;
    if (leaves_loop || g->nodes[label].ways > 1)
        connect(g, jump, label);
}

static void visit_marker(graph *g, burin_ref marker)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, marker);
    if (burin_opens_construct(op)) {
        const bool chooses = op == BURIN_OP_IF || op == BURIN_OP_SWITCH;
        burin_for_parts(part, m, marker)
            g->nodes[part].depth = g->open.count;
        const frame opened = {op == BURIN_OP_LOOP ? marker : 0,
                              chooses ? burin_arg(m, marker, 0) : 0};
        burin_push(m->scratch, g->open, opened);
        return;
    }
    taint_params(g, marker, marker);
    if (op == BURIN_OP_CONTINUE)
        burin_top(g->open).split = 0;
    g->open.count -= op == BURIN_OP_END;
}

static void visit_value(graph *g, burin_ref ref)
{
    const burin_module *m = g->m;
    const burin_variance variance = burin_variance_of(m, g->query, ref);
    if (variance == BURIN_ALWAYS_DIVERGENT)
        connect(g, SOURCE, ref);
    if (variance == BURIN_VARIES_WITH_OPERANDS)
        burin_for_args(arg, m, ref)
            if (!burin_has_flag(m, *arg, BURIN_GLOBAL))
                connect(g, *arg, ref);
}

static void visit(graph *g, burin_ref func, burin_ref ref)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref used = burin_function_used_by(m, ref);
    if (burin_is_edge(m, ref))
        pass_values(g, ref, burin_first_value(m, ref), burin_target_of(m, ref));
    if (op == BURIN_OP_JUMP_IF)
        connect(g, burin_arg(m, ref, 1), ref);
    if (used && op != BURIN_OP_CALL)
        taint_params(g, SOURCE, burin_body(m, used));

    if (burin_is(m, ref, BURIN_IS_MARKER)) {
        visit_marker(g, ref);
    } else if (burin_is(m, ref, BURIN_IS_JUMP) && !burin_is_back_edge(m, ref)) {
        leave(g, ref, burin_arg(m, ref, 0));
    } else if (op == BURIN_OP_RETURN && burin_arg_count(m, ref)) {
        connect(g, burin_arg(m, ref, 0), func);
        leave(g, ref, func);
    } else if (op == BURIN_OP_CALL) {
        pass_values(g, ref, 1, burin_body(m, used));
        connect(g, used, ref);
    } else if (op != BURIN_OP_PARAM && burin_is_value(m, ref)) {
        visit_value(g, ref);
    }
}

static void search(const graph *g, bool *diverges)
{
    burin_refs pending = {0};
    burin_push(g->m->scratch, pending, SOURCE);
    while (pending.count && g->arcs.items) {
        const burin_ref from = burin_pop(pending);
        for (uint32_t i = g->nodes[from].arcs; i; i = g->arcs.items[i - 1].next) {
            const burin_ref to = g->arcs.items[i - 1].to;
            if (!diverges[to])
                diverges[to] = burin_push(g->m->scratch, pending, to);
        }
    }
}

burin_divergence burin_find_divergence(const burin_module *m, burin_divergence_query query)
{
    /* Tracing a ray may deal the invocations into new subgroups. */
    query.spans_group |= m->stages_seen && burin_may_be_ray_stage(m);
    bool *diverges = burin_arena_zeroed(m->scratch, m->count, sizeof *diverges);
    const burin_arena_mark mark = m->scratch->top;
    graph g = {.m = m, .query = &query};
    g.nodes = burin_arena_zeroed(m->scratch, m->count, sizeof *g.nodes);
    if (!diverges || !g.nodes)
        return (burin_divergence){0};
    burin_for_functions(func, m)
        count_ways(&g, func);
    burin_for_functions(func, m) {
        if (!g.nodes[burin_body(m, func)].ways ||
            burin_is_decorated(m, func, BURIN_DECORATION_LINKAGE_ATTRIBUTES))
            taint_params(&g, SOURCE, burin_body(m, func));
        burin_for_body(ref, m, func)
            visit(&g, func, ref);
    }
    search(&g, diverges);
    burin_arena_release(m->scratch, mark);
    return (burin_divergence){diverges, burin_failed(m) ? 0 : m->count};
}
