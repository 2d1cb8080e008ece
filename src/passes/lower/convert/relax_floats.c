/* Marks 32-bit float values as RelaxedPrecision. The user asks for the loss of precision. */
#include "ir/ir.h"
#include "passes/passes.h"

static bool is_float32(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_FLOAT && info.bits == 32;
}

static bool can_relax(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (!burin_is_value(m, inst))
        return false;
    /* A comparison's precision is that of its operands. Tests for NaN have only one. */
    if (burin_category_of(op) == BURIN_CATEGORY_COMPARISON)
        return burin_arg_count(m, inst) == 2 && is_float32(m, burin_arg(m, inst, 0));
    if (!is_float32(m, inst) || op == BURIN_OP_QUANTIZE_TO_F16)
        return false;
    /* Unpacking is left alone, since it says exactly which bits it reads. */
    if (burin_is_arithmetic(op))
        return op == BURIN_OP_S2F || op == BURIN_OP_U2F ||
               burin_value_info(m, burin_arg(m, inst, 0)).kind == BURIN_CLASS_FLOAT;
    return op == BURIN_OP_LOAD || op == BURIN_OP_PARAM || burin_op_is(op, BURIN_MOVES_DATA) ||
           burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS;
}

bool burin_relax_floats(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m) {
        const burin_ref body = burin_body(m, func);
        burin_for_insts(inst, m, burin_after_params(m, body), burin_end_of(m, body)) {
            if (burin_has_flag(m, inst, BURIN_RELAXED) || !can_relax(m, inst))
                continue;
            burin_set_flag(m, inst, BURIN_RELAXED);
            changed = true;
        }
    }
    return changed;
}
