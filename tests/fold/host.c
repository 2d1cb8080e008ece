#include "host.h"

#include <fenv.h>
#include <string.h>

uint64_t low_bits(uint64_t bits, unsigned width)
{
    return width < 64 ? bits % (UINT64_C(1) << width) : bits;
}

static int exponent_bits(burin_format format)
{
    return format.bits - format.fraction_bits - 1;
}

static int least_exponent(burin_format format)
{
    return 2 - (1 << (exponent_bits(format) - 1));
}

static bool is_e4m3(burin_format format)
{
    return exponent_bits(format) == 4;
}

double decode(burin_format format, uint64_t bits)
{
    int field = (int)low_bits(bits >> format.fraction_bits, exponent_bits(format));
    double fraction = (double)(int64_t)low_bits(bits, format.fraction_bits);
    double x = ldexp(fraction, -format.fraction_bits);
    if (field == (1 << exponent_bits(format)) - 1 && (!is_e4m3(format) || fraction == 7))
        x = fraction != 0 ? NAN : INFINITY;
    else
        x = ldexp(field ? x + 1 : x, least_exponent(format) + (field ? field - 1 : 0));
    return bits >> (format.bits - 1) ? -x : x;
}

uint64_t encode(burin_format format, double x)
{
    uint64_t bits = 0;
    if (format.bits == 64) {
        memcpy(&bits, &x, sizeof x);
        return bits;
    }
    uint64_t sign = (uint64_t)(signbit(x) != 0) << (format.bits - 1);
    uint64_t nan = low_bits(UINT64_MAX, format.bits - 1U);
    uint64_t beyond = is_e4m3(format) ? nan : nan - low_bits(nan, format.fraction_bits);
    if (!isfinite(x))
        return isnan(x) ? nan : sign | beyond;

    int exponent = x != 0 && ilogb(x) > least_exponent(format) ? ilogb(x) : least_exponent(format);
    bits = (uint64_t)nearbyint(ldexp(fabs(x), format.fraction_bits - exponent));
    bits += (uint64_t)(exponent - least_exponent(format)) << format.fraction_bits;
    return sign | (bits < beyond ? bits : beyond - (fegetround() == FE_TOWARDZERO));
}

bool same_float(burin_format format, uint64_t a, uint64_t b)
{
    return a == b || (isnan(decode(format, a)) && isnan(decode(format, b)));
}

uint64_t random_bits(void)
{
    static uint64_t state = 0x2545f4914f6cdd1d;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static uint64_t random_below(uint64_t limit)
{
    return (random_bits() >> 20) % limit;
}

uint64_t random_integer(unsigned width)
{
    uint64_t bits = random_bits();
    switch (random_below(5)) {
    case 0:
        bits = random_below(width + 2);
        break;
    case 1:
        bits = (UINT64_C(1) << random_below(width)) + random_below(3) - 1;
        break;
    case 2:
        bits = (UINT64_C(1) << (width - 1)) * random_below(2) + random_below(3) - 1;
        break;
    case 3:
        bits >>= 63 - random_below(width);
        break;
    default:
        break;
    }
    return low_bits(random_below(4) ? bits : ~bits, width);
}

uint64_t random_float(burin_format format)
{
    uint64_t fields = UINT64_C(1) << exponent_bits(format);
    uint64_t field = random_below(fields);
    switch (random_below(8)) {
    case 0:
        field = fields - 2 + random_below(4);
        break;
    case 1:
    case 2:
        field = fields / 2 + random_below(140) - 70;
        break;
    case 3:
        break;
    default:
        field = fields / 2 + random_below(10) - 5;
    }
    uint64_t fraction = random_integer(format.fraction_bits);
    uint64_t sign = random_below(2);
    return (sign * fields + field % fields) << format.fraction_bits | fraction;
}

burin_value scalar(burin_format format, uint64_t bits)
{
    return (burin_value){.format = format, .rows = 1, .columns = 1, .components = {{bits}}};
}
