/* The cost model for mem2reg: keeps in memory the variables whose phis would be too large. A
 * variable gets a param at the labels of each construct that stores to it and that its value
 * outlives, so its cost is a sum over the constructs around its stores. The estimate errs on the
 * high side.
 *
 * A variable whose phis cost at most a few times its loads and stores is always promoted, so growth
 * is linear. The others are promoted only if they all fit in the budget. -Os allows no growth
 * factor, and its budget is one word for each instruction, which is about what folding then
 * saves. */
#include "analysis/pointers.h"
#include "ir/phi_budget.h"
#include "passes/opt/simplify/simplify.h"
#include "target/target.h"

enum { VARIABLE_WORDS = 4, ACCESS_WORDS = 4, MAX_GROWTH = 4 };

/* A construct's costs, in SPIR-V words. They are indexed by the label of its opener. */
typedef struct construct {
    uint32_t parent, end;
    uint32_t jumps_before;       /* Jumps that had started but not landed at its start. */
    uint64_t inner_words, words; /* For one value: at its inner labels, and at its end. */
    uint64_t relay_words;        /* At nested constructs that jumps leave on their way out. */
    bool is_loop;
} construct;

typedef struct estimate {
    uint64_t words;
    bool is_expensive;
    uint32_t last_store; /* The constructs that opened by then have been counted. */
    uint32_t dies;       /* Later than the variable's `dies` if it is loop-carried. */
} estimate;

typedef struct estimator {
    burin_walk *w;
    construct *constructs;
    uint32_t *innermost; /* The innermost open construct at each clock value. */
} estimator;

/* A label with one edge needs no phi. */
static uint64_t phi_words(uint32_t edges)
{
    return edges > 1 ? BURIN_PHI_WORDS + (uint64_t)BURIN_EDGE_WORDS * edges : 0;
}

/* passes/lower/exits.c sends a jump that leaves several constructs through the end of each. */
static void close_construct(const estimator *e, construct *closed, uint32_t leaving, bool is_block)
{
    if (leaving) {
        closed->words += (uint64_t)BURIN_EDGE_WORDS * leaving;
        e->constructs[closed->parent].relay_words += closed->relay_words + closed->words;
    }
    if (is_block)
        closed->words += closed->relay_words;
}

static void compute_construct_costs(const estimator *e)
{
    const burin_walk *w = e->w;
    uint32_t open = 0;
    uint32_t landed = 0;
    for (uint32_t clock = 1; clock < w->labels.count; clock++) {
        const burin_label *label = &w->labels.items[clock];
        const burin_op op = burin_op_of(w->m, label->marker);
        construct *here = &e->constructs[open];
        landed += label->jumps;
        const uint32_t under_way = label->jumps_before - landed;
        if (burin_opens_construct(op)) {
            e->constructs[clock] =
                (construct){.parent = open,
                            .jumps_before = under_way,
                            .inner_words = op == BURIN_OP_LOOP ? phi_words(2) : 0,
                            .is_loop = op == BURIN_OP_LOOP};
            open = clock;
        } else if (op != BURIN_OP_END) {
            here->inner_words += phi_words(label->jumps + (op == BURIN_OP_CASE));
        } else if (open) {
            here->end = clock;
            here->words = phi_words(label->jumps);
            close_construct(e, here, under_way - here->jumps_before,
                            burin_op_of(w->m, w->labels.items[open].marker) == BURIN_OP_BLOCK);
            open = here->parent;
        }
        e->innermost[clock] = open;
    }
}

static void add_store(const estimator *e, estimate *sum, const burin_variable *variable,
                      uint32_t clock)
{
    const uint32_t counted = sum->last_store > variable->born ? sum->last_store : variable->born;
    uint64_t if_carried = 0;
    for (uint32_t at = e->innermost[clock]; at > counted; at = e->constructs[at].parent) {
        const construct *around = &e->constructs[at];
        if (around->is_loop && sum->dies >= at) {
            sum->dies = sum->dies < around->end ? around->end - 1 : sum->dies;
            sum->words += if_carried;
            if_carried = 0;
        }
        *(sum->dies > clock ? &sum->words : &if_carried) += around->inner_words;
        *(sum->dies >= around->end ? &sum->words : &if_carried) += around->words;
    }
    sum->last_store = clock;
}

/* Returns what the variable takes from the budget. */
static uint64_t excess_cost(const burin_pass_context *c, const burin_variable *variable,
                            estimate *sum, bool must_not_grow)
{
    const burin_module *m = c->m;
    const uint64_t leaves = sum->words && c->target->machine
                                ? burin_leaves_to_split(m, burin_pointee_of(m, variable->var))
                                : 0;
    const uint64_t words = sum->words * (leaves ? leaves : 1);
    const uint64_t in_memory =
        VARIABLE_WORDS + ACCESS_WORDS * (variable->accesses + leaves * variable->whole_accesses);
    sum->is_expensive = words > (must_not_grow ? 1 : MAX_GROWTH) * in_memory;
    return sum->is_expensive ? words : 0;
}

void burin_limit_promotion(burin_walk *w, const burin_timed_store *stores, uint32_t count,
                           uint32_t size)
{
    burin_module *m = w->m;
    const burin_arena_mark mark = m->scratch->top;
    const estimator e = {w, burin_arena_zeroed(m->scratch, w->labels.count, sizeof *e.constructs),
                         burin_arena_zeroed(m->scratch, w->labels.count, sizeof *e.innermost)};
    estimate *sums = burin_arena_zeroed(m->scratch, w->variables.count, sizeof *sums);
    if (!e.constructs || !e.innermost || !sums || burin_failed(m))
        return;
    compute_construct_costs(&e);
    burin_for_items(i, w->variables)
        sums[i].dies = w->variables.items[i].dies;

    /* At machine level, memory is scratch memory, which is both slower and longer. */
    const bool must_not_grow = w->c->prefers_small && !w->c->target->machine;
    const uint64_t budget = must_not_grow ? size : burin_phi_budget(size);
    uint64_t spent = 0;
    for (const burin_timed_store *store = stores; store < stores + count; store++) {
        const burin_variable *variable = &w->variables.items[store->variable];
        if (!variable->stays_in_memory)
            add_store(&e, &sums[store->variable], variable, store->clock);
    }
    burin_for_items(i, w->variables)
        spent += excess_cost(w->c, &w->variables.items[i], &sums[i], must_not_grow);
    burin_for_items(i, w->variables)
        w->variables.items[i].stays_in_memory |= sums[i].is_expensive && spent > budget;
    burin_arena_release(m->scratch, mark);
}
