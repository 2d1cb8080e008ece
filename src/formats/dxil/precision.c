/* Which float operations the driver may loosen. DXIL has one switch for each: a `fast` instruction
 * may be reassociated, fused and assumed never to meet a NaN or an infinity, and a precise one none
 * of those. So an operation is precise as soon as one of the freedoms is in doubt. */
#include "analysis/nan_tests.h"
#include "formats/dxil/code.h"

enum { DENORMAL_MODE_MODEL = 2 };

/* A shader that names an infinity, as a mask before a softmax does, expects to meet it. */
static bool has_special_constant(const burin_module *m)
{
    for (burin_ref ref = 0; ref < m->count; ref++) {
        if (burin_op_of(m, ref) != BURIN_OP_CONST ||
            burin_value_info(m, ref).kind != BURIN_CLASS_FLOAT)
            continue;
        if (burin_dxil_is_special(burin_const_bits(m, ref), burin_value_info(m, ref).bits))
            return true;
    }
    return false;
}

/* Returns the attributes that an execution mode asks for, if any. */
static burin_llvm_attributes apply_mode(burin_dxil_writer *w, burin_ref declaration)
{
    const burin_module *m = w->m;
    switch (burin_literal_arg(m, declaration, 1)) {
    case BURIN_EXECUTION_MODE_DENORM_PRESERVE:
        return burin_literal_arg(m, declaration, 2) == 32 ? BURIN_LLVM_KEEP_DENORMALS
                                                          : BURIN_LLVM_NO_ATTRIBUTES;
    case BURIN_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO:
        if (burin_literal_arg(m, declaration, 2) != 32)
            burin_dxil_refuse(w, "Direct3D always keeps the denormals of halves and doubles");
        return BURIN_LLVM_FLUSH_DENORMALS;
    case BURIN_EXECUTION_MODE_ROUNDING_MODE_RTZ:
        burin_dxil_refuse(w, "Direct3D has no arithmetic that rounds toward zero");
        return BURIN_LLVM_NO_ATTRIBUTES;
    default:
        return BURIN_LLVM_NO_ATTRIBUTES;
    }
}

burin_llvm_attributes burin_dxil_begin_precision(burin_dxil_writer *w)
{
    const burin_module *m = w->m;
    w->is_all_precise = w->request->exact_floats || m->float_modes.preserve_specials ||
                        m->float_modes.has_defaults || has_special_constant(m) ||
                        burin_tests_for_nan(m);
    burin_llvm_attributes attributes = BURIN_LLVM_NO_ATTRIBUTES;
    burin_for_declared(mode, m, BURIN_OP_EXECUTION_MODE) {
        const burin_llvm_attributes asked =
            burin_arg(m, mode, 0) == burin_entry_function(m, w->request->entry)
                ? apply_mode(w, mode)
                : BURIN_LLVM_NO_ATTRIBUTES;
        attributes = asked ? asked : attributes;
    }
    if (attributes)
        burin_dxil_require_model(w, DENORMAL_MODE_MODEL);
    return attributes;
}

bool burin_dxil_is_precise(const burin_dxil_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    if (burin_has_flag(m, inst, BURIN_EXACT | BURIN_INVARIANT))
        return burin_is(m, inst, BURIN_HAS_TYPE);
    const burin_op op = burin_op_of(m, inst);
    if (!burin_op_table[op].signature &&
        burin_category_of(op) != BURIN_CATEGORY_SUBGROUP_ARITHMETIC)
        return false;
    return w->is_all_precise || (burin_at(m, inst)->decorations &&
                                 burin_is_decorated(m, inst, BURIN_DECORATION_FP_FAST_MATH_MODE));
}
