/* Branch folding and unreachable code elimination. A construct with only one possible path becomes
 * a `block`, which is dissolved if its last jump is the only one to its end. */
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "passes/opt/simplify/simplify.h"

/* The removed code may have been all that kept a variable in memory. */
static void count_pruning(burin_walk *w)
{
    w->changed = true;
    w->c->gains += w->keeps_variables;
}

static void make_block(burin_module *m, burin_ref opener, burin_ref end)
{
    burin_morph(m, opener, BURIN_OP_BLOCK);
    burin_at(m, opener)->decorations = 0;
    burin_at(m, opener)->peer = end;
    burin_at(m, end)->peer = opener;
}

/* Makes a label the end of a new block, which opens just inside `outer`. */
static void make_inner_block(burin_module *m, burin_ref outer, burin_ref label)
{
    burin_builder builder = burin_builder_before(m, burin_next(m, outer)), *b = &builder;
    const burin_ref inner = burin_build(b, BURIN_OP_BLOCK, 0);
    burin_at(m, inner)->mark = burin_at(m, outer)->mark;
    burin_morph(m, label, BURIN_OP_END);
    burin_at(m, label)->flags = 0;
    make_block(m, inner, label);
}

static void resolve_if(burin_module *m, burin_ref opener, bool is_true)
{
    burin_ref otherwise = burin_peer(m, opener);
    burin_ref end = burin_peer(m, otherwise);
    if (is_true)
        burin_remove_between(m, burin_prev(m, otherwise), end);
    else
        burin_remove_between(m, opener, burin_next(m, otherwise));
    make_block(m, opener, end);
}

/* Returns the case that the switch takes, or 0 if that is not known. */
static burin_ref chosen_case(const burin_module *m, burin_ref opener, burin_ref end)
{
    burin_ref selector = burin_arg(m, opener, 0);
    if (burin_op_of(m, selector) != BURIN_OP_CONST && burin_peer(m, burin_peer(m, opener)) != end)
        return 0;
    burin_ref fallback = 0;
    for (burin_ref one = burin_peer(m, opener); one != end; one = burin_peer(m, one)) {
        burin_for_args(value, m, burin_arg(m, one, 0))
            if (burin_op_of(m, selector) == BURIN_OP_CONST &&
                burin_const_bits(m, *value) == burin_const_bits(m, selector))
                return one;
        fallback = burin_has_flag(m, one, BURIN_DEFAULT) ? one : fallback;
    }
    return fallback;
}

static bool falls_through(const burin_module *m, burin_ref one)
{
    burin_ref next_case = burin_peer(m, one);
    if (burin_op_of(m, next_case) == BURIN_OP_CASE)
        burin_for_insts(ref, m, one, next_case)
            if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == next_case)
                return true;
    return false;
}

/* The cases that the chosen one falls into become the ends of nested blocks. */
static void resolve_switch(burin_module *m, burin_ref opener, burin_ref chosen, burin_ref end)
{
    burin_refs later = {0};
    burin_ref last = chosen;
    for (; falls_through(m, last); last = burin_peer(m, last))
        burin_push(m->scratch, later, burin_peer(m, last));
    burin_bind_params(m, chosen, chosen);
    burin_remove_between(m, burin_prev(m, burin_peer(m, last)), end);
    burin_remove_between(m, opener, burin_next(m, chosen));
    make_block(m, opener, end);
    burin_set_flag(m, opener, BURIN_BREAKABLE);
    burin_for_items(i, later)
        make_inner_block(m, opener, later.items[i]);
}

void burin_resolve_branch(burin_walk *w, burin_ref opener)
{
    burin_module *m = w->m;
    burin_op op = burin_op_of(m, opener);
    if (op == BURIN_OP_IF && burin_op_of(m, burin_arg(m, opener, 0)) == BURIN_OP_CONST) {
        resolve_if(m, opener, burin_const_bits(m, burin_arg(m, opener, 0)));
        count_pruning(w);
    } else if (op == BURIN_OP_SWITCH) {
        burin_ref end = burin_end_of(m, opener);
        burin_ref chosen = chosen_case(m, opener, end);
        if (chosen) {
            resolve_switch(m, opener, chosen, end);
            count_pruning(w);
        }
    }
}

bool burin_resolve_jump_if(burin_walk *w, burin_ref jump)
{
    burin_module *m = w->m;
    burin_ref condition = burin_arg(m, jump, 1);
    if (burin_op_of(m, condition) != BURIN_OP_CONST)
        return true;
    count_pruning(w);
    if ((burin_const_bits(m, condition) != 0) == burin_has_flag(m, jump, BURIN_NEGATED)) {
        burin_remove(m, jump);
        return false;
    }
    burin_ref old = burin_duplicate(m, jump);
    burin_morph(m, jump, BURIN_OP_JUMP);
    burin_at(m, jump)->flags = 0;
    burin_append(m, jump, burin_arg(m, old, 0));
    burin_append_from(m, jump, old, 2);
    burin_remove_between(m, jump, burin_top(w->open).closer);
    return true;
}

bool burin_dissolve_block(burin_walk *w, burin_ref end)
{
    burin_module *m = w->m;
    const burin_edge *edge = &w->edges.items[burin_label_of(w, end)->edges];
    if (edge->ref && (edge->previous || edge->ref != burin_prev(m, end)))
        return false;
    burin_ref opener = burin_pop(w->open).opener;
    if (edge->ref) {
        burin_bind_params(m, end, edge->ref);
        burin_remove(m, edge->ref);
    } else {
        burin_remove_between(m, end, burin_top(w->open).closer);
    }
    burin_remove(m, opener);
    burin_remove(m, end);
    w->changed = true;
    return true;
}

void burin_unwrap_loop(burin_walk *w, burin_ref loop)
{
    burin_module *m = w->m;
    burin_ref continuing = burin_peer(m, loop);
    burin_bind_params(m, loop, loop);
    make_block(m, loop, burin_peer(m, continuing));
    burin_at(m, loop)->flags = BURIN_BREAKABLE;
    make_inner_block(m, loop, continuing);
    w->changed = w->has_late_forwards = true;
    w->c->gains += BURIN_SOME_GAIN;
}

void burin_empty_region(burin_walk *w, burin_ref label)
{
    burin_module *m = w->m;
    if (burin_op_of(m, burin_next_code(m, label)) == BURIN_OP_UNREACHABLE)
        return;
    burin_remove_between(m, label, burin_top(w->open).closer);
    burin_builder builder = burin_builder_before(m, burin_top(w->open).closer), *b = &builder;
    burin_unreachable(b);
    count_pruning(w);
}
