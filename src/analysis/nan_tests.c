#include "analysis/nan_tests.h"

#include "ir/ir.h"

/* Before variables are promoted, `x != x` has two loads. */
static bool has_equal_operands(const burin_module *m, burin_ref ref)
{
    const burin_ref a = burin_resolve(m, burin_arg(m, ref, 0));
    const burin_ref b = burin_resolve(m, burin_arg(m, ref, 1));
    return a == b || (burin_op_of(m, a) == BURIN_OP_LOAD && burin_op_of(m, b) == BURIN_OP_LOAD &&
                      burin_arg(m, a, 0) == burin_arg(m, b, 0));
}

/* `x != x` finds a NaN, and `x - x != 0` an infinity too. */
static bool is_nan_test(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_FEQ && op != BURIN_OP_FUNE)
        return false;
    const burin_ref first = burin_resolve(m, burin_arg(m, ref, 0));
    return has_equal_operands(m, ref) ||
           (burin_op_of(m, first) == BURIN_OP_FSUB && has_equal_operands(m, first));
}

bool burin_tests_for_nan(const burin_module *m)
{
    if (burin_may_contain(m, BURIN_OP_IS_NAN) || burin_may_contain(m, BURIN_OP_IS_INF))
        return true;
    if (burin_may_contain(m, BURIN_OP_FEQ) || burin_may_contain(m, BURIN_OP_FUNE))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                if (is_nan_test(m, ref))
                    return true;
    return false;
}
