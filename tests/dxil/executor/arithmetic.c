/* The operations that depend only on their operands. A result may have stray high bits, which the
 * compiled code drops. */
#include "executor.h"
#include "opcodes.h"

#include <math.h>

static double saturate(double x)
{
    return fmin(fmax(x, 0), 1);
}

static double fraction(double x)
{
    return x - floor(x);
}

static double inverse_root(double x)
{
    return 1 / sqrt(x);
}

static double (*const unary[ROUND_Z + 1])(double) = {
    [FABS] = fabs,     [SATURATE] = saturate, [COS] = cos,       [SIN] = sin,
    [TAN] = tan,       [ACOS] = acos,         [ASIN] = asin,     [ATAN] = atan,
    [HCOS] = cosh,     [HSIN] = sinh,         [HTAN] = tanh,     [EXP] = exp2,
    [FRC] = fraction,  [LOG] = log2,          [SQRT] = sqrt,     [RSQRT] = inverse_root,
    [ROUND_NE] = rint, [ROUND_NI] = floor,    [ROUND_PI] = ceil, [ROUND_Z] = trunc,
};

static double real_arg(const call *c, unsigned i)
{
    return to_real(c->type.bits, c->args[i]);
}

static double rounded(const call *c, double value)
{
    return to_real(c->type.bits, from_real(c->type.bits, value));
}

static double dot(const call *c, unsigned count)
{
    double sum = -0.0;
    for (unsigned i = 0; i < count; i++)
        sum = rounded(c, sum + rounded(c, real_arg(c, i) * real_arg(c, count + i)));
    return sum;
}

static bool compute_real(const call *c, double *result)
{
    const double x = real_arg(c, 0), y = real_arg(c, 1), z = real_arg(c, 2);
    switch (c->opcode) {
    case FMAX:
        *result = isnan(x) || y > x ? y : x;
        return true;
    case FMIN:
        *result = isnan(x) || y < x ? y : x;
        return true;
    case FMAD:
        *result = rounded(c, x * y) + z;
        return true;
    case FMA:
        *result = fma(x, y, z);
        return true;
    case DOT2:
    case DOT3:
    case DOT4:
        *result = dot(c, c->opcode - DOT2 + 2);
        return true;
    case DOT2_ADD_HALF:
        *result = x + to_real(16, c->args[1]) * to_real(16, c->args[3]) +
                  to_real(16, c->args[2]) * to_real(16, c->args[4]);
        return true;
    default:
        if (c->opcode > ROUND_Z || !unary[c->opcode])
            return false;
        *result = unary[c->opcode](x);
        return true;
    }
}

/* Counts from the top. */
static uint64_t first_high_bit(unsigned bits, uint64_t x)
{
    return x ? (uint64_t)__builtin_clzll(x) - (64 - bits) : UINT64_MAX;
}

static uint64_t reverse_bits(unsigned bits, uint64_t x)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (x >> i & 1);
    return reversed;
}

/* The operands are the width, the offset, the value and, for an insertion, what it goes into. */
static uint64_t bit_field(const call *c)
{
    const unsigned bits = c->type.bits, offset = c->args[1] % bits;
    const unsigned wanted = c->args[0] % bits;
    const unsigned width = wanted < bits - offset ? wanted : bits - offset;
    const uint64_t mask = ((UINT64_C(1) << width) - 1) << offset;
    if (c->opcode == BFI)
        return (c->args[2] << offset & mask) | (c->args[3] & ~mask);
    const uint64_t field = (c->args[2] & mask) >> offset;
    return c->opcode == IBFE && width ? (uint64_t)to_signed(width, field) : field;
}

static uint64_t packed_dot(const call *c)
{
    uint64_t sum = c->args[0];
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const uint8_t x = (uint8_t)(c->args[1] >> shift), y = (uint8_t)(c->args[2] >> shift);
        sum += (uint64_t)(c->opcode == DOT4_ADD_I8_PACKED ? (int8_t)x * (int8_t)y : x * y);
    }
    return sum;
}

static bool is_normal(unsigned bits, double x)
{
    return isfinite(x) && fabs(x) >= (bits == 16 ? 0x1p-14 : bits == 32 ? 0x1p-126 : 0x1p-1022);
}

bool run_arithmetic(const call *c)
{
    const unsigned bits = c->type.bits;
    const uint64_t x = c->args[0], y = c->args[1];
    const int64_t sx = to_signed(bits, x), sy = to_signed(bits, y);
    uint64_t *r = c->results;
    double real;
    switch (c->opcode) {
    case IS_NAN:
        *r = isnan(real_arg(c, 0)) != 0;
        break;
    case IS_INF:
        *r = isinf(real_arg(c, 0)) != 0;
        break;
    case IS_FINITE:
        *r = isfinite(real_arg(c, 0)) != 0;
        break;
    case IS_NORMAL:
        *r = is_normal(bits, real_arg(c, 0));
        break;
    case BFREV:
        *r = reverse_bits(bits, x);
        break;
    case COUNTBITS:
        *r = (uint64_t)__builtin_popcountll(x);
        break;
    case FIRSTBIT_LO:
        *r = x ? (uint64_t)__builtin_ctzll(x) : UINT64_MAX;
        break;
    case FIRSTBIT_HI:
        *r = first_high_bit(bits, x);
        break;
    case FIRSTBIT_SHI:
        *r = first_high_bit(bits, (uint64_t)(sx < 0 ? ~sx : sx));
        break;
    case IMAX:
        *r = sx > sy ? x : y;
        break;
    case IMIN:
        *r = sx < sy ? x : y;
        break;
    case UMAX:
        *r = x > y ? x : y;
        break;
    case UMIN:
        *r = x < y ? x : y;
        break;
    case UADDC:
        r[0] = x + y, r[1] = (x + y) >> 32;
        break;
    case USUBB:
        r[0] = x - y, r[1] = x < y;
        break;
    case IMAD:
    case UMAD:
        *r = x * y + c->args[2];
        break;
    case IBFE:
    case UBFE:
    case BFI:
        *r = bit_field(c);
        break;
    case MAKE_DOUBLE:
        *r = y << 32 | x;
        break;
    case SPLIT_DOUBLE:
        r[0] = x, r[1] = x >> 32;
        break;
    case LEGACY_F32_TO_F16:
        *r = from_real(16, to_real(32, x));
        break;
    case LEGACY_F16_TO_F32:
        *r = from_real(32, to_real(16, x));
        break;
    case DOT4_ADD_I8_PACKED:
    case DOT4_ADD_U8_PACKED:
        *r = packed_dot(c);
        break;
    default:
        if (!compute_real(c, &real))
            return false;
        *r = from_real(bits, real);
    }
    return true;
}
