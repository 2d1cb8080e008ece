/* Converts between the bits of a scalar and its value. */
#include "executor.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_ONE = 1 << 10 };

static double half_to_real(unsigned half)
{
    const int exponent = (int)(half & HALF_INFINITY) / HALF_ONE;
    const unsigned fraction = half % HALF_ONE;
    double size = exponent ? ldexp(HALF_ONE + fraction, exponent - 25) : ldexp(fraction, -24);
    if ((half & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return half & HALF_SIGN ? -size : size;
}

static unsigned half_from_real(double value)
{
    const unsigned sign = signbit(value) ? HALF_SIGN : 0;
    const double size = fabs(value);
    if (!(size < 65520))
        return sign | (isnan(size) ? HALF_NAN : HALF_INFINITY);
    /* A significand that rounds up to 2 carries into the exponent. */
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return sign | (unsigned)((exponent + 14) * HALF_ONE + (int)rint(ldexp(size, 10 - exponent)));
}

double to_real(unsigned bits, uint64_t value)
{
    float single;
    double wide;
    memcpy(&single, &(uint32_t){(uint32_t)value}, sizeof single);
    memcpy(&wide, &value, sizeof wide);
    return bits == 16 ? half_to_real((uint16_t)value) : bits == 32 ? single : wide;
}

uint64_t from_real(unsigned bits, double value)
{
    uint32_t single;
    uint64_t wide;
    memcpy(&single, &(float){(float)value}, sizeof single);
    memcpy(&wide, &value, sizeof wide);
    return bits == 16 ? half_from_real(value) : bits == 32 ? single : wide;
}

int64_t to_signed(unsigned bits, uint64_t value)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
