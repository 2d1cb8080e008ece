/* Helpers of numeric type legalization. */
#include "passes/lower/numeric/numeric.h"

#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/simplify/constant_fold.h"

static unsigned width_of_value(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) ? burin_width_of(m, burin_type_of(m, ref)) : 0;
}

unsigned burin_widths_at(const burin_module *m, burin_ref ref)
{
    unsigned widths = width_of_value(m, ref);
    burin_for_args(arg, m, ref)
        widths |= width_of_value(m, *arg);
    return widths;
}

bool burin_is_reciprocal(burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_FDIV &&
           burin_arg(m, ref, 0) == burin_const_float(m, burin_type_of(m, ref), 1);
}

const char *burin_width_name(unsigned widths)
{
    return widths & BURIN_INT8    ? "8-bit integers"
           : widths & BURIN_INT16 ? "16-bit integers"
           : widths & BURIN_HALF  ? "16-bit floats"
           : widths & BURIN_INT64 ? "64-bit integers"
                                  : "doubles";
}

static burin_ref try_fold(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_ref constant = burin_failed(m) ? 0 : burin_fold_constant(c, ref);
    if (constant)
        burin_remove(m, ref);
    return constant ? constant : ref;
}

burin_ref burin_cast_and_fold(burin_pass_context *c, burin_builder *b, burin_ref type,
                              burin_ref value)
{
    burin_module *m = c->m;
    while (burin_type_of(m, value) != type && burin_op_of(m, value) == BURIN_OP_BITCAST &&
           burin_width_of(m, burin_type_of(m, burin_arg(m, value, 0))))
        value = burin_arg(m, value, 0);
    if (burin_type_of(m, value) == type)
        return value;
    const burin_ref cast = burin_bitcast(b, type, value);
    return burin_is(m, value, BURIN_IS_CONSTANT) ? try_fold(c, cast) : cast;
}

burin_ref burin_resize_integer(burin_pass_context *c, burin_builder *b, burin_ref value,
                               unsigned bits, bool is_signed)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_value_info(m, value);
    const burin_ref type = burin_uint_type(m, bits, info.rows);
    if (info.bits == bits)
        return burin_cast_and_fold(c, b, type, value);
    return try_fold(c, burin_build(b, is_signed ? BURIN_OP_S2S : BURIN_OP_U2U, type, value));
}

burin_ref burin_float_type_like(burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const burin_ref column = burin_float_type(m, 32, info.rows);
    if (!info.columns)
        return column;
    const burin_ref matrix = burin_duplicate(m, type);
    burin_set_arg(m, matrix, 0, column);
    return burin_finish_type(m, matrix);
}

bool burin_require_default_rounding(burin_pass_context *c, unsigned width)
{
    burin_module *m = c->m;
    if (!((m->float_modes.round_to_zero | m->float_modes.flush_denormals) & width))
        return true;
    if (c->has_target)
        return burin_fail_unsupported(
            m, "cannot lower %s that must round toward zero or flush denormals",
            burin_width_name(width));
    return burin_pass_needs(c, "floats that round to nearest and may keep denormals");
}

bool burin_expand_internal_at(burin_pass_context *c, unsigned widths)
{
    burin_module *m = c->m;
    if (!burin_may_have_internal_arithmetic(m))
        return false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_is_internal_arithmetic(burin_op_of(m, ref)) &&
                burin_widths_at(m, ref) & widths) {
                burin_expand_internal_arithmetic(c);
                return true;
            }
    return false;
}
