#include "passes/lower/numeric/numeric.h"

#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/simplify/constant_fold.h"

unsigned burin_widths_in(const burin_module *m)
{
    unsigned widths = 0;
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_INT || burin_op_of(m, ref) == BURIN_OP_TYPE_FLOAT)
            widths |= burin_width_of(m, ref);
    return widths;
}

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

const char *burin_width_name(unsigned widths)
{
    return widths & BURIN_INT8    ? "8-bit integers"
           : widths & BURIN_INT16 ? "16-bit integers"
           : widths & BURIN_HALF  ? "16-bit floats"
           : widths & BURIN_INT64 ? "64-bit integers"
                                  : "doubles";
}

bool burin_rewrite_all(burin_pass_context *c, burin_rewrite_rule *rule, void *state)
{
    burin_module *m = c->m;
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            burin_resolve_args(m, ref);
            const burin_ref anchor = burin_prev(m, ref);
            const burin_ref value = rule(c, ref, state);
            if (!value)
                continue;
            if (value != ref)
                burin_replace(m, ref, value);
            changed = true;
            ref = anchor;
        }
    return changed;
}

burin_ref burin_unsigned_type(burin_module *m, unsigned bits, unsigned lanes)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_UINT, bits), lanes);
}

static burin_ref folded(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_ref constant = burin_failed(m) ? 0 : burin_fold_constant(c, ref);
    if (constant)
        burin_remove(m, ref);
    return constant ? constant : ref;
}

burin_ref burin_cast_to(burin_pass_context *c, burin_ref before, burin_ref value, burin_ref type)
{
    burin_module *m = c->m;
    while (burin_type_of(m, value) != type && burin_op_of(m, value) == BURIN_OP_BITCAST &&
           burin_width_of(m, burin_type_of(m, burin_arg(m, value, 0))))
        value = burin_arg(m, value, 0);
    if (burin_type_of(m, value) == type)
        return value;
    const burin_ref cast = burin_emit(m, before, BURIN_OP_BITCAST, type, value, 0);
    return burin_is(m, value, BURIN_IS_CONSTANT) ? folded(c, cast) : cast;
}

burin_ref burin_member_of(burin_module *m, burin_ref before, burin_ref composite, uint32_t index)
{
    const burin_ref type = burin_type_of(m, composite);
    if (burin_is_scalar(burin_info(m, type)))
        return composite;
    if (burin_op_of(m, composite) == BURIN_OP_CONSTRUCT &&
        burin_arg_count(m, composite) == burin_member_count(m, type))
        return burin_arg(m, composite, index);
    const burin_ref constant = burin_const_member(m, composite, index);
    return constant ? constant
                    : burin_emit(m, before, BURIN_OP_EXTRACT, burin_member_type(m, type, index),
                                 composite, burin_literal(m, index));
}

burin_ref burin_composite_of(burin_module *m, burin_ref before, burin_ref type,
                             const burin_ref *members, uint32_t count)
{
    if (burin_is_scalar(burin_info(m, type)))
        return members[0];
    const burin_ref composite = burin_emit(m, before, BURIN_OP_CONSTRUCT, type, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, composite, members[i]);
    return composite;
}

burin_ref burin_choice_of(burin_module *m, burin_ref before, burin_ref condition, burin_ref then,
                          burin_ref otherwise)
{
    const burin_ref choice =
        burin_emit(m, before, BURIN_OP_SELECT, burin_type_of(m, then), condition, then);
    burin_append(m, choice, otherwise);
    return choice;
}

burin_ref burin_repeated_const(burin_module *m, burin_ref type, uint64_t bits)
{
    const burin_type_info info = burin_info(m, type);
    if (!burin_is_vector(info))
        return burin_const(m, type, bits);
    const burin_ref lane = burin_const(m, burin_arg(m, type, 0), bits);
    return burin_const_composite(m, type, (const burin_ref[]){lane, lane, lane, lane}, info.rows);
}

burin_ref burin_resize_integer(burin_pass_context *c, burin_ref before, burin_ref value,
                               unsigned bits, bool is_signed)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_value_info(m, value);
    const burin_ref type = burin_unsigned_type(m, bits, info.rows);
    if (info.bits == bits)
        return burin_cast_to(c, before, value, type);
    return folded(c,
                  burin_emit(m, before, is_signed ? BURIN_OP_S2S : BURIN_OP_U2U, type, value, 0));
}

burin_ref burin_float_type_like(burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const burin_ref column =
        burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_FLOAT, 32), info.rows);
    if (!info.columns)
        return column;
    const burin_ref matrix = burin_duplicate(m, type);
    burin_set_arg(m, matrix, 0, column);
    return burin_finish_type(m, matrix);
}

bool burin_rounds_as_usual(burin_pass_context *c, unsigned width)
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
