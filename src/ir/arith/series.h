/* The definitions of the transcendental functions. Each reduces its argument in floating point, and
 * then sums a Taylor series in fixed point, where the coefficients are divisions by small integers.
 *
 * The interpreter compiles them a second time, on the host's floats, by defining PRIMITIVE(name) as
 * the name of a float primitive, FUNCTION(name) as what to call one of these functions, and
 * UNROLLED as what makes the compiler unroll a loop, which turns its divisions into products. */
#ifndef BURIN_IR_ARITH_SERIES_H
#define BURIN_IR_ARITH_SERIES_H

#include "ir/arith/ieee.h"

#ifndef PRIMITIVE
#define PRIMITIVE(name) burin_float_##name
#define FUNCTION(name) burin_##name
#define UNROLLED
#endif

#define ONE UINT64_C(0x3ff0000000000000)
#define INFINITE UINT64_C(0x7ff0000000000000)
#define NOT_A_NUMBER UINT64_C(0x7ff8000000000000)
#define HALF_PI UINT64_C(0x3ff921fb54442d18)
#define HALF_PI_REST UINT64_C(0x3c91a62633145c07) /* What HALF_PI falls short by. */
#define QUARTER_PI UINT64_C(0x3fe921fb54442d18)
#define TAN_EIGHTH_PI UINT64_C(0x3fda827999fcef34)
#define ROOT_HALF UINT64_C(0x3fe6a09e667f3bcd)
#define LN_2 UINT64_C(0x3fe62e42fefa39ef)
#define TWO_OVER_LN_2 UINT64_C(0x40071547652b82fe)
#define LARGEST_ANGLE UINT64_C(0x4270000000000000) /* 2^40 */
#define LARGEST_POWER UINT64_C(0x40a0000000000000) /* 2^11 */

/* Calls a primitive on doubles, rounding to nearest, and forgets what it met. */
#define DOUBLE(primitive, ...)                                                                     \
    PRIMITIVE(primitive)(&(burin_float_state){0}, BURIN_FLOAT64, __VA_ARGS__)

/* Fixed-point numbers lie in [0, 4). */
#define POINT UINT64_C(62)
#define FIXED_ONE (UINT64_C(1) << POINT)

static uint64_t to_fixed(uint64_t x)
{
    return DOUBLE(to_integer, DOUBLE(scale, x, POINT));
}

static uint64_t from_fixed(uint64_t x)
{
    return DOUBLE(scale, DOUBLE(from_unsigned, x), 0 - POINT);
}

/* `fraction` is below 1. */
static uint64_t fixed_product(uint64_t fraction, uint64_t x)
{
    return burin_high_product(fraction << (64 - POINT), x);
}

/* Magnitudes order as their bits do, with NaN above all. */
static uint64_t magnitude(uint64_t x)
{
    return x & ~BURIN_TOP_BIT;
}

static uint64_t negated(uint64_t x)
{
    return x ^ BURIN_TOP_BIT;
}

/* x + x^3/3 + x^5/5 + ..., or with alternating signs. */
static inline uint64_t odd_series(uint64_t x, unsigned terms, bool alternating)
{
    uint64_t square = to_fixed(DOUBLE(multiply, x, x));
    uint64_t total = 0;
    UNROLLED
    for (uint64_t k = terms; k-- > 0;)
        total =
            FIXED_ONE / (2 * k + 1) + burin_negate_if(alternating, fixed_product(square, total));
    return DOUBLE(multiply, x, from_fixed(total));
}

/* The series of cos(x) up to an even power, or of sin(x) / x up to an odd one. */
static inline uint64_t wave_series(uint64_t square, uint64_t highest)
{
    uint64_t total = FIXED_ONE;
    UNROLLED
    for (uint64_t power = highest; power > 1; power -= 2)
        total = FIXED_ONE - fixed_product(square, total) / (power * (power - 1));
    return total;
}

/* The sine of x + quarters * pi/2. */
static uint64_t turned_sine(uint64_t x, uint64_t quarters)
{
    if (magnitude(x) > LARGEST_ANGLE)
        return NOT_A_NUMBER;
    uint64_t turns = DOUBLE(whole_nearest, DOUBLE(divide, x, HALF_PI));
    if (magnitude(turns)) {
        x = DOUBLE(fused, negated(turns), HALF_PI, x); /* Exact. */
        x = DOUBLE(fused, negated(turns), HALF_PI_REST, x);
        quarters += DOUBLE(to_integer, turns);
    }

    bool is_sine = quarters % 2 == 0;
    uint64_t square = to_fixed(DOUBLE(multiply, x, x));
    uint64_t result = is_sine ? DOUBLE(multiply, x, from_fixed(wave_series(square, 17)))
                              : from_fixed(wave_series(square, 16));
    return quarters & 2 ? negated(result) : result;
}

uint64_t FUNCTION(sine)(uint64_t x)
{
    return turned_sine(x, 0);
}

uint64_t FUNCTION(cosine)(uint64_t x)
{
    return turned_sine(x, 1);
}

/* (x - 1) / (x + 1) */
static uint64_t ratio_about_one(uint64_t x)
{
    return DOUBLE(divide, DOUBLE(subtract, x, ONE), DOUBLE(add, x, ONE));
}

uint64_t FUNCTION(arctangent)(uint64_t x)
{
    enum { TERMS = 21 };
    bool steep = magnitude(x) > ONE;
    uint64_t slope = steep ? DOUBLE(divide, ONE, magnitude(x)) : magnitude(x);
    uint64_t angle = slope > TAN_EIGHTH_PI
                         ? DOUBLE(add, QUARTER_PI, odd_series(ratio_about_one(slope), TERMS, true))
                         : odd_series(slope, TERMS, true);
    return (steep ? DOUBLE(subtract, HALF_PI, angle) : angle) | (x & BURIN_TOP_BIT);
}

uint64_t FUNCTION(power_of_two)(uint64_t x)
{
    if (magnitude(x) > INFINITE)
        return NOT_A_NUMBER;
    if (magnitude(x) > LARGEST_POWER)
        return x & BURIN_TOP_BIT ? 0 : INFINITE;

    uint64_t whole = DOUBLE(whole_below, x);
    uint64_t rest = to_fixed(DOUBLE(multiply, DOUBLE(subtract, x, whole), LN_2));
    uint64_t total = FIXED_ONE;
    UNROLLED
    for (uint64_t power = 17; power > 0; power--)
        total = FIXED_ONE + fixed_product(rest, total) / power;
    return DOUBLE(scale, from_fixed(total), DOUBLE(to_integer, whole));
}

uint64_t FUNCTION(binary_log)(uint64_t x)
{
    if (!magnitude(x))
        return negated(INFINITE);
    if (x >= INFINITE)
        return x == INFINITE ? INFINITE : NOT_A_NUMBER;

    /* Centred on 1, so that a result near zero does not come from cancellation. */
    uint64_t power = DOUBLE(exponent, x);
    power -= DOUBLE(scale, x, 0 - power) < ROOT_HALF;
    uint64_t half_ln = odd_series(ratio_about_one(DOUBLE(scale, x, 0 - power)), 11, false);
    return DOUBLE(fused, half_ln, TWO_OVER_LN_2, DOUBLE(from_signed, power));
}

#endif
