/* SPIR-V gives the upper half of a product only as a member of a struct. */
#include "ir/ir.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/algebra/rules.h"

/* Structs are nominal, so each is made once: by width and number of lanes. */
typedef burin_ref pair_types[4][BURIN_MAX_COMPONENTS];

static burin_ref pair_of(burin_module *m, burin_ref member, burin_ref *made)
{
    if (*made)
        return *made;
    const burin_ref type = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, type, member);
    burin_append(m, type, member);
    return *made = burin_finish_type(m, type);
}

static burin_ref cast(burin_module *m, burin_ref before, burin_ref value, burin_ref type)
{
    if (burin_type_of(m, value) == type)
        return value;
    return burin_emit(m, before, BURIN_OP_BITCAST, type, value, 0);
}

static burin_ref expand(burin_module *m, burin_ref ref, pair_types pairs)
{
    const burin_inst old = *burin_at(m, ref);
    const burin_type_info info = burin_info(m, old.type);
    const burin_ref type =
        burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_UINT, info.bits), info.rows);
    const burin_ref pair = pair_of(m, type, &pairs[burin_width_index(info.bits)][info.rows - 1]);
    const burin_op op =
        old.op == BURIN_OP_UMUL_HIGH ? BURIN_OP_UMUL_EXTENDED : BURIN_OP_SMUL_EXTENDED;
    const burin_ref a = cast(m, ref, old.args[0], type);
    const burin_ref b = cast(m, ref, old.args[1], type);
    const burin_ref halves = burin_emit(m, ref, op, pair, a, b);
    const burin_ref high = burin_emit(m, ref, BURIN_OP_EXTRACT, type, halves, burin_literal(m, 1));
    return cast(m, ref, high, old.type);
}

bool burin_expand_high_products(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_UMUL_HIGH) && !burin_may_contain(m, BURIN_OP_SMUL_HIGH))
        return false;
    pair_types pairs = {{0}};
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            burin_resolve_args(m, ref);
            if ((op != BURIN_OP_UMUL_HIGH && op != BURIN_OP_SMUL_HIGH) ||
                !burin_is_integer(burin_value_info(m, ref)))
                continue;
            burin_replace(m, ref, expand(m, ref, pairs));
            changed = true;
        }
    return changed;
}
