/* Mark-and-compact garbage collection. About half of an optimised module's nodes are dead, which
 * costs time in whatever copies it often. */
#include "ir/compact.h"

#include "ir/build.h"
#include "support/hash.h"

#include <string.h>

/* Room for the constants that later passes add, before the intern table has to grow. */
enum { SPARE_INTERNED = 24 };

typedef struct collector {
    burin_module *m;
    burin_ref *places; /* By old ref: the new one, or 0 for a dead node. */
    burin_refs pending;
    const uint32_t *old_pool;
} collector;

static bool is_in_list(const burin_inst *inst)
{
    return inst->flags & BURIN_DECLARED || !(inst->flags & BURIN_GLOBAL);
}

static void visit_fields(collector *g, burin_ref ref, void (*visit)(collector *, burin_ref *))
{
    burin_inst *inst = burin_at(g->m, ref);
    visit(g, &inst->type);
    visit(g, &inst->name);
    visit(g, &inst->decorations);
    visit(g, &inst->location);
    burin_for_args(arg, g->m, ref)
        visit(g, arg);
    if (inst->op == BURIN_OP_FUNC)
        visit(g, &inst->func.body);
    if (is_in_list(inst) || ref == BURIN_DECLARATIONS) {
        visit(g, &inst->prev);
        visit(g, &inst->next);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it has the type of renumber(). */
static void mark(collector *g, burin_ref *field)
{
    if (!*field || g->places[*field])
        return;
    g->places[*field] = *field;
    burin_push(g->m->scratch, g->pending, *field);
}

static void renumber(collector *g, burin_ref *field)
{
    *field = g->places[*field];
}

/* Returns where the words now start. */
static uint32_t keep_in_pool(const collector *g, uint32_t start, uint32_t count)
{
    burin_module *m = g->m;
    memcpy(m->pool + m->pool_count, g->old_pool + start, count * sizeof *m->pool);
    m->pool_count += count;
    return m->pool_count - count;
}

static void move_node(collector *g, burin_ref old)
{
    burin_inst *inst = burin_at(g->m, g->places[old]);
    *inst = *burin_at(g->m, old);
    if (inst->op == BURIN_OP_TEXT) {
        const uint32_t words = inst->text.length / sizeof(uint32_t) + 1;
        inst->text.start = keep_in_pool(g, inst->text.start, words);
    } else if (inst->count > BURIN_INLINE_ARGS) {
        inst->spilled.start = keep_in_pool(g, inst->spilled.start, inst->count);
        inst->spilled.capacity = inst->count;
    }
    visit_fields(g, g->places[old], renumber);
}

/* A node's hash depends on its operands' refs. */
static void intern_again(burin_module *m)
{
    uint32_t count = 0;
    for (burin_ref ref = 0; ref < m->count; ref++)
        count += burin_has_flag(m, ref, BURIN_INTERNED);
    const uint32_t size = burin_table_size(BURIN_SLOTS_PER_INTERNED * (count + SPARE_INTERNED));
    m->interned_size = size < m->interned_size ? size : m->interned_size;
    m->interned_count = 0;
    memset(m->interned, 0, m->interned_size * sizeof *m->interned);
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_has_flag(m, ref, BURIN_INTERNED))
            burin_intern(m, ref);
}

void burin_compact_module(burin_module *m)
{
    const burin_arena_mark top = m->scratch->top;
    uint32_t *old_pool = burin_arena_allocate(m->scratch, m->pool_count, sizeof *old_pool);
    collector g = {.m = m,
                   .places = burin_arena_zeroed(m->scratch, m->count, sizeof *g.places),
                   .old_pool = old_pool};
    for (burin_ref ref = BURIN_POISON; ref <= BURIN_DECLARATIONS && !burin_failed(m); ref++)
        mark(&g, &ref);
    while (g.pending.count && !burin_failed(m))
        visit_fields(&g, burin_pop(g.pending), mark);
    if (!burin_failed(m)) {
        const uint32_t old_count = m->count;
        m->count = 1;
        for (burin_ref ref = 1; ref < old_count; ref++)
            g.places[ref] = g.places[ref] ? m->count++ : 0;
        memcpy(old_pool, m->pool, m->pool_count * sizeof *old_pool);
        m->pool_count = 1;
        for (burin_ref ref = BURIN_DECLARATIONS; ref < old_count; ref++)
            if (g.places[ref])
                move_node(&g, ref);
        intern_again(m);
    }
    burin_arena_release(m->scratch, top);
}
