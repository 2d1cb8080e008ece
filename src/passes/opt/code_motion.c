/* global-code-motion: schedules each value early, out of loops, and then late, into the branch that
 * uses it. Both save work, and both can cost registers, so each has a budget. Only instructions
 * that are safe to speculate and depend on nothing but their operands move. */
#include "analysis/pointers.h"
#include "analysis/uses.h"
#include "ir/ir.h"
#include "passes/opt/placement.h"
#include "passes/passes.h"

typedef struct scheduler {
    burin_module *m;
    const burin_global_code_motion_options *options;
    burin_use_counts uses;
    burin_side_table kept;  /* For a loop: the components that hoisting keeps live through it. */
    burin_side_table homes; /* For a hoisted value: the loop that it has left. */
} scheduler;

static uint32_t components_of(const burin_module *m, burin_ref value)
{
    if (burin_has_flag(m, value, BURIN_GLOBAL))
        return 0;
    const burin_type_info info = burin_value_info(m, value);
    return (info.rows ? info.rows : 1U) * (info.columns ? info.columns : 1U);
}

/* A hoisted operand that has no other use stops being live in the loop. */
static bool fits_in_loop(void *state, burin_ref value, burin_ref loop)
{
    scheduler *s = state;
    burin_module *m = s->m;
    uint32_t kept = burin_side_get(&s->kept, loop) + components_of(m, value);
    burin_for_args(arg, m, value)
        if (burin_side_get(&s->homes, *arg) == loop && burin_use_count(&s->uses, *arg) == 1)
            kept -= components_of(m, *arg);
    if (kept > s->options->hoisted)
        return false;
    burin_side_set(m, &s->kept, loop, kept);
    burin_side_set(m, &s->homes, value, loop);
    return true;
}

/* A value takes along the operands that only it uses, and keeps their other operands live. The
 * table holds one more than the components of those. */
static uint32_t inputs_of(const scheduler *s, const burin_side_table *chosen, burin_ref value)
{
    uint32_t inputs = 0;
    burin_for_args(arg, s->m, value) {
        const bool follows = burin_side_get(chosen, *arg) && burin_use_count(&s->uses, *arg) == 1;
        inputs += follows ? burin_side_get(chosen, *arg) - 1 : components_of(s->m, *arg);
    }
    return inputs;
}

/* A convergent instruction may read its operands in invocations that skip its branch. */
static void choose_what_sinks(const scheduler *s, burin_side_table *chosen, burin_ref func)
{
    burin_module *m = s->m;
    burin_for_body(ref, m, func) {
        if (burin_is(m, ref, BURIN_CONVERGENT)) {
            burin_for_args(arg, m, ref)
                if (burin_side_get(chosen, *arg))
                    burin_side_set(m, chosen, *arg, 0);
        } else if (burin_is_reorderable(m, ref) && burin_can_speculate(m, ref)) {
            const uint32_t inputs = inputs_of(s, chosen, ref);
            if (inputs <= (uint64_t)components_of(m, ref) + s->options->sunk)
                burin_side_set(m, chosen, ref, inputs + 1);
        }
    }
}

bool burin_global_code_motion(burin_pass_context *c,
                              const burin_global_code_motion_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_LOOP) && !burin_may_contain(m, BURIN_OP_IF) &&
        !burin_may_contain(m, BURIN_OP_SWITCH) && !burin_may_contain(m, BURIN_OP_BLOCK))
        return false;
    scheduler s = {.m = m, .options = options, .uses = burin_count_uses(m)};
    const bool has_hoisted = burin_hoist_admitted(m, fits_in_loop, &s);
    burin_side_table chosen = {0};
    burin_for_functions(func, m)
        choose_what_sinks(&s, &chosen, func);
    return burin_sink_chosen(m, &chosen) || has_hoisted;
}
