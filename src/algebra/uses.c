/* Counts of uses, made for a function when a rule first asks. They decide only whether a rewrite
 * pays, never whether it is right, so the rest of the walk need not keep them exact. */
#include "algebra/algebra.h"

#include <string.h>

/* How far down a replaced instruction's operands are followed as they die. */
enum { DEEPEST_RELEASE = 3, MANY = UINT8_MAX };

/* Only the function's own entries are set, so that a count costs no more than its size. */
static bool is_counted(const burin_module *m, const burin_algebra *algebra, burin_ref value)
{
    return algebra->has_counts && value < algebra->counted_records &&
           !burin_has_flag(m, value, BURIN_GLOBAL) && burin_op_of(m, value) != BURIN_OP_FORWARD;
}

static void add_uses(const burin_module *m, burin_algebra *algebra, burin_ref value, unsigned more)
{
    if (!is_counted(m, algebra, value))
        return;
    const unsigned sum = algebra->uses[value] + more;
    algebra->uses[value] = sum < MANY ? (uint8_t)sum : MANY;
}

static void release(const burin_module *m, burin_algebra *algebra, burin_ref value, unsigned depth)
{
    if (!is_counted(m, algebra, value) || !algebra->uses[value] || algebra->uses[value] == MANY)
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

void burin_note_new_uses(const burin_module *m, burin_algebra *algebra, burin_ref user)
{
    burin_for_args(arg, m, user)
        add_uses(m, algebra, burin_resolve(m, *arg), 1);
}

void burin_note_replacement(const burin_module *m, burin_algebra *algebra, burin_ref old,
                            burin_ref value)
{
    if (!algebra->has_counts)
        return;
    add_uses(m, algebra, value, is_counted(m, algebra, old) ? algebra->uses[old] : 0);
    burin_for_args(arg, m, old)
        release(m, algebra, *arg, DEEPEST_RELEASE);
}

void burin_note_change_of_operand(const burin_module *m, burin_algebra *algebra, burin_ref old,
                                  burin_ref value)
{
    add_uses(m, algebra, value, 1);
    release(m, algebra, old, DEEPEST_RELEASE);
}

static void count_uses(const burin_walk *w, burin_algebra *algebra)
{
    const burin_module *m = w->m;
    /* There is room for what the rules will make, in proportion to the function. */
    const uint32_t room = 4 * w->bucket_count + BURIN_MOST_RULE_INSTRUCTIONS;
    algebra->counted_records = m->count + room;
    algebra->uses = burin_arena_allocate(m->scratch, algebra->counted_records, 1);
    if (!algebra->uses)
        return;
    algebra->has_counts = true;
    memset(algebra->uses + m->count, 0, room);
    for (burin_ref ref = algebra->body; ref; ref = burin_next(m, ref))
        algebra->uses[ref] = 0;
    for (burin_ref ref = algebra->body; ref; ref = burin_next(m, ref))
        if (!burin_is(m, ref, BURIN_IS_DEBUG))
            burin_note_new_uses(m, algebra, ref);
}

bool burin_has_counts(const burin_walk *w, burin_algebra *algebra)
{
    if (!algebra->has_tried_counting && !is_promoting(w))
        count_uses(w, algebra);
    algebra->has_tried_counting = true;
    return algebra->has_counts;
}

unsigned burin_uses_of(const burin_module *m, const burin_algebra *algebra, burin_ref value)
{
    return is_counted(m, algebra, value) ? algebra->uses[value] : MANY;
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
        match->m->may_gain_more = true;
        return false;
    }

    const burin_algebra *algebra = match->algebra;
    uint32_t dying = 1;
    unsigned freed = 1;
    for (unsigned i = 1; i < match->matched_count; i++) {
        const burin_matched *part = &match->matched[i];
        const bool is_indirect = part->via && part->via != part->ref;
        const bool is_alone = burin_uses_of(match->m, algebra, part->ref) <= part->visits &&
                              (!is_indirect || burin_uses_of(match->m, algebra, part->via) <= 1);
        if (part->is_once && !is_alone)
            return false;
        if (!is_alone || !(dying >> part->parent & 1))
            continue;
        dying |= UINT32_C(1) << i;
        freed += 1U + is_indirect;
    }
    return !is_weighed || added <= freed;
}
