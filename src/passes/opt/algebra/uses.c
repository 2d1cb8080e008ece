/* Use counts for the rules' cost model. They decide only whether a rewrite is profitable, never
 * whether it is correct, so they need not be exact. Unlike analysis/uses.h, they are computed for a
 * function only when a rule first needs them, take one byte each, and cover the instructions that
 * the walk creates. */
#include "passes/opt/algebra/algebra.h"

/* How far down a replaced instruction's operands are followed as they die. */
enum { MAX_RELEASE_DEPTH = 3, MANY = UINT8_MAX };

static bool is_counted(const burin_algebra *algebra, burin_ref value)
{
    return value < algebra->counted_nodes;
}

static void add_uses(burin_algebra *algebra, burin_ref value, unsigned more)
{
    if (!is_counted(algebra, value))
        return;
    const unsigned sum = algebra->uses[value] + more;
    algebra->uses[value] = sum < MANY ? (uint8_t)sum : MANY;
}

static void release(const burin_module *m, burin_algebra *algebra, burin_ref value, unsigned depth)
{
    if (!is_counted(algebra, value) || !algebra->uses[value] || algebra->uses[value] == MANY)
        return;
    if (!--algebra->uses[value] && depth && burin_is(m, value, BURIN_REORDERABLE))
        burin_for_args(arg, m, value)
            release(m, algebra, *arg, depth - 1);
}

/* A value in a variable has one use, its store, however often it is loaded. */
static bool is_promoting(const burin_walk *w)
{
    burin_for_items(i, w->variables)
        if (!w->variables.items[i].stays_in_memory)
            return true;
    return false;
}

static inline void add_operands(const burin_module *m, burin_algebra *algebra, burin_ref user)
{
    burin_for_args(arg, m, user)
        add_uses(algebra, burin_resolve(m, *arg), 1);
}

/* There is nothing to update until the current function has been counted. */
static bool is_counting(const burin_walk *w)
{
    const burin_algebra *algebra = w->rewriter.state;
    return algebra->has_counts && algebra->body == w->open.items[0].opener;
}

void burin_count_new_uses(const burin_walk *w, burin_ref user)
{
    if (is_counting(w))
        add_operands(w->m, w->rewriter.state, user);
}

void burin_count_replacement(const burin_walk *w, burin_ref old, burin_ref value)
{
    burin_algebra *algebra = w->rewriter.state;
    if (!is_counting(w))
        return;
    add_uses(algebra, value, is_counted(algebra, old) ? algebra->uses[old] : 0);
    burin_for_args(arg, w->m, old)
        release(w->m, algebra, *arg, MAX_RELEASE_DEPTH);
}

void burin_count_operand_change(const burin_walk *w, burin_ref old, burin_ref value)
{
    if (!is_counting(w))
        return;
    add_uses(w->rewriter.state, value, 1);
    release(w->m, w->rewriter.state, old, MAX_RELEASE_DEPTH);
}

bool burin_has_counts(const burin_walk *w, burin_algebra *algebra)
{
    const burin_module *m = w->m;
    if (algebra->body == w->open.items[0].opener)
        return algebra->has_counts;
    algebra->body = w->open.items[0].opener;
    algebra->has_counts = !is_promoting(w);
    for (burin_ref ref = algebra->has_counts ? algebra->body : 0; ref; ref = burin_walk_on(m, ref))
        if (burin_op_of(m, ref) != BURIN_OP_DEBUG)
            add_operands(m, algebra, ref);
    return algebra->has_counts;
}

unsigned burin_uses_of(const burin_algebra *algebra, burin_ref value)
{
    return is_counted(algebra, value) ? algebra->uses[value] : MANY;
}

bool burin_is_profitable(const burin_match *match, unsigned added)
{
    const bool is_weighed = match->rule->traits & BURIN_RULE_WEIGHED && added > 1;
    bool asks = is_weighed;
    for (unsigned i = 1; i < match->matched_count; i++)
        asks |= match->matched[i].is_once;
    if (!asks)
        return true;
    if (is_weighed && added > 2U * match->matched_count - 1)
        return false;
    if (!burin_has_counts(match->w, match->algebra)) {
        match->w->c->gains++;
        return false;
    }

    const burin_algebra *algebra = match->algebra;
    uint32_t dying = 1;
    unsigned freed = 1;
    for (unsigned i = 1; i < match->matched_count; i++) {
        const burin_matched *part = &match->matched[i];
        const bool is_indirect = part->via && part->via != part->ref;
        const bool is_alone = burin_uses_of(algebra, part->ref) <= part->visits &&
                              (!is_indirect || burin_uses_of(algebra, part->via) <= 1);
        if (part->is_once && !is_alone)
            return false;
        if (!is_alone || !(dying >> part->parent & 1))
            continue;
        dying |= UINT32_C(1) << i;
        freed += 1U + is_indirect;
    }
    return !is_weighed || added <= freed;
}
