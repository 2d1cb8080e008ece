/* The float primitives of ir/arith/ieee.h, on the host's floating-point unit. IEEE 754 fixes their
 * results, so they give the same bits as long as every result is a zero or a normal number, and
 * rounding is to nearest even. Otherwise they set `left_range`, the only flag that they keep, and
 * the caller must discard the result. */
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

/* These two take a format of 32 or 64 bits, as all but conversions do. */
static inline double burin_host_widen(burin_format format, uint64_t a)
{
    return format.bits == 32 ? burin_float_of_bits(a) : burin_double_of_bits(a);
}

static inline uint64_t burin_host_round(burin_format format, double real)
{
    return format.bits == 32 ? burin_bits_of_float((float)real) : burin_bits_of_double(real);
}

#define BURIN_HOST_OPERATOR(name, operator, may_be_zero)                                           \
    static inline uint64_t burin_host_##name(burin_float_state *state, burin_format format,        \
                                             uint64_t a, uint64_t b)                               \
    {                                                                                              \
        const uint64_t result =                                                                    \
            format.bits == 32                                                                      \
                ? burin_bits_of_float(burin_float_of_bits(a) operator burin_float_of_bits(b))      \
                : burin_bits_of_double(burin_double_of_bits(a) operator burin_double_of_bits(b));  \
        return burin_host_result(state, format, result, may_be_zero);                              \
    }

BURIN_HOST_OPERATOR(add, +, true)
BURIN_HOST_OPERATOR(subtract, -, true)
BURIN_HOST_OPERATOR(multiply, *, !burin_float_abs(format, a) || !burin_float_abs(format, b))
BURIN_HOST_OPERATOR(divide, /, !burin_float_abs(format, a))

static inline uint64_t burin_host_square_root(burin_float_state *state, burin_format format,
                                              uint64_t a)
{
    const double real = burin_host_widen(format, a);
    /* A double has enough bits that rounding its root again gives the nearest float. */
    return burin_host_result(state, format, burin_host_round(format, real < 0 ? NAN : sqrt(real)),
                             true);
}

/* Not every C library's fma() is right. A product of floats is exact as a double, and rounding the
 * sum twice does harm only if the first rounding lands halfway between two floats. */
static inline uint64_t burin_host_fused(burin_float_state *state, burin_format format, uint64_t a,
                                        uint64_t b, uint64_t c)
{
    enum { DROPPED_BITS = 52 - 23 };
    const double sum =
        burin_host_widen(format, a) * burin_host_widen(format, b) + burin_host_widen(format, c);
    const uint64_t dropped = burin_truncate_bits(burin_bits_of_double(sum), DROPPED_BITS);
    state->left_range |= format.bits != 32 || dropped == UINT64_C(1) << (DROPPED_BITS - 1);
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

static inline uint64_t burin_host_convert(burin_float_state *state, burin_format to,
                                          burin_format from, uint64_t a)
{
    const uint64_t result = to.bits < 32 || from.bits < 32
                                ? burin_float_convert(state, to, from, a)
                                : burin_host_round(to, burin_host_widen(from, a));
    return burin_host_result(state, to, result, !burin_float_abs(from, a));
}

static inline uint64_t burin_host_from_signed(burin_float_state *state, burin_format format,
                                              uint64_t a)
{
    state->left_range |= burin_magnitude(a) > UINT32_MAX;
    return burin_host_round(format, (double)(int64_t)a);
}

static inline uint64_t burin_host_from_unsigned(burin_float_state *state, burin_format format,
                                                uint64_t a)
{
    state->left_range |= a > UINT32_MAX;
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

#endif
