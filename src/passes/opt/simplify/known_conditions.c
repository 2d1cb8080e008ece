/* Condition propagation: inside an arm, and after a conditional exit, the condition is a constant.
 * Only the condition itself is replaced. Using what it implies, such as `x == y`, could trade a
 * uniform value for a divergent one, or one float zero for the other. */
#include "passes/opt/simplify/simplify.h"

enum { MAX_SEARCHED = 16 };

void burin_learn_condition(burin_walk *w, burin_ref condition, bool holds)
{
    if (w->sub_passes & BURIN_KNOWN_CONDITIONS && burin_op_of(w->m, condition) != BURIN_OP_CONST)
        burin_push(w->m->scratch, w->conditions, (burin_condition){condition, holds});
}

void burin_use_known_condition(burin_walk *w, burin_ref ref, uint32_t operand)
{
    const burin_ref condition = burin_arg(w->m, ref, operand);
    for (uint32_t i = w->conditions.count; i > 0 && w->conditions.count - i < MAX_SEARCHED; i--) {
        if (w->conditions.items[i - 1].value == condition) {
            burin_set_arg(w->m, ref, operand,
                          burin_const_bool(w->m, w->conditions.items[i - 1].holds));
            w->changed = true;
            return;
        }
    }
}
