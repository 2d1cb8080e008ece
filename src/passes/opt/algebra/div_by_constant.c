/* Strength reduction of integer division: divides by a constant by multiplying with a scaled
 * reciprocal, after Granlund and Montgomery, "Division by invariant integers using multiplication".
 * All the components of a vector take the same steps, so a shorter form is used only if it suits
 * every component. A divisor of zero is left alone. */
#include "ir/arith/integer.h"
#include "ir/ir.h"
#include "ir/pass_options.h"
#include "ir/rewrite.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/algebra/view.h"
#include "passes/passes.h"

typedef uint64_t per_component[BURIN_MAX_COMPONENTS];

typedef struct division {
    burin_builder *b;
    burin_ref ref, dividend;
    unsigned width, count;
    bool is_signed;
    per_component divisor, size,
        sign; /* The divisor is `size`, its magnitude, times `sign`, 1 or -1. */
} division;

typedef struct reciprocal {
    bool is_short; /* The multiplier fits the width, so the dividend need not be added back. */
    per_component multiplier, shift;
} reciprocal;

static unsigned floor_log2(uint64_t a)
{
    return 63U - (unsigned)burin_leading_zeros(a);
}

static unsigned ceil_log2(uint64_t a)
{
    return a == 1 ? 0 : floor_log2(a - 1) + 1;
}

static bool is_power_of_two(uint64_t a)
{
    return !(a & (a - 1));
}

/* Returns the low bits of floor(2^power / divisor) + 1. `excess` is set to its distance above the
 * true quotient, times the divisor. */
static uint64_t scaled_reciprocal(unsigned power, uint64_t divisor, uint64_t *excess)
{
    uint64_t quotient = 1 / divisor;
    uint64_t remainder = 1 % divisor;
    for (unsigned i = 0; i < power; i++) {
        const bool carries = remainder >= divisor - remainder;
        remainder = 2 * remainder - (carries ? divisor : 0);
        quotient = 2 * quotient + carries;
    }
    *excess = divisor - remainder;
    return quotient + 1;
}

static reciprocal find_reciprocal(const division *d)
{
    reciprocal r = {.is_short = true};
    uint64_t excess = 0;
    for (unsigned i = 0; i < d->count && r.is_short; i++) {
        const unsigned log = floor_log2(d->size[i]);
        r.is_short = !is_power_of_two(d->size[i]);
        r.shift[i] = r.is_short ? log - d->is_signed : 0;
        r.multiplier[i] = scaled_reciprocal(d->width + (unsigned)r.shift[i], d->size[i], &excess);
        r.is_short &= excess <= UINT64_C(1) << log;
    }
    for (unsigned i = 0; i < d->count && !r.is_short; i++) {
        const unsigned log = ceil_log2(d->size[i]);
        r.shift[i] = log ? log - 1 : 0;
        const unsigned power = d->width + (d->is_signed ? (unsigned)r.shift[i] : log);
        r.multiplier[i] = scaled_reciprocal(power, d->size[i], &excess);
    }
    return r;
}

static bool are_all(const division *d, const per_component values, uint64_t wanted)
{
    for (unsigned i = 0; i < d->count; i++)
        if (values[i] != wanted)
            return false;
    return true;
}

/* Every step has the result's type, whatever the signedness of its operands. */
static burin_ref build(const division *d, burin_op op, burin_ref x, burin_ref y)
{
    return burin_build(d->b, op, burin_type_of(d->b->m, d->ref), x, y);
}

static burin_ref constant(const division *d, const per_component values)
{
    burin_module *m = d->b->m;
    const burin_ref type = burin_type_of(m, d->ref);
    if (d->count == 1)
        return burin_const(m, type, values[0]);
    burin_ref members[BURIN_MAX_COMPONENTS];
    for (unsigned i = 0; i < d->count; i++)
        members[i] = burin_const(m, burin_arg(m, type, 0), values[i]);
    return burin_const_composite(m, type, members, d->count);
}

static burin_ref shift_down(const division *d, burin_ref value, const per_component counts)
{
    if (are_all(d, counts, 0))
        return value;
    return build(d, d->is_signed ? BURIN_OP_SSHR : BURIN_OP_USHR, value, constant(d, counts));
}

/* All ones where the value is negative. */
static burin_ref sign_mask(const division *d, burin_ref value)
{
    const uint64_t top = d->width - 1;
    return shift_down(d, value, (per_component){top, top, top, top});
}

static burin_ref times_sign(const division *d, burin_ref value)
{
    if (are_all(d, d->sign, 1))
        return value;
    if (are_all(d, d->sign, UINT64_MAX))
        return build(d, BURIN_OP_INEG, value, 0);
    return build(d, BURIN_OP_IMUL, value, constant(d, d->sign));
}

/* Returns the quotient if every magnitude is a power of two, or else 0. A negative dividend is
 * biased, to round toward zero. */
static burin_ref divide_by_shifting(const division *d)
{
    per_component counts = {0};
    per_component masks = {0};
    for (unsigned i = 0; i < d->count; i++) {
        if (!is_power_of_two(d->size[i]))
            return 0;
        counts[i] = floor_log2(d->size[i]);
        masks[i] = d->size[i] - 1;
    }
    if (!d->is_signed || are_all(d, counts, 0))
        return shift_down(d, d->dividend, counts);
    const burin_ref negative = sign_mask(d, d->dividend);
    const burin_ref bias = build(d, BURIN_OP_IAND, negative, constant(d, masks));
    return shift_down(d, build(d, BURIN_OP_IADD, d->dividend, bias), counts);
}

/* Returns the quotient by the divisor's magnitude. */
static burin_ref divide_by_multiplying(const division *d)
{
    const reciprocal r = find_reciprocal(d);
    burin_ref high = build(d, d->is_signed ? BURIN_OP_SMUL_HIGH : BURIN_OP_UMUL_HIGH, d->dividend,
                           constant(d, r.multiplier));
    if (d->is_signed) {
        high =
            shift_down(d, r.is_short ? high : build(d, BURIN_OP_IADD, high, d->dividend), r.shift);
        return build(d, BURIN_OP_ISUB, high, sign_mask(d, d->dividend));
    }
    if (r.is_short)
        return shift_down(d, high, r.shift);
    /* The mean of the two, taken so that it cannot overflow. */
    per_component halving = {0};
    for (unsigned i = 0; i < d->count; i++)
        halving[i] = d->size[i] > 1;
    const burin_ref half = shift_down(d, build(d, BURIN_OP_ISUB, d->dividend, high), halving);
    return shift_down(d, build(d, BURIN_OP_IADD, half, high), r.shift);
}

static burin_ref expand(const division *d)
{
    const burin_op op = burin_op_of(d->b->m, d->ref);
    burin_ref quotient = divide_by_shifting(d);
    quotient = quotient ? quotient : divide_by_multiplying(d);
    if (op == BURIN_OP_UDIV || op == BURIN_OP_SDIV)
        return times_sign(d, quotient);
    const burin_ref product = build(d, BURIN_OP_IMUL, quotient, constant(d, d->size));
    const burin_ref remainder = build(d, BURIN_OP_ISUB, d->dividend, product);
    if (op != BURIN_OP_SMOD)
        return remainder;
    const burin_ref signs_differ = sign_mask(d, times_sign(d, remainder));
    const burin_ref step = build(d, BURIN_OP_IAND, signs_differ, constant(d, d->divisor));
    return build(d, BURIN_OP_IADD, remainder, step);
}

static bool read_division(burin_builder *b, burin_ref ref, unsigned min_bits, division *d)
{
    const burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    const bool is_signed = op == BURIN_OP_SDIV || op == BURIN_OP_SREM || op == BURIN_OP_SMOD;
    if ((!is_signed && op != BURIN_OP_UDIV && op != BURIN_OP_UMOD) ||
        !burin_is_integer(burin_value_info(m, ref)))
        return false;
    burin_view by;
    burin_view_whole(m, burin_arg(m, ref, 1), &by);
    if (by.source || by.bits < min_bits)
        return false;
    *d = (division){b, ref, burin_arg(m, ref, 0), by.bits, by.count, is_signed, {0}, {0}, {0}};
    for (unsigned i = 0; i < d->count; i++) {
        if (!by.values[i])
            return false;
        const bool is_negative = is_signed && by.values[i] >> (by.bits - 1);
        d->divisor[i] = by.values[i];
        d->size[i] = burin_truncate_bits(burin_negate_if(is_negative, by.values[i]), by.bits);
        d->sign[i] = burin_negate_if(is_negative, 1);
    }
    return true;
}

static burin_ref lower_division(burin_builder *b, burin_ref inst, void *min_bits)
{
    division d;
    if (!read_division(b, inst, *(const unsigned *)min_bits, &d))
        return 0;
    /* Division by 1 gives the dividend, whose signedness may not be the result's. */
    const burin_ref result = expand(&d);
    return burin_cast(b, burin_type_of(b->m, inst), result);
}

bool burin_div_by_constant(burin_pass_context *c, const burin_div_by_constant_options *options)
{
    unsigned min_bits = options->min_bits;
    return burin_replace_each_of(c->m, BURIN_CATEGORY_INTEGER_DIVISION, lower_division, &min_bits,
                                 BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME);
}
