/* The census of a module's code. */
#include "analysis/census.h"

#include "ir/ir.h"

static void count(const burin_module *m, burin_ref ref, burin_census *found)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_op_table[op].signature)
        found->has_integers |= burin_is_integer(burin_value_info(m, ref)) ||
                               burin_is_integer(burin_value_info(m, burin_arg(m, ref, 0)));
    if (!burin_is(m, ref, BURIN_IS_CONTROL | BURIN_MOVES_DATA) || op == BURIN_OP_EXTRACT ||
        op == BURIN_OP_CONSTRUCT)
        return;
    found->has_branches |= op == BURIN_OP_IF || op == BURIN_OP_JUMP_IF || op == BURIN_OP_SWITCH;
    found->has_loops |= op == BURIN_OP_LOOP;
    found->has_wide_params |= op == BURIN_OP_PARAM && !burin_is_scalar(burin_value_info(m, ref));
    found->moves_aggregates |=
        burin_is(m, ref, BURIN_HAS_TYPE) && burin_is_aggregate(m, burin_type_of(m, ref));
}

burin_census burin_take_census(const burin_module *m)
{
    burin_census found = {0};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            count(m, ref, &found);
    return found;
}
