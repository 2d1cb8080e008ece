/* Control flow simplification for `if`s: removes negated conditions and redundant exits, merges
 * adjacent `if`s on one condition, moves the only continuing arm out of an `if`, and peels an `if`
 * that tests for a loop's first iteration. Each is handled when the walk reaches its end. Nothing
 * moves across the end of a loop, and moved code still runs with the same set of active
 * invocations.
 *
 * A label's mark counts the jumps to it. A param's mark is 0, or its replacement in the code being
 * moved. */
#include "analysis/loops.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

/* Keeps a long run of merges from taking quadratic time. */
enum { MAX_MERGED_RESULTS = 32 };

typedef struct tidier {
    burin_pass_context *c;
    burin_module *m;
    bool exits_blocks; /* Conditional jumps may leave any construct, and not only loops. */
    bool changed;
} tidier;

static uint32_t *jumps_to(const burin_module *m, burin_ref label)
{
    return &burin_at(m, label)->mark;
}

/* The last instruction of the region that `marker` begins. */
static burin_ref last_of(const burin_module *m, burin_ref marker)
{
    return burin_prev(m, burin_peer(m, marker));
}

static bool is_jump_to(const burin_module *m, burin_ref ref, burin_ref label)
{
    return burin_op_of(m, ref) == BURIN_OP_JUMP && burin_arg(m, ref, 0) == label;
}

/* True for an `if` whose arms both reach its end, each by one final jump. */
static bool is_diamond(const burin_module *m, burin_ref opener)
{
    if (burin_op_of(m, opener) != BURIN_OP_IF)
        return false;
    burin_ref end = burin_end_of(m, opener);
    return *jumps_to(m, end) == 2 && is_jump_to(m, last_of(m, opener), end) &&
           is_jump_to(m, burin_prev(m, end), end);
}

/* Moves all that lies strictly between the two. */
static void move_between(burin_module *m, burin_ref after, burin_ref stop, burin_ref before)
{
    if (burin_next(m, after) != stop)
        burin_move_range(m, burin_next(m, after), burin_prev(m, stop), before);
}

/* In the region that `marker` begins, the label's params become what the edge gives them. */
static void substitute(burin_module *m, burin_ref marker, burin_ref label, burin_ref edge)
{
    uint32_t index = 0;
    burin_for_params(param, m, label)
        burin_at(m, param)->mark = burin_resolve(m, burin_edge_value(m, edge, index++));
    if (!index)
        return;
    burin_for_insts(ref, m, burin_next(m, marker), burin_peer(m, marker))
        burin_for_args(arg, m, ref) {
            *arg = burin_resolve(m, *arg);
            if (burin_op_of(m, *arg) == BURIN_OP_PARAM && burin_at(m, *arg)->mark)
                *arg = burin_at(m, *arg)->mark;
        }
    burin_for_params(param, m, label)
        burin_at(m, param)->mark = 0;
}

static void drop_negation(tidier *t, burin_ref branch)
{
    burin_module *m = t->m;
    const uint32_t index = burin_op_of(m, branch) == BURIN_OP_JUMP_IF;
    const burin_ref condition = burin_arg(m, branch, index);
    if (burin_op_of(m, condition) != BURIN_OP_NOT)
        return;
    burin_set_arg(m, branch, index, burin_arg(m, condition, 0));
    t->changed = true;
    t->c->gains++;
    if (index) {
        burin_at(m, branch)->flags ^= BURIN_NEGATED;
        return;
    }
    const burin_ref otherwise = burin_peer(m, branch);
    const burin_ref first = burin_next(m, branch);
    move_between(m, otherwise, burin_peer(m, otherwise), first);
    burin_move_range(m, otherwise, otherwise, first);
}

/* An arm that leaves just as the code after the `if` does, with no values, may as well yield. */
static void drop_needless_exits(tidier *t, burin_ref opener, burin_ref end)
{
    burin_module *m = t->m;
    const burin_ref after = burin_next_code(m, end);
    const burin_op op = burin_op_of(m, after);
    if ((op != BURIN_OP_JUMP && op != BURIN_OP_RETURN) ||
        burin_arg_count(m, after) > (op == BURIN_OP_JUMP))
        return;
    burin_for_parts(part, m, opener) {
        burin_ref last = burin_prev(m, part);
        if (burin_op_of(m, last) != op || burin_arg(m, last, 0) != burin_arg(m, after, 0))
            continue;
        if (op == BURIN_OP_JUMP)
            --*jumps_to(m, burin_arg(m, last, 0));
        burin_morph(m, last, BURIN_OP_JUMP);
        burin_append(m, last, end);
        ++*jumps_to(m, end);
        burin_evict_debug(m, burin_next(m, end), after, after);
        t->changed = true;
    }
}

static bool is_loop_label(const burin_module *m, burin_ref label)
{
    return burin_op_of(m, label) == BURIN_OP_CONTINUE ||
           (burin_op_of(m, label) == BURIN_OP_END &&
            burin_op_of(m, burin_peer(m, label)) == BURIN_OP_LOOP);
}

/* If `arm`, the only arm with code, just breaks or continues, replaces the `if` by a conditional
 * jump. */
static void make_conditional_exit(tidier *t, burin_ref opener, burin_ref arm)
{
    burin_module *m = t->m;
    const burin_ref exit = burin_next_code(m, arm);
    if (burin_op_of(m, exit) != BURIN_OP_JUMP ||
        !(is_loop_label(m, burin_arg(m, exit, 0)) ||
          (t->exits_blocks && burin_arg(m, exit, 0) != burin_end_of(m, opener) &&
           burin_op_of(m, burin_arg(m, exit, 0)) == BURIN_OP_END)))
        return;
    burin_evict_debug_before_jump(m, exit);
    burin_builder builder = burin_builder_before(m, opener), *b = &builder;
    const burin_ref jump =
        burin_build(b, BURIN_OP_JUMP_IF, 0, burin_arg(m, exit, 0), burin_arg(m, opener, 0));
    burin_append_from(m, jump, exit, 1);
    burin_set_flag(m, jump, arm == opener ? 0 : BURIN_NEGATED);
    burin_remove_range(m, opener, burin_end_of(m, opener));
    t->changed = true;
}

/* When only one arm falls through, moves its code to after the `if`. Returns the last instruction
 * moved. */
static burin_ref lift_arm(tidier *t, burin_ref opener, burin_ref end)
{
    burin_module *m = t->m;
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref arm = is_jump_to(m, last_of(m, opener), end) ? opener : otherwise;
    const burin_ref yield = last_of(m, arm);
    if (*jumps_to(m, end) != 1 || !is_jump_to(m, yield, end))
        return end;
    const burin_ref rest = burin_after_params(m, end);
    t->changed |= burin_next(m, arm) != yield || burin_next(m, end) != rest;
    t->c->gains += burin_next(m, end) != rest;
    burin_bind_params(m, end, yield);
    burin_truncate(m, yield, 1);
    move_between(m, arm, yield, rest);
    make_conditional_exit(t, opener, arm == opener ? otherwise : opener);
    return burin_prev(m, rest);
}

/* The debug info just before an `if` goes to the start of both its arms. */
static void push_debug_into(burin_module *m, burin_ref opener)
{
    while (burin_op_of(m, burin_prev(m, opener)) == BURIN_OP_DEBUG && !burin_failed(m)) {
        const burin_ref debug = burin_prev(m, opener);
        burin_insert_before(m, burin_duplicate(m, debug), burin_next(m, burin_peer(m, opener)));
        burin_move_range(m, debug, debug, burin_next(m, opener));
    }
}

/* If the `if` just before this one has the same condition, moves its arms to the start of this
 * one's. */
static void merge_with_previous(tidier *t, burin_ref opener, burin_ref end)
{
    burin_module *m = t->m;
    burin_ref earlier_end = burin_prev_code(m, opener);
    for (unsigned i = 0; i < MAX_MERGED_RESULTS && burin_op_of(m, earlier_end) == BURIN_OP_PARAM;
         i++)
        earlier_end = burin_prev(m, earlier_end);
    const burin_ref earlier =
        burin_op_of(m, earlier_end) == BURIN_OP_END ? burin_peer(m, earlier_end) : 0;
    if (!is_diamond(m, earlier) || !is_diamond(m, opener) ||
        burin_arg(m, earlier, 0) != burin_arg(m, opener, 0) ||
        burin_at(m, earlier)->decorations != burin_at(m, opener)->decorations ||
        (burin_at(m, earlier)->flags | burin_at(m, opener)->flags) & BURIN_INVARIANT)
        return;
    push_debug_into(m, opener);
    for (burin_ref from = earlier, to = opener; to != end;
         from = burin_peer(m, from), to = burin_peer(m, to)) {
        substitute(m, to, earlier_end, last_of(m, from));
        burin_append_from(m, last_of(m, to), last_of(m, from), 1);
        move_between(m, from, last_of(m, from), burin_next(m, to));
    }
    move_between(m, earlier_end, opener, burin_after_params(m, end));
    burin_remove_range(m, earlier, earlier_end);
    t->c->gains += BURIN_SOME_GAIN;
    t->changed = true;
}

static bool is_self_contained_if(const burin_module *m, burin_ref opener)
{
    if (!is_diamond(m, opener))
        return false;
    burin_for_insts(ref, m, burin_next(m, opener), burin_end_of(m, opener))
        if (burin_opens_construct(burin_op_of(m, ref)) || burin_op_of(m, ref) == BURIN_OP_JUMP_IF)
            return false;
    return true;
}

/* Returns the arm of the loop's opening `if` that only the first iteration takes, or 0. */
static burin_ref first_iteration_arm(const burin_module *m, burin_ref loop, burin_ref opener,
                                     burin_ref back_edge)
{
    uint32_t index = 0;
    burin_for_params(param, m, loop) {
        burin_ref first = burin_arg(m, loop, index);
        burin_ref later = burin_edge_value(m, back_edge, index++);
        if (param == burin_arg(m, opener, 0) && burin_op_of(m, first) == BURIN_OP_CONST &&
            burin_op_of(m, later) == BURIN_OP_CONST &&
            burin_const_bits(m, first) != burin_const_bits(m, later))
            return burin_const_bits(m, first) ? opener : burin_peer(m, opener);
    }
    return 0;
}

/* Moves the first iteration's arm before the loop, and the other arm to the end of the loop's
 * body. */
static void peel_first_iteration(tidier *t, burin_ref loop)
{
    burin_module *m = t->m;
    const burin_ref opener = burin_skip_debug(m, burin_after_params(m, loop));
    const burin_ref back_edge = burin_back_edge(m, loop);
    if (!back_edge || burin_op_of(m, burin_prev(m, back_edge)) == BURIN_OP_JUMP_IF ||
        !is_self_contained_if(m, opener))
        return;
    const burin_ref first = first_iteration_arm(m, loop, opener, back_edge);
    if (!first)
        return;
    const burin_ref end = burin_end_of(m, opener);
    const burin_ref arms[] = {first, first == opener ? burin_peer(m, opener) : opener};
    const burin_ref edges[] = {loop, back_edge};
    push_debug_into(m, opener);
    for (unsigned i = 0; i < 2; i++) {
        substitute(m, arms[i], loop, edges[i]);
        burin_append_from(m, edges[i], last_of(m, arms[i]), 1);
        move_between(m, arms[i], last_of(m, arms[i]), edges[i]);
    }
    burin_remove_range(m, opener, end);
    t->changed = true;
}

/* Returns the instruction after which the walk continues. */
static burin_ref tidy(tidier *t, burin_ref ref)
{
    burin_module *m = t->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_opens_construct(op))
        burin_for_parts(part, m, ref)
            *jumps_to(m, part) = 0;
    if (op == BURIN_OP_PARAM)
        burin_at(m, ref)->mark = 0;
    if (op == BURIN_OP_IF || op == BURIN_OP_JUMP_IF)
        drop_negation(t, ref);
    if (burin_is(m, ref, BURIN_IS_JUMP))
        ++*jumps_to(m, burin_arg(m, ref, 0));
    if (op != BURIN_OP_END)
        return ref;

    const burin_ref opener = burin_peer(m, ref);
    burin_for_params(param, m, ref)
        burin_at(m, param)->mark = 0;
    if (burin_op_of(m, opener) == BURIN_OP_LOOP && !burin_has_flag(m, opener, BURIN_INVARIANT))
        peel_first_iteration(t, opener);
    if (burin_op_of(m, opener) != BURIN_OP_IF)
        return ref;
    drop_needless_exits(t, opener, ref);
    merge_with_previous(t, opener, ref);
    return lift_arm(t, opener, ref);
}

bool burin_tidy_ifs(burin_pass_context *c, bool exits_blocks)
{
    burin_module *m = c->m;
    tidier t = {.c = c, .m = m, .exits_blocks = exits_blocks};
    if (!burin_may_contain(m, BURIN_OP_IF) && !burin_may_contain(m, BURIN_OP_JUMP_IF))
        return false;
    burin_for_functions(func, m)
        burin_for_resolved_control(ref, m, func)
            ref = tidy(&t, ref);
    return t.changed;
}
