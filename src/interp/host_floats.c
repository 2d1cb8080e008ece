/* The primitives on the host's floats that are too long to be inline. */
#include "interp/host_floats.h"

#include <float.h>

#define PRIMITIVE(name) burin_host_##name
#define FUNCTION(name) burin_host_##name
#if defined(__GNUC__)
#define UNROLLED _Pragma("GCC unroll 21")
#else
#define UNROLLED
#endif
#include "ir/arith/series.h"

bool burin_host_has_ieee_floats(void)
{
#if FLT_EVAL_METHOD == 0 && FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && !defined(__FAST_MATH__)
    /* C cannot ask about flushing, so the modes are tried out, at run time. */
    const volatile float one = 1;
    const volatile float smallest = FLT_MIN;
    const volatile float denormal = smallest / 2;
    return one + 0x1p-25F == 1 && one - 0x1p-26F == 1 && denormal * 2 == FLT_MIN;
#else
    return false;
#endif
}

double burin_widen_half(uint64_t a)
{
    const uint64_t magnitude = burin_float_abs(BURIN_FLOAT16, a);
    const uint64_t sign = (a >> 15 & 1) << 63;
    if (burin_is_in_range(BURIN_FLOAT16, a))
        return burin_double_of_bits(sign | ((magnitude << 42) + ((uint64_t)(1023 - 15) << 52)));
    return burin_double_of_bits(
        magnitude ? burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT64, BURIN_FLOAT16, a)
                  : sign);
}

uint64_t burin_round_to_half(double real)
{
    const uint64_t bits = burin_bits_of_double(real);
    if (fabs(real) >= 0x1p-14 && fabs(real) <= 65504)
        return burin_narrow_double(BURIN_FLOAT16, bits);
    return burin_float_abs(BURIN_FLOAT64, bits)
               ? burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT16, BURIN_FLOAT64, bits)
               : bits >> 48;
}

/* A number, as a double and what that falls short by. */
typedef struct pair {
    double high, low;
} pair;

/* Knuth's TwoSum. */
static pair exact_sum(double x, double y)
{
    const double sum = x + y;
    const double y_part = sum - x;
    return (pair){sum, (x - (sum - y_part)) + (y - y_part)};
}

/* Veltkamp's splitting, into halves whose products are exact. */
static pair split(double x)
{
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return (pair){high, x - high};
}

/* Dekker's product. */
static pair exact_product(double x, double y)
{
    const pair a = split(x);
    const pair b = split(y);
    const double product = x * y;
    return (pair){product,
                  a.high * b.high - product + a.high * b.low + a.low * b.high + a.low * b.low};
}

/* Of the two doubles around a sum that is not exact, the one whose last bit is set. */
static double round_to_odd(pair sum)
{
    const uint64_t bits = burin_bits_of_double(sum.high);
    const bool is_too_large = (sum.low < 0) != (sum.high < 0);
    return sum.low == 0 ? sum.high : burin_double_of_bits((bits - is_too_large) | 1);
}

static bool is_moderate(double x)
{
    return fabs(x) > 0x1p-400 && fabs(x) < 0x1p400;
}

/* Boldo and Melquiond's emulation, which holds while nothing overflows or underflows. */
uint64_t burin_fuse_doubles(uint64_t a, uint64_t b, uint64_t c)
{
    const double x = burin_double_of_bits(a);
    const double y = burin_double_of_bits(b);
    const double z = burin_double_of_bits(c);
    if (!is_moderate(x) || !is_moderate(y) || (z != 0 && !is_moderate(z)))
        return burin_float_fused(&(burin_float_state){0}, BURIN_FLOAT64, a, b, c);
    const pair product = exact_product(x, y);
    const pair sum = exact_sum(z, product.high);
    return burin_bits_of_double(sum.high + round_to_odd(exact_sum(sum.low, product.low)));
}
