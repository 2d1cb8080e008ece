/* The forward walk itself: it keeps track of constructs and edges, and hands each record to the
 * ingredients that are switched on. */
#include "opt/simplify.h"

#include "opt/passes.h"
#include "support/hash.h"

/* A param comes just before the other values of its region. */
static uint32_t definition_time(uint32_t clock, bool is_param)
{
    return 2 * clock + !is_param;
}

static burin_ref improve(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    if (burin_op_of(m, ref) == BURIN_OP_DEREF)
        return w->ingredients & BURIN_OPT_DEREF ? burin_shorten_deref(m, ref) : 0;
    burin_ref better = 0;
    if (w->ingredients & BURIN_COPY_PROP)
        better = burin_forward_copies(m, ref);
    if (!better && w->ingredients & BURIN_CONSTANT_FOLD)
        better = burin_use_constants(m, ref);
    if (!better && w->ingredients & BURIN_OPT_UNDEF)
        better = burin_exploit_undef(m, ref);
    if (!better && w->rewriter.rewrite)
        better = w->rewriter.rewrite(w, ref);
    return better;
}

burin_ref burin_simplify_value(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_at(m, ref)->mark = definition_time(w->clock, burin_op_of(m, ref) == BURIN_OP_PARAM);
    burin_ref better = burin_is(m, ref, BURIN_REORDERABLE) ? improve(w, ref) : 0;
    for (; better == ref && !burin_failed(m); better = burin_failed(m) ? 0 : improve(w, ref))
        w->changed = true;
    if (!better && w->ingredients & BURIN_CSE && !burin_failed(m))
        better = burin_number_value(w, ref);
    if (!better)
        return ref;
    burin_replace(m, ref, better);
    w->changed = true;
    return better;
}

static void add_edge(burin_walk *w, burin_ref ref)
{
    burin_label *label = burin_label_of(w, burin_target_of(w->m, ref));
    burin_edge edge = {.ref = ref, .previous = label->edges};
    if (w->trail.count && burin_is(w->m, ref, BURIN_IS_JUMP))
        burin_send_variables(w, &edge);
    if (burin_push(w->m->scratch, w->edges, edge))
        label->edges = w->edges.count - 1;
}

static void start_label(burin_walk *w, burin_ref label, uint32_t scope)
{
    burin_label *found = burin_label_of(w, label);
    found->scope = scope;
    found->trail = w->trail.count;
    found->numbered = w->numbered.count;
    if (burin_is_edge(w->m, label))
        add_edge(w, label);
}

static void open_construct(burin_walk *w, burin_ref opener)
{
    burin_module *m = w->m;
    if (burin_op_of(m, opener) == BURIN_OP_SWITCH)
        burin_for_parts(part, m, opener)
            burin_resolve_args(m, part);
    if (w->ingredients & BURIN_DEAD_CF)
        burin_resolve_branch(w, opener);
    if (burin_failed(m) ||
        !burin_push(m->scratch, w->open,
                    (burin_frame){opener, burin_peer(m, opener), w->trail.count}))
        return;
    burin_for_parts(part, m, opener)
        start_label(w, part, definition_time(w->clock, true));
    if (burin_op_of(m, opener) != BURIN_OP_LOOP)
        return;
    start_label(w, opener, definition_time(w->clock, true));
    burin_carry_variables(w, opener);
    start_label(w, burin_peer(m, opener), definition_time(w->clock, false));
    burin_top(w->open).trail = w->trail.count;
}

static void close_loop(burin_walk *w, burin_ref loop)
{
    bool repeats = w->edges.items[burin_label_of(w, loop)->edges].previous != 0;
    if (!repeats && w->ingredients & BURIN_DEAD_CF)
        burin_unwrap_loop(w, loop);
    else if (w->ingredients & BURIN_REMOVE_PHIS)
        burin_remove_trivial_params(w, loop);
}

static void enter_part(burin_walk *w, burin_ref part)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, part);
    const burin_op construct = burin_op_of(m, burin_top(w->open).opener);
    const bool prunes = w->ingredients & BURIN_DEAD_CF;
    if (construct == BURIN_OP_BLOCK && prunes && burin_dissolve_block(w, part))
        return;
    if (construct == BURIN_OP_LOOP && op == BURIN_OP_END)
        close_loop(w, burin_peer(m, part));

    const burin_label *label = burin_label_of(w, part);
    burin_restore_variables(w, label->trail);
    burin_forget_values(w, label->numbered);
    if (op == BURIN_OP_END)
        w->open.count--;
    else
        burin_top(w->open).closer = burin_peer(m, part);
    if (op == BURIN_OP_ELSE || construct == BURIN_OP_BODY || burin_failed(m))
        return;

    if (!label->edges && prunes)
        burin_empty_region(w, part);
    if (w->changes.count)
        burin_merge_variables(w, part);
    if (w->ingredients & BURIN_REMOVE_PHIS)
        burin_remove_trivial_params(w, part);
}

static void visit(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    burin_resolve_args(m, ref);
    if (burin_is(m, ref, BURIN_IS_MARKER)) {
        w->clock = burin_at(m, ref)->mark;
        if (burin_opens_construct(op))
            open_construct(w, ref);
        else
            enter_part(w, ref);
    } else if (burin_is(m, ref, BURIN_IS_JUMP)) {
        if (op == BURIN_OP_JUMP || !(w->ingredients & BURIN_DEAD_CF) ||
            burin_resolve_jump_if(w, ref))
            add_edge(w, ref);
    } else if (w->variables.count && burin_promote(w, ref)) {
        w->changed = true;
    } else if (op != BURIN_OP_STORE) {
        burin_simplify_value(w, ref);
    } else if (w->ingredients & BURIN_OPT_UNDEF && burin_stores_nothing(m, ref)) {
        burin_remove(m, ref);
        w->changed = true;
    }
}

static bool simplify_function(burin_walk w, burin_ref func)
{
    burin_module *m = w.m;
    w.bucket_count = burin_table_size(burin_scan_for_walk(&w, func) / 2);
    w.buckets = burin_arena_zeroed(m->scratch, w.bucket_count, sizeof *w.buckets);
    burin_push(m->scratch, w.edges, (burin_edge){0});
    burin_for_body(ref, m, func)
        visit(&w, ref);
    if (w.has_late_forwards)
        burin_resolve_function(m, func);
    return w.changed;
}

bool burin_walk_module(burin_module *m, unsigned ingredients, burin_rewriter rewriter)
{
    bool changed = false;
    burin_for_functions(func, m) {
        burin_arena_mark mark = m->scratch->top;
        changed |= simplify_function(
            (burin_walk){.m = m, .ingredients = ingredients, .rewriter = rewriter}, func);
        burin_arena_release(m->scratch, mark);
    }
    return changed;
}

static bool walk_with(burin_module *m, unsigned ingredients)
{
    return burin_walk_module(m, ingredients, (burin_rewriter){0});
}

bool burin_simplify(burin_module *m)
{
    return walk_with(m, BURIN_ALL_INGREDIENTS);
}

bool burin_vars_to_ssa(burin_module *m)
{
    return walk_with(m, BURIN_VARS_TO_SSA | BURIN_REMOVE_PHIS);
}

bool burin_copy_prop(burin_module *m)
{
    return walk_with(m, BURIN_COPY_PROP);
}

bool burin_opt_deref(burin_module *m)
{
    return walk_with(m, BURIN_OPT_DEREF);
}

bool burin_constant_fold(burin_module *m)
{
    return walk_with(m, BURIN_CONSTANT_FOLD);
}

bool burin_opt_undef(burin_module *m)
{
    return walk_with(m, BURIN_OPT_UNDEF);
}

bool burin_cse(burin_module *m)
{
    return walk_with(m, BURIN_CSE);
}

bool burin_remove_phis(burin_module *m)
{
    return walk_with(m, BURIN_REMOVE_PHIS);
}

bool burin_dead_cf(burin_module *m)
{
    bool changed = walk_with(m, BURIN_DEAD_CF);
    return (!burin_failed(m) && burin_remove_dead_constructs(m)) || changed;
}
