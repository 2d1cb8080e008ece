/* Function inlining, and removal of unreachable functions.
 *
 * Decisions are made bottom-up over the call graph, within a growth budget. The calls are then
 * expanded top-down, so that no body is copied twice, and the last call to a function takes the
 * body itself. A callee's locals stay where they are, so each call initializes them again.
 *
 * A function's mark is the index of its summary. */
#include "analysis/loops.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/calls.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/debug_calls.h"
#include "passes/opt/returns.h"
#include "passes/passes.h"

enum {
    /* The module may grow by this many instructions, and by this many times its own size. */
    FREE_GROWTH = 50000,
    MAX_GROWTH_FACTOR = 8,
    FORCED_GROWTH = 4000000,
    /* Nesting that is reserved for the constructs that lowering exits adds. */
    SPARE_NESTING = 8,
    /* About what a call costs, with the stores and loads that pass its arguments. */
    CALL_SIZE = 12,
    /* About what it costs to relay an inlined return out of one construct. */
    RELAY_SIZE = 5,
    /* Inlining typically saves one instruction in this many. */
    TYPICAL_SAVING = 4,
};

typedef struct summary {
    uint32_t own_size, size, nesting;
    uint32_t uses;   /* The current number of references from reachable code. */
    uint32_t relays; /* How many constructs its returns leave, not counting the outermost. */
    bool is_root, is_inlined;
    bool returns_early, ends_invocation, must_stay;
    uint32_t first_user, end_user; /* Its part of the inliner's `users`. */
    uint32_t unordered_uses;
} summary;

typedef struct inliner {
    burin_pass_context *c;
    burin_module *m;
    burin_refs order; /* The reachable functions, each ahead of those that it uses. */
    burin_refs users; /* Their instructions that name a function, as a call does. */
    summary *summaries;
    burin_ref *map;
    uint32_t original_count;
    bool takes_all;       /* DontInline is ignored, and the budget is very large. */
    burin_ref definition; /* The caller's DebugFunctionDefinition, or 0. */
    bool changed;
} inliner;

static summary *summary_of(const inliner *in, burin_ref func)
{
    return &in->summaries[burin_at(in->m, func)->mark];
}

static bool is_reached(const summary *found)
{
    return found->is_root || found->uses;
}

static void find_roots(inliner *in)
{
    const burin_module *m = in->m;
    const bool is_library = !burin_may_contain(m, BURIN_OP_ENTRY_POINT);
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_FUNC)
            summary_of(in, ref)->is_root |=
                is_library || burin_is_decorated(m, ref, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
        burin_for_args(arg, m, ref)
            if (burin_op_of(m, *arg) == BURIN_OP_FUNC)
                summary_of(in, *arg)->is_root = true;
    }
}

/* Also adds to `reached` the functions that this is the first to use. */
static void summarize(inliner *in, burin_ref func, burin_refs *reached)
{
    const burin_module *m = in->m;
    summary *found = summary_of(in, func);
    const burin_ref last = burin_prev(m, burin_peer(m, burin_body(m, func)));
    uint32_t nesting = 0;
    uint32_t relayed = 0; /* The open constructs up to this nesting have been counted. */
    found->first_user = in->users.count;
    burin_for_body(ref, m, func) {
        burin_op op = burin_op_of(m, ref);
        if (!burin_is(m, ref,
                      BURIN_IS_CONTROL | BURIN_IS_TERMINATOR | BURIN_ENDS_INVOCATION |
                          BURIN_WRITES_ALL | BURIN_IS_DEBUG)) {
            found->own_size++;
            continue;
        }
        burin_ref used = burin_function_used_by(m, ref);
        if (used) {
            burin_push(m->scratch, in->users, ref);
            if (!is_reached(summary_of(in, used)))
                burin_push(m->scratch, *reached, used);
            summary_of(in, used)->uses++;
            summary_of(in, used)->is_root |= op != BURIN_OP_CALL;
        }
        nesting += burin_opens_construct(op);
        nesting -= op == BURIN_OP_END;
        relayed = relayed < nesting ? relayed : nesting;
        for (; op == BURIN_OP_RETURN && relayed < nesting; relayed++)
            found->relays += relayed > 1;
        found->nesting = nesting > found->nesting ? nesting : found->nesting;
        found->own_size += op != BURIN_OP_DEBUG;
        found->returns_early |= (op == BURIN_OP_RETURN) != (ref == last);
        found->ends_invocation |= burin_is(m, ref, BURIN_ENDS_INVOCATION);
        found->must_stay |=
            op == BURIN_OP_PARAM && burin_is_decorated(m, ref, BURIN_DECORATION_VOLATILE);
    }
    found->end_user = in->users.count;
}

static summary *used_by(const inliner *in, uint32_t user)
{
    return summary_of(in, burin_function_used_by(in->m, in->users.items[user]));
}

static bool must_stay(const inliner *in, burin_ref func)
{
    const summary *found = summary_of(in, func);
    const bool has_dont_inline =
        burin_literal_arg(in->m, func, 0) & BURIN_FUNCTION_CONTROL_DONT_INLINE;
    return found->must_stay || (has_dont_inline && !in->takes_all) ||
           (found->returns_early && found->uses && !burin_can_merge_returns(in->m, func));
}

/* Summarises the reachable functions, and sorts them topologically. */
static void order_functions(inliner *in)
{
    const burin_module *m = in->m;
    burin_refs reached = {0};
    burin_for_functions(func, m)
        if (summary_of(in, func)->is_root)
            burin_push(m->scratch, reached, func);
    burin_for_items(i, reached)
        summarize(in, reached.items[i], &reached);
    burin_for_items(i, reached) {
        summary *found = summary_of(in, reached.items[i]);
        found->must_stay = must_stay(in, reached.items[i]);
        found->unordered_uses = found->uses;
        if (!found->uses)
            burin_push(m->scratch, in->order, reached.items[i]);
    }
    burin_for_items(i, in->order) {
        const summary *found = summary_of(in, in->order.items[i]);
        for (uint32_t user = found->first_user; user < found->end_user; user++)
            if (!--used_by(in, user)->unordered_uses)
                burin_push(m->scratch, in->order, burin_function_used_by(m, in->users.items[user]));
    }
}

/* Decides whether to inline the function, and adds its inlined callees to its size. Returns false
 * if it is over budget. */
static bool decide(inliner *in, burin_ref func, uint64_t *budget)
{
    const burin_module *m = in->m;
    summary *found = summary_of(in, func);
    found->size = found->own_size;
    if (!found->uses || found->must_stay)
        return true;
    for (uint32_t user = found->first_user; user < found->end_user; user++)
        if (burin_op_of(m, in->users.items[user]) == BURIN_OP_CALL && used_by(in, user)->is_inlined)
            found->size += used_by(in, user)->size;
    uint64_t growth = (uint64_t)found->size * (found->uses - !found->is_root);
    const bool is_shorter = growth <= (uint64_t)CALL_SIZE * found->uses &&
                            RELAY_SIZE * found->relays <= CALL_SIZE + found->size / TYPICAL_SAVING;
    const bool fits = growth <= *budget;
    found->is_inlined = fits && (is_shorter || !in->c->prefers_small || in->takes_all);
    *budget -= found->is_inlined ? growth : 0;
    return fits;
}

static bool decide_all(inliner *in, uint64_t budget)
{
    bool all_fit = true;
    budget = budget < BURIN_MAX_NODES / 2 ? budget : BURIN_MAX_NODES / 2;
    for (uint32_t i = in->order.count; i-- > 0;)
        all_fit &= decide(in, in->order.items[i], &budget);
    return all_fit;
}

static void plan(inliner *in)
{
    uint64_t size = 0;
    burin_for_items(i, in->order)
        size += summary_of(in, in->order.items[i])->own_size;
    /* The large budget is worth spending only if it removes every call. */
    if (!in->takes_all || !decide_all(in, FORCED_GROWTH + MAX_GROWTH_FACTOR * size))
        decide_all(in, FREE_GROWTH + MAX_GROWTH_FACTOR * size);
}

/* Puts the callee's body, or a copy of it, just before the call. */
static void fetch_body(inliner *in, burin_ref callee, burin_ref call)
{
    burin_module *m = in->m;
    summary *found = summary_of(in, callee);
    burin_ref body = burin_body(m, callee);
    found->uses--;
    if (!is_reached(found)) {
        burin_move_range(m, body, burin_peer(m, body), call);
        return;
    }
    if (!in->map)
        in->map = burin_arena_zeroed(m->scratch, in->original_count, sizeof *in->map);
    for (uint32_t user = found->first_user; user < found->end_user; user++)
        used_by(in, user)->uses++;
    burin_clone_range(m, body, burin_peer(m, body), call, in->map);
}

/* Inlines one call, and returns the instruction before the new code. */
static burin_ref expand(inliner *in, burin_ref call)
{
    burin_module *m = in->m;
    const burin_ref callee = burin_arg(m, call, 0);
    const burin_ref before = burin_prev(m, call);
    fetch_body(in, callee, call);
    if (burin_failed(m))
        return call;
    const burin_ref body = burin_next(m, before);
    const burin_ref end = burin_peer(m, body);
    burin_bind_params(m, body, call);
    if (burin_has_debug_info(m))
        burin_describe_inlining(m, body, call, in->definition);

    burin_ref result = 0;
    if (summary_of(in, callee)->returns_early) {
        burin_morph(m, body, BURIN_OP_BLOCK);
        burin_at(m, body)->location = burin_at(m, call)->location;
        result = burin_return_through(m, body, burin_type_of(m, call));
        burin_set_flag(m, result ? result : BURIN_POISON, burin_at(m, call)->flags & BURIN_RELAXED);
    } else {
        result = burin_arg(m, burin_prev(m, end), 0);
        burin_remove_range(m, burin_prev(m, end), end);
        burin_remove(m, body);
    }
    if (result)
        burin_replace(m, call, burin_resolve(m, result));
    else
        burin_remove(m, call);
    in->changed = true;
    return before;
}

/* A parameter may be Coherent where its argument is not. */
static bool adds_coherence(const burin_module *m, burin_ref call)
{
    uint32_t index = 1;
    burin_for_params(param, m, burin_body(m, burin_arg(m, call, 0))) {
        const burin_ref root = burin_root_of(m, burin_arg(m, call, index++));
        if (burin_is_decorated(m, param, BURIN_DECORATION_COHERENT) &&
            !(burin_op_of(m, root) == BURIN_OP_VAR &&
              burin_is_decorated_anywhere(m, root, BURIN_DECORATION_COHERENT)))
            return true;
    }
    return false;
}

/* Moves a loop's continue region to the end of its body, after a new block around the old body.
 * Returns false if it cannot.
 *
 * Translators write a loop as `for` only while its continue region is straight-line code, so this
 * runs before a call there brings in branches. It also makes room for a discard, which no continue
 * region may hold. */
static bool empty_continue_region(burin_module *m, burin_ref continuing, bool even_with_exit)
{
    const burin_ref end = burin_peer(m, continuing);
    const burin_ref loop = burin_peer(m, end);
    const burin_ref back_edge = burin_back_edge(m, loop);
    if (!back_edge ||
        (!even_with_exit && burin_op_of(m, burin_prev(m, back_edge)) == BURIN_OP_JUMP_IF))
        return false;
    burin_for_params(param, m, continuing)
        if (!burin_is_plain_data(m, burin_type_of(m, param)))
            return false;

    burin_builder builder = burin_builder_before(m, burin_after_params(m, loop)), *b = &builder;
    const burin_ref block = burin_build(b, BURIN_OP_BLOCK, 0);
    burin_move_builder(b, back_edge);
    const burin_ref onward = burin_build(b, BURIN_OP_JUMP, 0);
    const burin_ref fresh = burin_build(b, BURIN_OP_CONTINUE, 0);
    if (burin_failed(m))
        return false;
    burin_at(m, fresh)->peer = end;
    burin_append(m, onward, fresh);
    burin_append_from(m, onward, back_edge, 1);
    burin_truncate(m, back_edge, 1);
    burin_for_params(param, m, loop)
        burin_append(m, back_edge, burin_build(b, BURIN_OP_PARAM, burin_type_of(m, param)));
    burin_morph(m, continuing, BURIN_OP_END);
    burin_at(m, continuing)->peer = block;
    burin_at(m, block)->peer = continuing;
    burin_at(m, loop)->peer = fresh;
    return true;
}

/* A continue region may not end the invocation, and translates to `for` only while it has no
 * constructs. */
static bool must_leave_continue_region(const summary *callee, bool is_called_directly)
{
    return callee->ends_invocation || (is_called_directly && callee->nesting > 1);
}

static void expand_calls(inliner *in, burin_ref func)
{
    burin_module *m = in->m;
    uint32_t nesting = 0;
    uint32_t barrier = 0; /* The nesting of the outermost continue region that the walk is in. */
    burin_ref continuing = 0; /* That region's marker, or 0 once another is nested in it. */
    in->definition = burin_has_debug_info(m) ? burin_debug_definition(m, func) : 0;
    const uint32_t settled = m->replaced_count;
    burin_for_body(ref, m, func) {
        burin_op op = burin_op_of(m, ref);
        if (m->replaced_count != settled)
            burin_resolve_args(m, ref);
        if (!burin_is(m, ref, BURIN_IS_CONTROL | BURIN_IS_DEBUG))
            continue;
        if (burin_opens_construct(op)) {
            nesting++;
        } else if (op == BURIN_OP_END) {
            barrier = barrier == nesting-- ? 0 : barrier;
        } else if (op == BURIN_OP_CONTINUE) {
            continuing = barrier ? 0 : ref;
            barrier = barrier ? barrier : nesting;
        } else if (op == BURIN_OP_DEBUG) {
            in->changed |= burin_adopt_debug(m, ref, func);
        } else if (op == BURIN_OP_CALL) {
            const summary *callee = summary_of(in, burin_arg(m, ref, 0));
            if (!callee->is_inlined || adds_coherence(m, ref) ||
                (barrier && callee->ends_invocation && !in->takes_all) ||
                nesting + callee->nesting + SPARE_NESTING > BURIN_MAX_NESTING)
                continue;
            if (barrier && continuing && must_leave_continue_region(callee, barrier == nesting) &&
                empty_continue_region(m, continuing, callee->ends_invocation))
                barrier = 0;
            if (!barrier || !callee->ends_invocation)
                ref = expand(in, ref);
        }
    }
}

/* Returns true if it removed the function. */
static bool drop_if_unreached(inliner *in, burin_ref func)
{
    if (is_reached(summary_of(in, func)))
        return false;
    burin_undeclare(in->m, func);
    in->changed = true;
    return true;
}

bool burin_inline(burin_pass_context *c, const burin_inline_options *options)
{
    burin_module *m = c->m;
    inliner in = {.c = c, .m = m, .original_count = m->count, .takes_all = options->all};
    uint32_t functions = 0;
    burin_for_functions(func, m)
        functions++;
    if (functions < 2)
        return false;
    in.summaries = burin_arena_zeroed(m->scratch, functions, sizeof *in.summaries);
    if (burin_failed(m))
        return false;
    functions = 0;
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = burin_op_of(m, ref) == BURIN_OP_FUNC ? functions++ : 0;
    find_roots(&in);
    order_functions(&in);
    plan(&in);

    burin_for_functions(func, m)
        drop_if_unreached(&in, func);
    for (uint32_t i = 0; i < in.order.count && !burin_failed(m); i++)
        if (!drop_if_unreached(&in, in.order.items[i]))
            expand_calls(&in, in.order.items[i]);
    return in.changed;
}
