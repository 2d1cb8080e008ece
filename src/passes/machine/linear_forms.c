/* Linear forms of integers. Sums, differences and constant multiples distribute exactly in modular
 * arithmetic, so no form depends on whether anything wraps. */
#include "passes/machine/linear_forms.h"

#include "analysis/ranges.h"
#include "ir/arith/integer.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

/* Bounds the recursion. Deeper values are terms. */
enum { MAX_DEPTH = 24 };

static burin_linear_form form_of(burin_linear_forms *known, burin_ref value, unsigned depth);

/* Adds `factor` times `b` to `sum`. Returns false if that takes too many terms. */
static bool add_multiple(burin_linear_form *sum, const burin_linear_form *b, uint64_t factor,
                         unsigned width)
{
    const burin_linear_form a = *sum;
    *sum = (burin_linear_form){.constant =
                                   burin_truncate_bits(a.constant + factor * b->constant, width)};
    for (uint32_t i = 0, k = 0; i < a.count || k < b->count;) {
        const bool takes_a = i < a.count && (k == b->count || a.values[i] <= b->values[k]);
        const bool takes_b = k < b->count && (i == a.count || b->values[k] <= a.values[i]);
        const burin_ref value = takes_a ? a.values[i] : b->values[k];
        uint64_t coefficient = takes_a ? a.coefficients[i++] : 0;
        coefficient += takes_b ? factor * b->coefficients[k++] : 0;
        if (!burin_truncate_bits(coefficient, width))
            continue;
        if (sum->count == BURIN_MAX_LINEAR_TERMS)
            return false;
        sum->values[sum->count] = value;
        sum->coefficients[sum->count++] = burin_truncate_bits(coefficient, width);
    }
    return true;
}

static bool is_constant(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_CONST;
}

/* Gives the factor by which each of two operands counts. Returns false if `value` is not linear in
 * them. */
static bool find_factors(const burin_module *m, burin_ref value, uint64_t factors[2])
{
    const burin_op op = burin_op_of(m, value);
    const unsigned width = burin_value_info(m, value).bits;
    const burin_ref *args = burin_args(m, value);
    factors[0] = op == BURIN_OP_INEG ? UINT64_MAX : 1;
    factors[1] = 0;
    switch (op) {
    case BURIN_OP_INEG:
        return true;
    case BURIN_OP_BITCAST:
        return burin_is_integer(burin_value_info(m, args[0])) &&
               burin_is_scalar(burin_value_info(m, args[0]));
    case BURIN_OP_IADD:
    case BURIN_OP_ISUB:
        factors[1] = op == BURIN_OP_IADD ? 1 : UINT64_MAX;
        return true;
    case BURIN_OP_IOR:
        factors[1] = 1;
        return !(burin_bounds_of(m, args[0], 0).may_set & burin_bounds_of(m, args[1], 0).may_set);
    case BURIN_OP_IMUL:
    case BURIN_OP_AMUL: {
        const bool side = !is_constant(m, args[0]);
        factors[side] = 0;
        factors[!side] = burin_const_bits(m, args[side]);
        return is_constant(m, args[side]);
    }
    case BURIN_OP_SHL:
    case BURIN_OP_SHL_WRAP:
        factors[0] = UINT64_C(1) << burin_const_bits(m, args[1]) % width;
        return is_constant(m, args[1]) && burin_const_bits(m, args[1]) < width;
    default:
        return false;
    }
}

static burin_linear_form form_of(burin_linear_forms *known, burin_ref value, unsigned depth)
{
    const burin_module *m = known->m;
    const burin_type_info info = burin_value_info(m, value);
    const burin_linear_form itself = {.coefficients = {1}, .values = {value}, .count = 1};
    const uint32_t number = burin_side_get(&known->numbers, value);
    uint64_t factors[2];
    if (number)
        return known->forms.items[number - 1];
    if (is_constant(m, value))
        return (burin_linear_form){.constant = burin_const_bits(m, value)};
    if (depth == MAX_DEPTH || !burin_is_scalar(info) || !burin_is_integer(info) ||
        !find_factors(m, value, factors))
        return itself;
    burin_linear_form sum = {0};
    bool fits = true;
    for (uint32_t i = 0; i < 2 && fits; i++) {
        if (!factors[i])
            continue;
        const burin_linear_form operand = form_of(known, burin_arg(m, value, i), depth + 1);
        fits = add_multiple(&sum, &operand, factors[i], info.bits);
    }
    if (burin_push(m->scratch, known->forms, fits ? sum : itself))
        burin_side_set(m, &known->numbers, value, known->forms.count);
    return fits ? sum : itself;
}

burin_linear_form burin_linear_form_of(burin_linear_forms *known, burin_ref value)
{
    return form_of(known, value, 0);
}

bool burin_same_terms(const burin_linear_form *a, const burin_linear_form *b)
{
    bool are_same = a->count == b->count;
    for (uint32_t i = 0; are_same && i < a->count; i++)
        are_same = a->values[i] == b->values[i] && a->coefficients[i] == b->coefficients[i];
    return are_same;
}

uint32_t burin_alignment_of_terms(const burin_module *m, const burin_linear_form *form,
                                  uint32_t limit)
{
    uint64_t may_set = limit;
    for (uint32_t i = 0; i < form->count; i++) {
        if (form->coefficients[i] % limit == 0)
            continue;
        const uint64_t bits = burin_is_scalar(burin_value_info(m, form->values[i]))
                                  ? burin_bounds_of(m, form->values[i], 0).may_set
                                  : 1;
        may_set |= form->coefficients[i] * (bits & (0 - bits));
    }
    return (uint32_t)(may_set & (0 - may_set));
}

uint32_t burin_varying_source(const burin_module *m, burin_ref access)
{
    const burin_op op = burin_op_of(m, access);
    const uint32_t offset = burin_offset_source(op);
    return burin_intrinsic_mode(op) == BURIN_MODE_GLOBAL &&
                   is_constant(m, burin_arg(m, access, offset))
               ? 0
               : offset;
}
