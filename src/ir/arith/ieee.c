/* Software floating point. Each primitive unpacks its operands to one wide form, computes there,
 * and rounds in pack(). Bits that fall off the end of the wide form stick to its last one, which is
 * all that rounding needs to know of them. The wide form is passed by pointer, since copying it
 * just after its fields were written stalls the processor. */
#include "ir/arith/ieee.h"

typedef enum category { ZERO, FINITE, INFINITE, NOT_A_NUMBER } category;

/* When FINITE, it is (high + low / 2^64) * 2^(exponent - 63), and the top bit of `high` is set. */
typedef struct wide_float {
    category is;
    bool negative;
    int exponent;
    uint64_t high, low;
} wide_float;

enum {
    /* No format has a significand that reaches into these low bits of `high`. */
    SPARE_BITS = 11,
    /* Scaling by this takes any number out of any format's range. */
    MAX_POWER = 4096,
};

static bool has_infinity(burin_format format)
{
    return format.fraction_bits != BURIN_FLOAT8_E4M3.fraction_bits;
}

/* The magnitude after the largest finite one. */
static uint64_t first_special(burin_format format)
{
    uint64_t ones = burin_float_abs(format, UINT64_MAX);
    return has_infinity(format) ? ones >> format.fraction_bits << format.fraction_bits : ones;
}

static uint64_t with_sign(burin_format format, bool negative, uint64_t magnitude)
{
    return negative ? burin_float_negate(format, magnitude) : magnitude;
}

bool burin_float_is_nan(burin_format format, uint64_t a)
{
    return burin_float_abs(format, a) >= first_special(format) + has_infinity(format);
}

static wide_float special(category is, bool negative)
{
    return (wide_float){.is = is, .negative = negative};
}

/* (high + low / 2^64) * 2^power */
static wide_float normalize(bool negative, int power, uint64_t high, uint64_t low)
{
    if (!high && !low)
        return special(ZERO, negative);
    if (!high) {
        high = low;
        low = 0;
        power -= 64;
    }
    int shift = burin_leading_zeros(high);
    high = high << shift | burin_unsigned_shift_right(low, 64U - shift);
    return (wide_float){FINITE, negative, power + 63 - shift, high, low << shift};
}

static wide_float unpack(burin_float_state *state, burin_format format, uint64_t a)
{
    uint64_t magnitude = burin_float_abs(format, a);
    bool negative = magnitude != a;
    if (magnitude >= first_special(format))
        return special(burin_float_is_nan(format, a) ? NOT_A_NUMBER : INFINITE, negative);

    int biased = (int)(magnitude >> format.fraction_bits);
    uint64_t significand = burin_truncate_bits(a, format.fraction_bits);
    if (biased)
        significand |= UINT64_C(1) << format.fraction_bits;
    else if (significand)
        state->denormals |= burin_format_set(format);
    int power = (biased ? biased : 1) - burin_float_bias(format) - format.fraction_bits;
    return normalize(negative, power, significand, 0);
}

/* Of a FINITE number, keeping its value but for the bits that stick. */
static inline void shift_right(wide_float *x, int count)
{
    uint64_t high = x->high;
    uint64_t low = x->low;
    x->exponent += count;
    for (int rounds = 0; count >= 64 && rounds < 2; rounds++, count -= 64) {
        low = high | (low != 0);
        high = 0;
    }
    if (count > 0 && count < 64) {
        low = high << (64 - count) | low >> count | (low << (64 - count) != 0);
        high >>= count;
    }
    x->high = high;
    x->low = low;
}

/* Does the fraction in `low` take `high` up to the next whole number, rounding to nearest? */
static bool is_nearer_above(const wide_float *x)
{
    return x->low > BURIN_TOP_BIT || (x->low == BURIN_TOP_BIT && (x->high & 1));
}

static void widen_span(burin_float_state *state, const wide_float *x)
{
    int lowest = x->exponent - burin_leading_zeros(x->high & (0 - x->high));
    if (!state->has_span || x->exponent > state->highest)
        state->highest = x->exponent;
    if (!state->has_span || lowest < state->lowest)
        state->lowest = lowest;
    state->has_span = true;
}

/* The magnitude of a FINITE number, which is beyond the format's largest if it overflows. */
static uint64_t round_magnitude(burin_float_state *state, burin_format format, wide_float *x)
{
    int bias = burin_float_bias(format);
    int biased = x->exponent + bias;
    if (biased > 2 * bias + 1)
        return UINT64_MAX;
    bool tiny = biased < 1;
    shift_right(x, 63 - format.fraction_bits + (tiny ? 1 - biased : 0));
    uint64_t significand =
        x->high + (state->rounding == BURIN_TO_NEAREST_EVEN && is_nearer_above(x));
    if (x->low)
        state->rounded |= burin_format_set(format);
    if (!tiny) /* The leading bit, and a carry out of it, add to the exponent. */
        return ((uint64_t)(biased - 1) << format.fraction_bits) + significand;

    state->left_range |= x->low != 0;
    if (significand)
        state->denormals |= burin_format_set(format);
    return significand;
}

static uint64_t pack(burin_float_state *state, burin_format format, wide_float *x)
{
    uint64_t limit = first_special(format);
    uint64_t magnitude = x->is == ZERO ? 0 : limit;
    if (x->is == FINITE) {
        widen_span(state, x);
        magnitude = round_magnitude(state, format, x);
        if (magnitude >= limit) {
            state->rounded |= burin_format_set(format);
            state->left_range = true;
            magnitude = limit - (state->rounding == BURIN_TOWARD_ZERO);
        }
    }
    if (x->is != NOT_A_NUMBER && !burin_float_is_nan(format, magnitude))
        return with_sign(format, x->negative, magnitude);
    state->made_nan = true;
    return limit | (UINT64_C(1) << format.fraction_bits) / 2;
}

/* Changes its operands. */
static wide_float sum(wide_float *a, wide_float *b)
{
    bool opposed = a->negative != b->negative;
    if (a->is == NOT_A_NUMBER || b->is == NOT_A_NUMBER ||
        (a->is == INFINITE && b->is == INFINITE && opposed))
        return special(NOT_A_NUMBER, false);
    if (a->is == ZERO && b->is == ZERO)
        return special(ZERO, a->negative && b->negative);
    if (a->is != FINITE || b->is != FINITE)
        return a->is > b->is ? *a : *b;

    bool b_is_larger = a->exponent != b->exponent ? b->exponent > a->exponent
                       : a->high != b->high       ? b->high > a->high
                                                  : b->low > a->low;
    wide_float *large = b_is_larger ? b : a;
    wide_float *small = b_is_larger ? a : b;
    shift_right(large, 1); /* Room for a carry. */
    shift_right(small, large->exponent - small->exponent);

    uint64_t low = opposed ? large->low - small->low : large->low + small->low;
    uint64_t high = opposed ? large->high - small->high - (large->low < small->low)
                            : large->high + small->high + (low < large->low);
    return normalize(large->negative && (high || low), large->exponent - 63, high, low);
}

/* Exact, for numbers that come from unpack(). */
static wide_float product(const wide_float *a, const wide_float *b)
{
    bool negative = a->negative != b->negative;
    category max = a->is > b->is ? a->is : b->is;
    if (a->is == ZERO || b->is == ZERO)
        return special(max > FINITE ? NOT_A_NUMBER : ZERO, negative);
    if (max != FINITE)
        return special(max, negative);
    return normalize(negative, a->exponent + b->exponent - 62, burin_high_product(a->high, b->high),
                     a->high * b->high);
}

static wide_float quotient(const wide_float *a, const wide_float *b)
{
    bool negative = a->negative != b->negative;
    if (a->is == NOT_A_NUMBER || b->is == NOT_A_NUMBER || (a->is == b->is && a->is != FINITE))
        return special(NOT_A_NUMBER, false);
    if (a->is != b->is)
        return special(a->is > b->is ? INFINITE : ZERO, negative);

    /* Long division, in digits as large as a word has room for. */
    enum { DIGITS = 5 };
    uint64_t divisor = b->high >> SPARE_BITS;
    uint64_t rest = a->high >> SPARE_BITS;
    uint64_t digits = 0;
    for (int i = 0; i < DIGITS; i++) {
        rest <<= SPARE_BITS;
        digits = (digits << SPARE_BITS) + burin_unsigned_divide(rest, divisor);
        rest = burin_unsigned_remainder(rest, divisor);
    }
    return normalize(negative, a->exponent - b->exponent - DIGITS * SPARE_BITS, digits, rest != 0);
}

static wide_float root(wide_float a)
{
    if (a.negative && a.is != ZERO)
        return special(NOT_A_NUMBER, false);
    if (a.is != FINITE)
        return a;

    /* Each pair of the radicand's bits gives one of the root. */
    enum { ROOT_BITS = 56 };
    bool odd = a.exponent % 2 != 0;
    uint64_t radicand = a.high >> !odd;
    uint64_t digits = 0;
    uint64_t rest = 0;
    for (int i = 0; i < ROOT_BITS; i++, radicand <<= 2) {
        rest = rest << 2 | radicand >> 62;
        uint64_t step = digits << 2 | 1;
        bool fits = rest >= step;
        rest -= fits ? step : 0;
        digits = digits << 1 | fits;
    }
    return normalize(false, (a.exponent - odd) / 2 - (ROOT_BITS - 1), digits, rest != 0);
}

static uint64_t whole(burin_float_state *state, burin_format format, uint64_t a, bool nearest)
{
    wide_float x = unpack(state, format, a);
    if (x.is == FINITE && x.exponent < 63) {
        shift_right(&x, 63 - x.exponent);
        bool away = nearest ? is_nearer_above(&x) : x.negative && x.low;
        x = normalize(x.negative, 0, x.high + away, 0);
    }
    return pack(state, format, &x);
}

void burin_float_observe(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float x = unpack(state, format, a);
    if (x.is == FINITE)
        widen_span(state, &x);
}

unsigned burin_float_compare(burin_float_state *state, burin_format format, uint64_t a, uint64_t b)
{
    wide_float x = unpack(state, format, a);
    wide_float y = unpack(state, format, b);
    if (x.is == NOT_A_NUMBER || y.is == NOT_A_NUMBER)
        return BURIN_UNORDERED;
    return burin_signed_compare(burin_negate_if(x.negative, burin_float_abs(format, a)),
                                burin_negate_if(y.negative, burin_float_abs(format, b)));
}

uint64_t burin_float_add(burin_float_state *state, burin_format format, uint64_t a, uint64_t b)
{
    wide_float x = unpack(state, format, a);
    wide_float y = unpack(state, format, b);
    wide_float result = sum(&x, &y);
    return pack(state, format, &result);
}

uint64_t burin_float_subtract(burin_float_state *state, burin_format format, uint64_t a, uint64_t b)
{
    return burin_float_add(state, format, a, burin_float_negate(format, b));
}

uint64_t burin_float_multiply(burin_float_state *state, burin_format format, uint64_t a, uint64_t b)
{
    wide_float x = unpack(state, format, a);
    wide_float y = unpack(state, format, b);
    wide_float result = product(&x, &y);
    return pack(state, format, &result);
}

uint64_t burin_float_divide(burin_float_state *state, burin_format format, uint64_t a, uint64_t b)
{
    wide_float x = unpack(state, format, a);
    wide_float y = unpack(state, format, b);
    wide_float result = quotient(&x, &y);
    return pack(state, format, &result);
}

uint64_t burin_float_square_root(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float result = root(unpack(state, format, a));
    return pack(state, format, &result);
}

uint64_t burin_float_fused(burin_float_state *state, burin_format format, uint64_t a, uint64_t b,
                           uint64_t c)
{
    wide_float x = unpack(state, format, a);
    wide_float y = unpack(state, format, b);
    wide_float z = unpack(state, format, c);
    wide_float exact = product(&x, &y);
    wide_float result = sum(&exact, &z);
    return pack(state, format, &result);
}

uint64_t burin_float_whole_below(burin_float_state *state, burin_format format, uint64_t a)
{
    return whole(state, format, a, false);
}

uint64_t burin_float_whole_nearest(burin_float_state *state, burin_format format, uint64_t a)
{
    return whole(state, format, a, true);
}

uint64_t burin_float_scale(burin_float_state *state, burin_format format, uint64_t a,
                           uint64_t power)
{
    wide_float x = unpack(state, format, a);
    int steps = burin_magnitude(power) < MAX_POWER ? (int)burin_magnitude(power) : MAX_POWER;
    x.exponent += power & BURIN_TOP_BIT ? -steps : steps;
    return pack(state, format, &x);
}

uint64_t burin_float_exponent(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float x = unpack(state, format, a);
    return x.is == FINITE ? (uint64_t)x.exponent + 1 : 0;
}

uint64_t burin_float_convert(burin_float_state *state, burin_format to, burin_format from,
                             uint64_t a)
{
    wide_float result = unpack(state, from, a);
    return pack(state, to, &result);
}

uint64_t burin_float_from_unsigned(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float result = normalize(false, 0, a, 0);
    return pack(state, format, &result);
}

uint64_t burin_float_from_signed(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float result = normalize(a >> 63, 0, burin_magnitude(a), 0);
    return pack(state, format, &result);
}

uint64_t burin_float_to_integer(burin_float_state *state, burin_format format, uint64_t a)
{
    wide_float x = unpack(state, format, a);
    if (x.exponent > 63)
        x.high = burin_shift_left(x.high, (uint64_t)x.exponent - 63);
    else
        shift_right(&x, 63 - x.exponent);
    return burin_negate_if(x.negative, x.high);
}

uint64_t burin_float_literal(burin_format format, uint64_t a)
{
    burin_float_state unrecorded = {0};
    return a ? burin_float_convert(&unrecorded, format, BURIN_FLOAT64, a) : 0;
}
