/* The float primitives of ir/arith/ieee.h, on the host's floating-point unit, for IEEE's three
 * formats. IEEE 754 fixes their results, so they give the same bits as long as every result is a
 * zero or a normal number, and rounding is to nearest even. Otherwise they set `left_range`, and
 * the caller must discard the result. The only other flag that they keep is `rounded`, which they
 * may fail to set for 64 bits. */
#ifndef BURIN_INTERP_HOST_FLOATS_H
#define BURIN_INTERP_HOST_FLOATS_H

#include "ir/arith/ieee.h"
#include "support/report.h"

#include <math.h>
#include <string.h>

/* Returns true if the host, in its present modes, computes as IEEE 754 does by default. */
bool burin_host_has_ieee_floats(void);

static inline float burin_float_of_bits(uint64_t bits)
{
    const uint32_t word = (uint32_t)bits;
    float real;
    memcpy(&real, &word, sizeof real);
    return real;
}

static inline uint64_t burin_bits_of_float(float real)
{
    uint32_t word;
    memcpy(&word, &real, sizeof word);
    return word;
}

static inline double burin_double_of_bits(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline uint64_t burin_bits_of_double(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* Is it finite, and above the smallest normal number, to which an underflow may round? */
static inline bool burin_is_in_range(burin_format format, uint64_t a)
{
    const uint64_t smallest = UINT64_C(1) << format.fraction_bits;
    const uint64_t infinity = burin_float_abs(format, 0 - smallest);
    return burin_float_abs(format, a) - (smallest + 1) < infinity - (smallest + 1);
}

/* Returns `result`, having checked it. A zero is an underflow unless `may_be_zero`. */
static inline uint64_t burin_host_result(burin_float_state *state, burin_format format,
                                         uint64_t result, bool may_be_zero)
{
    if (BURIN_RARELY(!burin_is_in_range(format, result)))
        state->left_range |= !may_be_zero || burin_float_abs(format, result);
    return result;
}

/* Rounds a double in the normal range of a narrower format to the nearest, in any mode. */
static inline uint64_t burin_narrow_double(burin_format format, uint64_t a)
{
    const unsigned dropped = 52U - format.fraction_bits;
    const uint64_t extra_bias = (uint64_t)(1023 - burin_float_bias(format)) << 52;
    const uint64_t magnitude = burin_float_abs(BURIN_FLOAT64, a) - extra_bias;
    const uint64_t nudge = (UINT64_C(1) << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    return a >> 63 << (format.bits - 1) | (magnitude + nudge) >> dropped;
}

/* C has no type for halves, so these two work on their bits. */
double burin_widen_half(uint64_t a);
uint64_t burin_round_to_half(double real);

static inline double burin_host_widen(burin_format format, uint64_t a)
{
    return format.bits == 32   ? burin_float_of_bits(a)
           : format.bits == 64 ? burin_double_of_bits(a)
                               : burin_widen_half(a);
}

static inline uint64_t burin_host_round(burin_format format, double real)
{
    return format.bits == 32   ? burin_bits_of_float((float)real)
           : format.bits == 64 ? burin_bits_of_double(real)
                               : burin_round_to_half(real);
}

static inline void burin_host_set_rounded(burin_float_state *state, burin_format format,
                                          bool is_rounded)
{
    state->rounded |= is_rounded ? format.bits : 0;
}

/* Taking the larger term from a rounded sum is exact, so it gives the other only if the sum is. */
static inline bool burin_is_exact_sum(double sum, double x, double y)
{
    return (sum - x == y) & (sum - y == x);
}

/* A double has more than twice the bits of a float, so these four may round twice. The products
 * that check them are exact, too. */
static inline uint64_t burin_host_add(burin_float_state *state, burin_format format, uint64_t a,
                                      uint64_t b)
{
    const double x = burin_host_widen(format, a);
    const double y = burin_host_widen(format, b);
    const uint64_t sum = burin_host_round(format, x + y);
    burin_host_set_rounded(state, format, !burin_is_exact_sum(burin_host_widen(format, sum), x, y));
    return burin_host_result(state, format, sum, true);
}

static inline uint64_t burin_host_multiply(burin_float_state *state, burin_format format,
                                           uint64_t a, uint64_t b)
{
    const double exact = burin_host_widen(format, a) * burin_host_widen(format, b);
    const uint64_t product = burin_host_round(format, exact);
    burin_host_set_rounded(state, format, burin_host_widen(format, product) != exact);
    return burin_host_result(state, format, product,
                             !burin_float_abs(format, a) || !burin_float_abs(format, b));
}

static inline uint64_t burin_host_divide(burin_float_state *state, burin_format format, uint64_t a,
                                         uint64_t b)
{
    const double x = burin_host_widen(format, a);
    const double y = burin_host_widen(format, b);
    const uint64_t quotient = burin_host_round(format, x / y);
    burin_host_set_rounded(state, format, burin_host_widen(format, quotient) * y != x);
    return burin_host_result(state, format, quotient, !burin_float_abs(format, a));
}

static inline uint64_t burin_host_square_root(burin_float_state *state, burin_format format,
                                              uint64_t a)
{
    const double x = burin_host_widen(format, a);
    const uint64_t root = burin_host_round(format, x < 0 ? NAN : sqrt(x));
    const double y = burin_host_widen(format, root);
    burin_host_set_rounded(state, format, y * y != x);
    return burin_host_result(state, format, root, true);
}

static inline uint64_t burin_host_subtract(burin_float_state *state, burin_format format,
                                           uint64_t a, uint64_t b)
{
    return burin_host_add(state, format, a, burin_float_negate(format, b));
}

/* Returns a * b + c, rounded once. Not every C library's fma() is right. */
uint64_t burin_fuse_doubles(uint64_t a, uint64_t b, uint64_t c);

/* A product of floats is exact as a double, and rounding the sum twice does harm only if the first
 * rounding lands halfway between two floats. */
static inline uint64_t burin_host_fused(burin_float_state *state, burin_format format, uint64_t a,
                                        uint64_t b, uint64_t c)
{
    if (format.bits == 64)
        return burin_host_result(state, format, burin_fuse_doubles(a, b, c), false);
    const double product = burin_host_widen(format, a) * burin_host_widen(format, b);
    const double addend = burin_host_widen(format, c);
    const double sum = product + addend;
    const unsigned dropped_bits = 52U - format.fraction_bits;
    const uint64_t dropped = burin_truncate_bits(burin_bits_of_double(sum), dropped_bits);
    if (BURIN_RARELY(dropped == UINT64_C(1) << (dropped_bits - 1)))
        state->left_range |= !burin_is_exact_sum(sum, product, addend);
    burin_host_set_rounded(state, format, dropped || !burin_is_exact_sum(sum, product, addend));
    return burin_host_result(state, format, burin_host_round(format, sum), sum == 0);
}

static inline unsigned burin_host_compare(burin_float_state *state, burin_format format, uint64_t a,
                                          uint64_t b)
{
    const double x = burin_host_widen(format, a);
    const double y = burin_host_widen(format, b);
    (void)state;
    return (x < y) * BURIN_LESS | (x == y) * BURIN_EQUAL | (x > y) * BURIN_GREATER |
           (isnan(x) || isnan(y)) * BURIN_UNORDERED;
}

static inline uint64_t burin_host_whole_below(burin_float_state *state, burin_format format,
                                              uint64_t a)
{
    const double whole = floor(burin_host_widen(format, a));
    return burin_host_result(state, format, burin_host_round(format, whole), true);
}

static inline uint64_t burin_host_whole_nearest(burin_float_state *state, burin_format format,
                                                uint64_t a)
{
    const double whole = nearbyint(burin_host_widen(format, a));
    return burin_host_result(state, format, burin_host_round(format, whole), true);
}

/* Returns `real` in the format. */
static inline uint64_t burin_host_from_double(burin_float_state *state, burin_format format,
                                              double real)
{
    const uint64_t result = burin_host_round(format, real);
    burin_host_set_rounded(state, format, burin_host_widen(format, result) != real);
    return burin_host_result(state, format, result, real == 0);
}

static inline uint64_t burin_host_scale(burin_float_state *state, burin_format format, uint64_t a,
                                        uint64_t power)
{
    enum { BIAS = 1023 };
    if (format.bits != 64 || burin_magnitude(power) >= BIAS)
        return burin_host_result(state, format, burin_float_scale(state, format, a, power), true);
    return burin_host_multiply(state, format, a, (power + BIAS) << 52);
}

static inline uint64_t burin_host_exponent(burin_float_state *state, burin_format format,
                                           uint64_t a)
{
    const uint64_t biased = burin_float_abs(format, a) >> format.fraction_bits;
    return burin_is_in_range(format, a) ? biased + 1 - (uint64_t)burin_float_bias(format)
                                        : burin_float_exponent(state, format, a);
}

static inline uint64_t burin_host_convert(burin_float_state *state, burin_format to,
                                          burin_format from, uint64_t a)
{
    return burin_host_from_double(state, to, burin_host_widen(from, a));
}

/* A large integer would be rounded twice on its way to a narrower format. */
static inline uint64_t burin_host_from_signed(burin_float_state *state, burin_format format,
                                              uint64_t a)
{
    state->left_range |= format.bits != 64 && burin_magnitude(a) > UINT32_MAX;
    return burin_host_from_double(state, format, (double)(int64_t)a);
}

static inline uint64_t burin_host_from_unsigned(burin_float_state *state, burin_format format,
                                                uint64_t a)
{
    state->left_range |= a > INT64_MAX;
    return burin_host_from_signed(state, format, a);
}

static inline uint64_t burin_host_to_integer(burin_float_state *state, burin_format format,
                                             uint64_t a)
{
    const double real = burin_host_widen(format, a);
    const bool fits = fabs(real) < 0x1p63;
    state->left_range |= !fits;
    return fits ? (uint64_t)(int64_t)real : 0;
}

static inline uint64_t burin_host_literal(burin_format format, uint64_t a)
{
    return burin_host_round(format, burin_double_of_bits(a));
}

/* The functions of ir/arith/transcendental.h. Only the bits of a NaN may differ. */
uint64_t burin_host_sine(uint64_t x);
uint64_t burin_host_cosine(uint64_t x);
uint64_t burin_host_arctangent(uint64_t x);
uint64_t burin_host_power_of_two(uint64_t x);
uint64_t burin_host_binary_log(uint64_t x);

#endif
