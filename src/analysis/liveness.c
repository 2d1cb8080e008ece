/* Liveness analysis by path exploration. From each use, walks back through the graph to the
 * definition. The work is the size of the live sets, and needs no fixed point. */
#include "analysis/liveness.h"

#include "ir/ir.h"

enum { MIN_BUDGET = 1 << 18, BUDGET_PER_NODE = 16 };

typedef struct use {
    uint32_t position, earlier;
} use;

typedef struct finder {
    burin_liveness *live;
    const burin_flow *flow;
    burin_arena *scratch;
    BURIN_VECTOR(use) uses;
    uint32_t *latest_use;     /* By position. */
    uint32_t *latest_stretch; /* By block. */
    BURIN_VECTOR(burin_live_range) stretches;
    uint64_t work;
} finder;

/* A case takes its values from the switch. */
static void list_uses(finder *f, burin_ref ref)
{
    const burin_module *m = f->flow->m;
    burin_ref user = ref;
    if (burin_op_of(m, ref) == BURIN_OP_CASE || burin_is(m, ref, BURIN_IS_DEBUG))
        return;
    do {
        burin_for_args(arg, m, user) {
            uint32_t *latest = &f->latest_use[f->flow->position[*arg]];
            if (f->flow->position[*arg] && !burin_is(m, *arg, BURIN_IS_MARKER) &&
                burin_push(f->scratch, f->uses, (use){f->flow->position[ref], *latest}))
                *latest = f->uses.count - 1;
        }
        user = burin_peer(m, user);
    } while (burin_op_of(m, ref) == BURIN_OP_SWITCH && user != ref);
}

static void extend(finder *f, uint32_t definition, uint32_t block, uint32_t until)
{
    uint32_t *end = &f->live->until[definition];
    f->work++;
    if (block != f->flow->block[f->flow->order.items[definition]]) {
        if (f->stretches.items[f->latest_stretch[block]].definition != definition) {
            if (!burin_push(f->scratch, f->stretches, (burin_live_range){block, definition, 0}))
                return;
            f->latest_stretch[block] = f->stretches.count - 1;
        }
        end = &f->stretches.items[f->latest_stretch[block]].until;
    }
    *end = *end > until ? *end : until;
}

/* The value's own live ranges serve as the worklist of blocks. */
static void follow_value(finder *f, uint32_t definition)
{
    const burin_flow *flow = f->flow;
    uint32_t next = f->stretches.count;
    for (uint32_t i = f->latest_use[definition]; i; i = f->uses.items[i].earlier) {
        const uint32_t position = f->uses.items[i].position;
        extend(f, definition, flow->block[flow->order.items[position]], position);
    }
    for (; next < f->stretches.count; next++)
        burin_for_edges(edge, flow, f->stretches.items[next].block)
            extend(f, definition, edge->from, flow->blocks.items[edge->from].last + 1);
}

static void follow_values(finder *f)
{
    const burin_flow *flow = f->flow;
    const uint64_t budget = MIN_BUDGET + (uint64_t)BUDGET_PER_NODE * flow->order.count;
    uint32_t function_end = 0;
    for (uint32_t at = 1; at < flow->order.count && !burin_failed(flow->m); at++) {
        const burin_ref ref = flow->order.items[at];
        if (burin_op_of(flow->m, ref) == BURIN_OP_BODY)
            function_end = flow->position[burin_peer(flow->m, ref)];
        if (f->work <= budget && burin_op_of(flow->m, ref) != BURIN_OP_REGISTER)
            follow_value(f, at);
        else if (f->latest_use[at])
            f->live->until[at] = function_end;
    }
}

/* A counting sort, which keeps the order of definitions. */
static void sort_by_block(finder *f)
{
    burin_liveness *live = f->live;
    const uint32_t blocks = f->flow->blocks.count;
    uint32_t *first = burin_arena_zeroed(f->scratch, blocks + 1, sizeof *first);
    live->first_entering = first;
    live->entering = burin_arena_allocate(f->scratch, f->stretches.count, sizeof *live->entering);
    if (!first || !live->entering)
        return;
    burin_for_items(i, f->stretches)
        first[f->stretches.items[i].block]++;
    for (uint32_t block = 0; block < blocks; block++)
        first[block + 1] += first[block];
    for (uint32_t i = f->stretches.count; i-- > 0;)
        live->entering[--first[f->stretches.items[i].block]] = f->stretches.items[i];
}

bool burin_find_liveness(burin_liveness *live, const burin_module *m)
{
    finder f = {.live = live, .flow = &live->flow, .scratch = m->scratch};
    if (!burin_find_flow(&live->flow, m))
        return false;
    const uint32_t positions = f.flow->order.count;
    live->until = burin_arena_zeroed(f.scratch, positions, sizeof *live->until);
    f.latest_use = burin_arena_zeroed(f.scratch, positions, sizeof *f.latest_use);
    f.latest_stretch = burin_arena_zeroed(f.scratch, f.flow->blocks.count, sizeof(uint32_t));
    if (!live->until || !f.latest_use || !f.latest_stretch ||
        !burin_push(f.scratch, f.uses, (use){0}) ||
        !burin_push(f.scratch, f.stretches, (burin_live_range){0}))
        return false;
    for (uint32_t at = 1; at < positions; at++)
        list_uses(&f, f.flow->order.items[at]);
    follow_values(&f);
    sort_by_block(&f);
    return !burin_failed(m);
}

bool burin_is_live_after(const burin_liveness *live, burin_ref value, burin_ref ref)
{
    const uint32_t definition = live->flow.position[value];
    const uint32_t position = live->flow.position[ref];
    if (definition <= position && position < live->until[definition])
        return true;
    uint32_t low = live->first_entering[live->flow.block[ref]];
    uint32_t high = live->first_entering[live->flow.block[ref] + 1];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (live->entering[middle].definition == definition)
            return position < live->entering[middle].until;
        if (live->entering[middle].definition < definition)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

/* A label's params are defined all at once. */
bool burin_interfere(const burin_liveness *live, burin_ref a, burin_ref b)
{
    const burin_module *m = live->flow.m;
    const bool are_siblings = burin_op_of(m, a) == BURIN_OP_PARAM &&
                              burin_op_of(m, b) == BURIN_OP_PARAM &&
                              live->flow.block[a] == live->flow.block[b];
    return a != b &&
           (are_siblings || burin_is_live_after(live, a, b) || burin_is_live_after(live, b, a));
}

/* Adds the changes in register pressure where a value becomes live and where it dies. */
static void add_stretch(const burin_flow *flow, burin_pressure *changes, uint32_t from,
                        burin_live_range stretch)
{
    const burin_ref value = flow->order.items[stretch.definition];
    const burin_op op = burin_op_of(flow->m, value);
    if (stretch.until <= from || op == BURIN_OP_VAR || op == BURIN_OP_REGISTER)
        return;
    const burin_type_info info = burin_value_info(flow->m, value);
    const uint32_t components = (info.rows ? info.rows : 1U) * (info.columns ? info.columns : 1U);
    changes[from].values++;
    changes[from].components += components;
    changes[stretch.until].values--;
    changes[stretch.until].components -= components;
}

burin_pressure burin_peak_pressure(const burin_liveness *live)
{
    const burin_flow *flow = &live->flow;
    burin_arena *scratch = flow->m->scratch;
    const burin_arena_mark mark = scratch->top;
    burin_pressure *changes = burin_arena_zeroed(scratch, flow->order.count + 1, sizeof *changes);
    burin_pressure peak = {0};
    burin_pressure now = {0};
    if (!changes)
        return peak;
    for (uint32_t i = 0; i < live->first_entering[flow->blocks.count]; i++)
        add_stretch(flow, changes, flow->blocks.items[live->entering[i].block].first,
                    live->entering[i]);
    for (uint32_t at = 0; at < flow->order.count; at++) {
        add_stretch(flow, changes, at, (burin_live_range){0, at, live->until[at]});
        now.values += changes[at].values;
        now.components += changes[at].components;
        peak.values = now.values > peak.values ? now.values : peak.values;
        peak.components = now.components > peak.components ? now.components : peak.components;
    }
    burin_arena_release(scratch, mark);
    return peak;
}
