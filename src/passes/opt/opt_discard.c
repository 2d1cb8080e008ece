/* Discard merging and hoisting. SPIR-V's conditional discard is an `if` that holds only the
 * discard. Nested ones merge into one that tests both conditions. Each then moves as early in its
 * basic block as it can, so that discarded invocations skip the work in between. It crosses only
 * code whose effects a discard would cancel anyway. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/passes.h"

/* Keeps a long run of discards from taking quadratic time. */
enum { MAX_STEPS = 256 };

typedef struct discard {
    burin_op op; /* BURIN_OP_NONE if the `if` is anything else. */
    bool when;   /* The value of the condition that discards. */
} discard;

static bool only_yields(const burin_module *m, burin_ref ref, burin_ref end)
{
    return burin_op_of(m, ref) == BURIN_OP_JUMP && burin_arg(m, ref, 0) == end &&
           burin_arg_count(m, ref) == 1;
}

/* Returns the marker of the only arm that is not empty, or 0. */
static burin_ref busy_arm(const burin_module *m, burin_ref opener)
{
    if (burin_op_of(m, opener) != BURIN_OP_IF)
        return 0;
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref end = burin_peer(m, otherwise);
    if (only_yields(m, burin_next_code(m, otherwise), end))
        return opener;
    return only_yields(m, burin_next_code(m, opener), end) ? otherwise : 0;
}

static discard discard_at(const burin_module *m, burin_ref opener)
{
    const burin_ref arm = busy_arm(m, opener);
    const burin_ref first = arm ? burin_next_code(m, arm) : 0;
    const burin_op op = burin_op_of(m, first);
    bool is_alone = op == BURIN_OP_KILL || op == BURIN_OP_TERMINATE_INVOCATION ||
                    (op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION &&
                     only_yields(m, burin_next_code(m, first), burin_end_of(m, opener)));
    return (discard){is_alone ? op : BURIN_OP_NONE, arm == opener};
}

/* The inner `if` takes the outer's place. */
static bool merge_nested(burin_module *m, burin_ref outer)
{
    const burin_ref arm = busy_arm(m, outer);
    const burin_ref end = arm ? burin_end_of(m, outer) : 0;
    burin_ref inner = arm ? burin_next_code(m, arm) : 0;
    while (inner && burin_can_speculate(m, inner))
        inner = burin_next_code(m, inner);
    const discard found = discard_at(m, inner);
    if (!found.op || !only_yields(m, burin_next_code(m, burin_end_of(m, inner)), end))
        return false;
    burin_evict_debug(m, outer, end, outer);
    burin_move_range(m, burin_next(m, arm), burin_end_of(m, inner), outer);
    burin_builder builder = burin_builder_before(m, inner), *b = &builder;
    const burin_ref condition = burin_arg(m, outer, 0);
    const burin_ref first = (arm == outer) == found.when ? condition : burin_not(b, condition);
    burin_set_arg(
        m, inner, 0,
        burin_alu(b, found.when ? BURIN_OP_AND : BURIN_OP_OR, first, burin_arg(m, inner, 0)));
    burin_remove_range(m, outer, end);
    return true;
}

/* True if `ref` may move below the discard. A demoted invocation still feeds its neighbors'
 * derivatives, but a terminated one does not. */
static bool can_follow(const burin_module *m, burin_ref ref, burin_op discard_op)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_DEBUG)
        return burin_is_binding(m, ref);
    if (op == BURIN_OP_LOAD)
        return burin_loads_fixed_state(m, ref);
    if (op == BURIN_OP_STORE)
        return burin_mode_of(m, burin_arg(m, ref, 0)) == BURIN_MODE_OUTPUT &&
               !burin_is_volatile(m, ref);
    if (burin_is(m, ref, BURIN_READS_FIXED_STATE) && burin_reads_changing_state(m, ref))
        return false;
    bool is_derivative =
        burin_is(m, ref, BURIN_IS_TEXTURE) || burin_category_of(op) == BURIN_CATEGORY_DERIVATIVE;
    return burin_is(m, ref, BURIN_REORDERABLE) ||
           (is_derivative && discard_op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION);
}

static void need_operands(const burin_module *m, burin_side_table *needed, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_has_flag(m, *arg, BURIN_GLOBAL))
            burin_side_set(m, needed, *arg, true);
}

/* Hoists a discard by moving the code that its condition does not need to after the `if`. */
static bool hoist(burin_module *m, burin_side_table *needed, burin_ref opener)
{
    const burin_op op = discard_at(m, opener).op;
    if (!op)
        return false;
    const burin_ref end = burin_end_of(m, opener);
    bool changed = false;
    need_operands(m, needed, opener);
    burin_ref ref = burin_prev(m, opener);
    for (unsigned steps = 0; steps < MAX_STEPS && can_follow(m, ref, op);) {
        steps += burin_op_of(m, ref) != BURIN_OP_DEBUG;
        const burin_ref earlier = burin_prev(m, ref);
        const bool is_needed = burin_side_get(needed, ref);
        if (is_needed)
            need_operands(m, needed, ref);
        else
            burin_move_range(m, ref, ref, burin_next(m, end));
        changed |= !is_needed;
        ref = earlier;
    }
    return changed;
}

bool burin_opt_discard(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_KILL) &&
        !burin_may_contain(m, BURIN_OP_TERMINATE_INVOCATION) &&
        !burin_may_contain(m, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION))
        return false;
    bool changed = false;
    burin_side_table needed = {0}; /* The values that some discard's condition depends on. */
    burin_for_functions(func, m) {
        burin_for_body(ref, m, func)
            changed |= burin_op_of(m, ref) == BURIN_OP_END && merge_nested(m, burin_peer(m, ref));
        burin_for_body(ref, m, func) {
            if (burin_op_of(m, ref) != BURIN_OP_END)
                continue;
            burin_ref rest = burin_next(m, ref);
            changed |= hoist(m, &needed, burin_peer(m, ref));
            ref = rest ? burin_prev(m, rest) : ref;
        }
    }
    return changed;
}
