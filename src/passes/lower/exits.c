/* Multi-level exit lowering, from the outermost construct inward. A jump is "trapped" by a
 * construct if SPIR-V cannot branch from inside it to the jump's label. Such jumps are sent to the
 * construct's end, and continue from there in one of two ways:
 *
 *   if/else   When only one arm falls through an `if`, the code after it moves into that arm. The
 *             same invocations run it, and the end is then free to stand for the outer label.
 *   flag      Otherwise the end gains a boolean param that says whether to continue outward.
 *
 * By induction, a jump out of the current construct is legal just after it. A `block` is dissolved
 * once its last jump is its only one.
 *
 * This is a step of writing SPIR-V, and runs on every function, so it uses marks: a marker's mark
 * is the index of its facts. */
#include "passes/lower/exits.h"

#include "ir/builder.h"
#include "ir/unfold.h"

/* Each move into an arm nests the code one level deeper, and it is then searched again. */
enum { MAX_ADDED_NESTING = 64, MAX_SOURCE_NESTING = 8 };

enum { MANY_LABELS = BURIN_POISON };

/* What the function is written as. Each allows fewer jumps out of a switch than the one before. */
typedef enum form { AS_SPIRV, AS_SOURCE, AS_GRAPH } form;

typedef struct facts {
    uint32_t depth; /* A label's, while its construct is open; otherwise 0. */
    uint32_t jumps; /* An upper bound on the jumps to an end. */
    /* An opener: the label of the jumps that may be unable to get out; or MANY_LABELS, or 0. */
    burin_ref trapped;
    bool would_flag; /* A block: if/else alone may not do. */
} facts;

typedef struct scope {
    burin_ref opener, closer; /* The construct, and the marker that ends the current region. */
    uint32_t loop, breakable; /* Depths of the innermost loop and switch, or 0. */
    uint32_t added_nesting;
    bool in_continue;
    bool hides_loop; /* Except in SPIR-V: a switch stands between here and the loop. */
    uint32_t outermost_trapped, outermost_flagged; /* For the survey: depths of labels. */
    burin_ref trapped;                             /* For the survey: as in the facts. */
} scope;

typedef struct lowering {
    burin_module *m;
    BURIN_VECTOR(facts) facts;
    BURIN_VECTOR(scope) open;
    burin_refs local_jumps, trapped;
    burin_refs constants; /* For each param of the trapped jumps' label: a constant, or 0. */
    uint32_t spare_nesting;
    form form;
    bool has_work;
} lowering;

static facts *facts_of(const lowering *l, burin_ref marker)
{
    return &l->facts.items[burin_at(l->m, marker)->mark];
}

static void add_facts(lowering *l, burin_ref opener)
{
    burin_ref marker = opener;
    do {
        burin_at(l->m, marker)->mark =
            burin_push(l->m->scratch, l->facts, (facts){0}) ? l->facts.count - 1 : 0;
        marker = burin_peer(l->m, marker);
    } while (marker != opener && !burin_failed(l->m));
}

static bool is_switch(const burin_module *m, burin_ref opener)
{
    return burin_op_of(m, opener) == BURIN_OP_SWITCH || burin_has_flag(m, opener, BURIN_BREAKABLE);
}

static scope context_inside(const lowering *l, burin_ref opener)
{
    scope inside = l->open.count ? burin_top(l->open) : (scope){0};
    inside.opener = opener;
    inside.closer = burin_peer(l->m, opener);
    inside.outermost_trapped = inside.outermost_flagged = UINT32_MAX;
    inside.trapped = 0;
    if (burin_op_of(l->m, opener) == BURIN_OP_LOOP) {
        inside.loop = l->open.count + 1;
        inside.breakable = 0;
        inside.hides_loop = false;
    } else if (is_switch(l->m, opener)) {
        inside.hides_loop = l->form != AS_SPIRV;
        inside.breakable = l->open.count + 1;
    }
    return inside;
}

static void set_depth(lowering *l, burin_ref opener, uint32_t depth)
{
    facts_of(l, opener)->depth = depth;
    burin_for_parts(part, l->m, opener)
        facts_of(l, part)->depth = depth;
}

static void enter(lowering *l, scope inside)
{
    if (burin_push(l->m->scratch, l->open, inside))
        set_depth(l, inside.opener, l->open.count);
}

static scope leave(lowering *l)
{
    set_depth(l, burin_top(l->open).opener, 0);
    return burin_pop(l->open);
}

/* True if SPIR-V cannot branch from `inside` to this label of an outer construct. */
static bool is_trapped(const lowering *l, const scope *inside, burin_ref label)
{
    uint32_t depth = facts_of(l, label)->depth;
    if (depth && depth == inside->loop)
        return inside->hides_loop &&
               (l->form == AS_GRAPH || burin_op_of(l->m, label) == BURIN_OP_END);
    return depth && (depth != inside->breakable || burin_op_of(l->m, label) != BURIN_OP_END);
}

static bool jumps_to(const burin_module *m, burin_ref ref, burin_ref label)
{
    return burin_op_of(m, ref) == BURIN_OP_JUMP && burin_arg(m, ref, 0) == label;
}

/* Returns the only jump to the end of an `if` or a `block`, if that ends a region; or 0. */
static burin_ref only_fallthrough(const lowering *l, burin_ref opener)
{
    const burin_module *m = l->m;
    if (burin_op_of(m, opener) == BURIN_OP_LOOP || burin_op_of(m, opener) == BURIN_OP_SWITCH)
        return 0;
    burin_ref end = burin_end_of(m, opener);
    if (facts_of(l, end)->jumps == 1)
        burin_for_parts(part, m, opener)
            if (jumps_to(m, burin_prev(m, part), end))
                return burin_prev(m, part);
    return 0;
}

static uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static burin_ref join_labels(burin_ref a, burin_ref b)
{
    return !a || !b || a == b ? a | b : MANY_LABELS;
}

static void survey_end(lowering *l, burin_ref end)
{
    uint32_t depth = l->open.count;
    scope left = leave(l);
    facts *found = facts_of(l, left.opener);
    found->trapped = left.outermost_trapped < depth ? left.trapped : 0;
    found->would_flag = left.outermost_flagged <= depth;
    if (found->trapped && !only_fallthrough(l, left.opener) &&
        (facts_of(l, end)->jumps || burin_op_of(l->m, left.opener) != BURIN_OP_IF))
        left.outermost_flagged = min_u32(left.outermost_flagged, left.outermost_trapped);
    if (!l->open.count)
        return;
    scope *outer = &burin_top(l->open);
    outer->trapped = join_labels(outer->trapped, found->trapped);
    outer->outermost_trapped = min_u32(outer->outermost_trapped, left.outermost_trapped);
    outer->outermost_flagged = min_u32(outer->outermost_flagged, left.outermost_flagged);
}

static void survey_jump(lowering *l, burin_ref jump)
{
    burin_ref label = burin_arg(l->m, jump, 0);
    scope *here = &burin_top(l->open);
    facts *target = facts_of(l, label);
    target->jumps++;
    if (target->depth < l->open.count && is_trapped(l, here, label)) {
        here->outermost_trapped = min_u32(here->outermost_trapped, target->depth);
        here->trapped = join_labels(here->trapped, label);
        l->has_work = true;
    }
}

/* Whether a block stays is not known yet, so here it traps every jump that it could. */
static void survey(lowering *l, burin_ref func)
{
    burin_module *m = l->m;
    uint32_t deepest = 0;
    burin_for_control(ref, m, func) {
        burin_op op = burin_op_of(m, ref);
        if (burin_is(m, ref, BURIN_IS_JUMP)) {
            survey_jump(l, ref);
        } else if (burin_opens_construct(op)) {
            add_facts(l, ref);
            scope inside = context_inside(l, ref);
            inside.breakable = op == BURIN_OP_BLOCK ? 0 : inside.breakable;
            inside.hides_loop |= op == BURIN_OP_BLOCK && l->form != AS_SPIRV;
            if (!burin_failed(m))
                enter(l, inside);
            deepest = l->open.count > deepest ? l->open.count : deepest;
            l->has_work |= op == BURIN_OP_BLOCK;
        } else if (op == BURIN_OP_END) {
            l->has_work |= burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP &&
                           !burin_is_back_edge(m, burin_prev(m, ref));
            survey_end(l, ref);
        } else if (op == BURIN_OP_CONTINUE || op == BURIN_OP_UNREACHABLE) {
            burin_top(l->open).in_continue |= op == BURIN_OP_CONTINUE;
            l->has_work |= op == BURIN_OP_UNREACHABLE && burin_top(l->open).in_continue;
        }
    }
    l->spare_nesting = min_u32(l->form == AS_SPIRV ? MAX_ADDED_NESTING : MAX_SOURCE_NESTING,
                               BURIN_MAX_NESTING - min_u32(deepest, BURIN_MAX_NESTING));
}

void burin_append_undefs(burin_module *m, burin_ref jump, burin_ref label)
{
    burin_for_params(param, m, label)
        burin_append(m, jump, burin_undef(m, burin_type_of(m, param)));
}

/* Moves the code after the construct to just before its only fallthrough, and removes that jump. */
static void sink_rest(lowering *l, burin_ref end, burin_ref fallthrough)
{
    burin_module *m = l->m;
    burin_bind_params(m, end, fallthrough);
    burin_move_range(m, burin_next(m, end), burin_prev(m, burin_top(l->open).closer), fallthrough);
    burin_remove(m, fallthrough);
    facts_of(l, end)->jumps = 0;
}

/* Returns the label that `ref` jumps to, if it is a jump that the construct traps; or 0. */
static burin_ref trapped_label(const lowering *l, const scope *inside, burin_ref ref)
{
    const burin_ref label = burin_is(l->m, ref, BURIN_IS_JUMP) ? burin_arg(l->m, ref, 0) : 0;
    return label && is_trapped(l, inside, label) ? label : 0;
}

static bool traps_any(const lowering *l, const scope *inside, burin_ref end)
{
    for (burin_ref ref = inside->opener; ref != end && !burin_failed(l->m);
         ref = burin_next_control(l->m, ref))
        if (trapped_label(l, inside, ref))
            return true;
    return false;
}

/* Returns a label whose jumps the construct traps, or 0. Lists those jumps, and the jumps to its
 * own end. */
static burin_ref find_trapped(lowering *l, const scope *inside, burin_ref end, bool *has_more)
{
    burin_module *m = l->m;
    burin_ref found = 0;
    *has_more = false;
    l->local_jumps.count = l->trapped.count = 0;
    for (burin_ref ref = inside->opener; ref != end && !burin_failed(m);
         ref = burin_next_control(m, ref)) {
        const burin_ref label = trapped_label(l, inside, ref);
        found = found ? found : label;
        *has_more |= label && label != found;
        if (label && label == found)
            burin_push(m->scratch, l->trapped, ref);
        else if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == end)
            burin_push(m->scratch, l->local_jumps, ref);
    }
    return burin_failed(m) ? 0 : found;
}

/* Returns the constant that all trapped jumps pass at this position, or 0. It needs no param. */
static burin_ref common_constant(const lowering *l, uint32_t index)
{
    const burin_module *m = l->m;
    burin_ref common = 0;
    burin_for_items(i, l->trapped) {
        const burin_ref value = burin_edge_value(m, l->trapped.items[i], index);
        if (!burin_has_flag(m, value, BURIN_GLOBAL) || (common && value != common))
            return 0;
        common = value;
    }
    return common;
}

/* The new values go first, so that earlier ones keep their places at the back. */
static void prepend_values(const lowering *l, burin_ref jump, burin_ref label, burin_ref flag)
{
    burin_module *m = l->m;
    burin_ref old = burin_duplicate(m, jump);
    burin_truncate(m, jump, burin_first_value(m, jump));
    uint32_t index = 0;
    burin_for_params(param, m, label)
        if (!l->constants.items[index++])
            burin_append(m, jump, burin_undef(m, burin_type_of(m, param)));
    burin_append(m, jump, flag);
    burin_append_from(m, jump, old, burin_first_value(m, jump));
}

static void drop_constants(const lowering *l, burin_ref jump)
{
    burin_module *m = l->m;
    uint32_t kept = burin_first_value(m, jump);
    burin_for_items(i, l->constants)
        if (!l->constants.items[i])
            burin_set_arg(m, jump, kept++, burin_edge_value(m, jump, i));
    burin_truncate(m, jump, kept);
}

/* Sends the jumps that find_trapped() listed through `end`, and from there on to `label`. */
static void relay(lowering *l, burin_ref end, burin_ref label)
{
    burin_module *m = l->m;
    const bool needs_flag = l->local_jumps.count > 0;
    l->constants.count = 0;
    burin_for_params(param, m, label)
        if (!burin_push(m->scratch, l->constants, common_constant(l, l->constants.count)))
            return;
    if (!needs_flag)
        burin_remove_between(m, end, burin_top(l->open).closer);
    burin_for_items(i, l->local_jumps)
        prepend_values(l, l->local_jumps.items[i], label, burin_const_bool(m, false));
    burin_for_items(i, l->trapped) {
        burin_ref jump = l->trapped.items[i];
        burin_set_arg(m, jump, 0, end);
        drop_constants(l, jump);
        if (needs_flag)
            burin_append(m, jump, burin_const_bool(m, true));
        burin_append_undefs(m, jump, end);
    }
    facts_of(l, end)->jumps = l->local_jumps.count + l->trapped.count;
    facts_of(l, label)->jumps -= l->trapped.count - 1;

    burin_builder b = burin_builder_after(m, end);
    const burin_ref onward =
        burin_build(&b, needs_flag ? BURIN_OP_JUMP_IF : BURIN_OP_JUMP, 0, label);
    burin_move_builder(&b, burin_next(m, end)); /* The new params go before the old ones. */
    if (needs_flag)
        burin_append(m, onward, 0);
    uint32_t index = 0;
    burin_for_params(param, m, label) {
        burin_ref value = l->constants.items[index++];
        if (!value) {
            value = burin_build(&b, BURIN_OP_PARAM, burin_type_of(m, param));
            burin_set_flag(m, value, burin_at(m, param)->flags);
        }
        burin_append(m, onward, value);
    }
    if (needs_flag)
        burin_set_arg(m, onward, 1, burin_build(&b, BURIN_OP_PARAM, burin_bool_type(m, 1)));
}

/* A block's own level of nesting goes when it dissolves, so its first move is free. */
static bool may_nest(const lowering *l)
{
    const scope *outer = &burin_top(l->open);
    return burin_op_of(l->m, outer->opener) == BURIN_OP_BLOCK ||
           outer->added_nesting < l->spare_nesting;
}

static void release_trapped(lowering *l, scope *inside)
{
    burin_module *m = l->m;
    burin_ref end = burin_end_of(m, inside->opener);
    const burin_ref fallthrough =
        is_switch(m, inside->opener) ? 0 : only_fallthrough(l, inside->opener);
    if (fallthrough && may_nest(l)) {
        if (!traps_any(l, inside, end))
            return;
        sink_rest(l, end, fallthrough);
        inside->added_nesting++;
    }
    for (bool has_more = true; has_more;) {
        const burin_ref label = find_trapped(l, inside, end, &has_more);
        if (!label)
            return;
        relay(l, end, label);
    }
}

/* Replaces a block by its contents. Returns the instruction before its end. */
static burin_ref dissolve_block(lowering *l, burin_ref opener)
{
    burin_module *m = l->m;
    burin_ref end = burin_peer(m, opener);
    burin_ref last = burin_prev(m, end);
    if (jumps_to(m, last, end)) {
        burin_bind_params(m, end, last);
        burin_remove(m, last);
    } else {
        burin_remove_between(m, end, burin_top(l->open).closer);
    }
    burin_remove(m, opener);
    burin_remove(m, end);
    return burin_prev(m, end);
}

static burin_ref lower_opener(lowering *l, burin_ref opener)
{
    burin_module *m = l->m;
    if (burin_op_of(m, opener) == BURIN_OP_BLOCK) {
        if (only_fallthrough(l, opener) || !facts_of(l, burin_peer(m, opener))->jumps) {
            burin_ref before = burin_prev(m, opener);
            dissolve_block(l, opener);
            return before;
        }
        const bool has_many_exits =
            facts_of(l, burin_peer(m, opener))->jumps > MAX_SOURCE_NESTING / 2;
        if (l->form != AS_SPIRV && (has_many_exits || facts_of(l, opener)->would_flag))
            burin_set_flag(m, opener, BURIN_BREAKABLE);
        else if (!facts_of(l, opener)->would_flag)
            burin_at(m, opener)->flags &= (uint16_t)~BURIN_BREAKABLE;
    }
    scope inside = context_inside(l, opener);
    const burin_ref trapped = facts_of(l, opener)->trapped;
    if (trapped == MANY_LABELS || (trapped && is_trapped(l, &inside, trapped)))
        release_trapped(l, &inside);
    enter(l, inside);
    return opener;
}

/* A conditional jump to the end of an `if` or a `block` is better as an `if` of its own. */
static burin_ref lower_jump_if(lowering *l, burin_ref jump)
{
    burin_module *m = l->m;
    burin_ref outer = burin_top(l->open).opener;
    if (burin_op_of(m, outer) == BURIN_OP_LOOP || is_switch(m, outer) ||
        burin_arg(m, jump, 0) != burin_end_of(m, outer) || !may_nest(l))
        return jump;

    const burin_ref before = burin_prev(m, jump);
    burin_unfold_jump(m, jump);
    if (burin_failed(m))
        return jump;
    const burin_ref opener = burin_next(m, before);
    add_facts(l, opener);
    facts_of(l, opener)->trapped = MANY_LABELS;
    facts_of(l, burin_end_of(m, opener))->jumps = 1;
    return before;
}

/* Every path through a continue region must seem to come to the back edge. */
static void lower_dead_end(lowering *l, burin_ref last)
{
    burin_module *m = l->m;
    burin_ref opener = burin_top(l->open).opener;
    burin_ref end = burin_end_of(m, opener);
    bool ends_loop = burin_op_of(m, opener) == BURIN_OP_LOOP && burin_top(l->open).closer == end;
    if (ends_loop && jumps_to(m, last, end)) {
        burin_builder b = burin_builder_before(m, last);
        const burin_ref exit = burin_build(&b, BURIN_OP_JUMP_IF, 0, end, burin_const_bool(m, true));
        burin_append_from(m, exit, last, 1);
    } else if (burin_op_of(m, last) != BURIN_OP_UNREACHABLE) {
        return;
    }
    burin_ref label = ends_loop ? opener : end;
    burin_morph(m, last, BURIN_OP_JUMP);
    burin_append(m, last, label);
    burin_append_undefs(m, last, label);
}

/* Returns the instruction after which the walk continues. */
static burin_ref lower(lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    burin_op op = burin_op_of(m, ref);
    if (burin_opens_construct(op))
        return lower_opener(l, ref);
    scope *here = &burin_top(l->open);
    if (op == BURIN_OP_END) {
        burin_ref opener = leave(l).opener;
        if (burin_op_of(m, opener) == BURIN_OP_BLOCK && !is_switch(m, opener))
            return dissolve_block(l, opener);
    } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
        here->closer = burin_peer(m, ref);
        here->in_continue |= op == BURIN_OP_CONTINUE;
    } else if (op == BURIN_OP_JUMP_IF) {
        return lower_jump_if(l, ref);
    } else if (here->in_continue && burin_is(m, ref, BURIN_IS_TERMINATOR)) {
        lower_dead_end(l, ref);
    }
    return ref;
}

/* Its vectors are in scratch memory. */
static lowering surveyed(burin_module *m, burin_ref func, form written)
{
    lowering l = {.m = m, .form = written};
    if (burin_may_contain(m, BURIN_OP_IF) || burin_may_contain(m, BURIN_OP_LOOP) ||
        burin_may_contain(m, BURIN_OP_SWITCH) || burin_may_contain(m, BURIN_OP_BLOCK)) {
        burin_push(m->scratch, l.facts, (facts){0});
        survey(&l, func);
    }
    return l;
}

static void lower_function(burin_module *m, burin_ref func, form written)
{
    burin_arena_mark mark = m->scratch->top;
    lowering l = surveyed(m, func, written);
    if (l.has_work)
        burin_for_resolved_control(ref, m, func)
            ref = lower(&l, ref);
    burin_arena_release(m->scratch, mark);
}

bool burin_has_exits_to_lower(burin_module *m, burin_ref func)
{
    burin_arena_mark mark = m->scratch->top;
    const bool has_work = surveyed(m, func, AS_SPIRV).has_work;
    burin_arena_release(m->scratch, mark);
    return has_work;
}

void burin_lower_exits(burin_module *m, burin_ref func)
{
    lower_function(m, func, AS_SPIRV);
}

void burin_lower_exits_for_source(burin_module *m, burin_ref func)
{
    lower_function(m, func, AS_SOURCE);
}

void burin_lower_exits_for_graph(burin_module *m, burin_ref func)
{
    lower_function(m, func, AS_GRAPH);
}
