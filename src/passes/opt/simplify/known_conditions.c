/* Condition propagation: inside an arm, and after a conditional exit, the condition is a constant.
 * Only conditions are replaced. Using what one implies of other values, such as `x == y`, could
 * trade a uniform value for a divergent one, or one float zero for the other. */
#include "passes/opt/simplify/simplify.h"

enum { MAX_SEARCHED = 16 };

void burin_learn_condition(burin_walk *w, burin_ref condition, bool holds)
{
    if (w->sub_passes & BURIN_KNOWN_CONDITIONS && burin_op_of(w->m, condition) != BURIN_OP_CONST)
        burin_push(w->m->scratch, w->conditions, (burin_condition){condition, holds});
}

/* True if one integer comparison holds just when the other does not. */
static bool are_opposite(const burin_module *m, burin_ref a, burin_ref b)
{
    static const burin_op pairs[][2] = {{BURIN_OP_IEQ, BURIN_OP_INE},
                                        {BURIN_OP_ULT, BURIN_OP_UGE},
                                        {BURIN_OP_ULE, BURIN_OP_UGT},
                                        {BURIN_OP_SLT, BURIN_OP_SGE},
                                        {BURIN_OP_SLE, BURIN_OP_SGT}};
    if (burin_arg_count(m, a) != 2 || burin_arg_count(m, b) != 2 ||
        burin_arg(m, a, 0) != burin_arg(m, b, 0) || burin_arg(m, a, 1) != burin_arg(m, b, 1) ||
        (burin_at(m, a)->flags | burin_at(m, b)->flags) & BURIN_RELAXED)
        return false;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        for (unsigned side = 0; side < 2; side++)
            if (burin_op_of(m, a) == pairs[i][side] && burin_op_of(m, b) == pairs[i][!side])
                return true;
    return false;
}

void burin_use_known_condition(burin_walk *w, burin_ref ref, uint32_t operand)
{
    const burin_ref condition = burin_arg(w->m, ref, operand);
    for (uint32_t i = w->conditions.count; i > 0 && w->conditions.count - i < MAX_SEARCHED; i--) {
        const burin_condition known = w->conditions.items[i - 1];
        if (known.value == condition || (w->sub_passes & BURIN_OPPOSITE_CONDITIONS &&
                                         are_opposite(w->m, known.value, condition))) {
            burin_set_arg(w->m, ref, operand,
                          burin_const_bool(w->m, known.holds == (known.value == condition)));
            w->changed = true;
            return;
        }
    }
}
