/* The control-flow graph and its dominator tree. Structured flow is reducible, and its list order
 * is a reverse postorder, so one forward sweep finds the dominators. */
#include "analysis/flow.h"

#include "ir/ir.h"

static bool starts_block(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_op before = burin_op_of(m, burin_prev(m, ref));
    return op == BURIN_OP_BODY || before == BURIN_OP_IF || before == BURIN_OP_LOOP ||
           before == BURIN_OP_JUMP_IF ||
           (burin_is(m, ref, BURIN_IS_MARKER) && !burin_opens_construct(op));
}

static void number(burin_flow *flow, burin_ref ref)
{
    burin_arena *scratch = flow->m->scratch;
    const uint32_t position = flow->order.count;
    if (starts_block(flow->m, ref) &&
        !burin_push(scratch, flow->blocks, (burin_flow_block){.first = position}))
        return;
    flow->position[ref] = burin_top(flow->blocks).last = position;
    flow->block[ref] = flow->blocks.count - 1;
    (void)burin_push(scratch, flow->order, ref);
}

static void add_edge(burin_flow *flow, uint32_t from, uint32_t to)
{
    uint32_t *latest = &flow->blocks.items[to].edges;
    if (burin_push(flow->m->scratch, flow->edges, (burin_flow_edge){from, *latest}))
        *latest = flow->edges.count - 1;
}

/* A `loop` is the last node of the block before its own. */
static void add_edges_from(burin_flow *flow, uint32_t block)
{
    const burin_module *m = flow->m;
    const burin_ref last = flow->order.items[flow->blocks.items[block].last];
    const burin_op op = burin_op_of(m, last);
    if (burin_is(m, last, BURIN_IS_JUMP))
        add_edge(flow, block, flow->block[burin_arg(m, last, 0)] + burin_is_back_edge(m, last));
    if (op == BURIN_OP_IF || op == BURIN_OP_LOOP || op == BURIN_OP_JUMP_IF)
        add_edge(flow, block, block + 1);
    if (op == BURIN_OP_IF || op == BURIN_OP_SWITCH)
        burin_for_parts(part, m, last)
            if (burin_op_of(m, part) != BURIN_OP_END)
                add_edge(flow, block, flow->block[part]);
}

static uint32_t meet(const burin_flow_block *blocks, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = blocks[a].dominator;
        else
            b = blocks[b].dominator;
    }
    return a;
}

/* The latest edge comes first, so the meeting point only ever climbs. */
static void find_dominator(burin_flow *flow, uint32_t index)
{
    burin_flow_block *blocks = flow->blocks.items;
    uint32_t found = 0;
    burin_for_edges(edge, flow, index)
        if (edge->from < index && blocks[edge->from].size)
            found = found ? meet(blocks, found, edge->from) : edge->from;
    blocks[index].dominator = found;
    blocks[index].size =
        found || burin_op_of(flow->m, flow->order.items[blocks[index].first]) == BURIN_OP_BODY;
}

/* A rank is first an offset from its dominator's. */
static void rank_blocks(burin_flow *flow)
{
    burin_flow_block *blocks = flow->blocks.items;
    for (uint32_t i = flow->blocks.count; --i > 0;) {
        blocks[i].rank = blocks[blocks[i].dominator].size;
        blocks[blocks[i].dominator].size += blocks[i].size;
    }
    for (uint32_t i = 1; i < flow->blocks.count; i++)
        blocks[i].rank += blocks[blocks[i].dominator].rank;
}

bool burin_find_flow(burin_flow *flow, const burin_module *m)
{
    *flow = (burin_flow){.m = m};
    flow->position = burin_arena_zeroed(m->scratch, m->count, sizeof *flow->position);
    flow->block = burin_arena_zeroed(m->scratch, m->count, sizeof *flow->block);
    if (!flow->position || !flow->block || !burin_push(m->scratch, flow->order, 0) ||
        !burin_push(m->scratch, flow->blocks, (burin_flow_block){0}) ||
        !burin_push(m->scratch, flow->edges, (burin_flow_edge){0}))
        return false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            number(flow, ref);
    for (uint32_t i = 1; i < flow->blocks.count && !burin_failed(m); i++) {
        find_dominator(flow, i);
        add_edges_from(flow, i);
    }
    if (!burin_failed(m))
        rank_blocks(flow);
    return !burin_failed(m);
}

bool burin_dominates(const burin_flow *flow, burin_ref a, burin_ref b)
{
    const burin_flow_block *above = &flow->blocks.items[flow->block[a]];
    const burin_flow_block *below = &flow->blocks.items[flow->block[b]];
    if (!below->size)
        return true;
    return above == below ? flow->position[a] <= flow->position[b]
                          : below->rank - above->rank < above->size;
}

burin_ref burin_common_dominator(const burin_flow *flow, burin_ref a, burin_ref b)
{
    if (burin_dominates(flow, a, b))
        return a;
    if (burin_dominates(flow, b, a))
        return b;
    const burin_flow_block *blocks = flow->blocks.items;
    return flow->order.items[blocks[meet(blocks, flow->block[a], flow->block[b])].last];
}
