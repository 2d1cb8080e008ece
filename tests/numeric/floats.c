/* A double holds the sum, product or fused sum of halves exactly, and their quotient or root well
 * enough to round it once more. */
#include "../fold/host.h"
#include "operations.h"

#define FORMAT (width == 16 ? BURIN_FLOAT16 : width == 32 ? BURIN_FLOAT32 : BURIN_FLOAT64)
#define A decode(FORMAT, x[0])
#define B decode(FORMAT, x[1])
#define C decode(FORMAT, x[2])
#define BITS(value) encode(FORMAT, value)
#define POWER ((int16_t)x[1] % 1024)

static int exponent_of(double value)
{
    int exponent = 0;
    (void)frexp(value, &exponent);
    return exponent;
}

/* Moves a number of any size to where its whole part is of interest. */
static bool make_modest(unsigned width, uint64_t *x)
{
    if (isfinite(A) && x[0] % 3)
        x[0] = BITS(ldexp(A, (int)(x[0] / 3 % 67) - exponent_of(A) - 2));
    return true;
}

/* Makes the second operand a power that can take a number from one end of the range to the other.
 */
static bool make_power(unsigned width, uint64_t *x)
{
    const int reach = width == 16 ? 48 : width == 32 ? 300 : 2200;
    x[1] = BITS((int)(x[1] % (2U * (unsigned)reach + 1)) - reach);
    return true;
}

#define MODEST make_modest(width, x)

// clang-format off
#define BASIC_MATH(X) \
    X(fsub, "fsub %a, %b", NULL, 2, true, BITS(A - B)) \
    X(negation, "%p = fabs %a\nfneg %p", NULL, 1, true, BITS(-fabs(A))) \
    X(trunc, "trunc %a", NULL, 1, MODEST, BITS(trunc(A))) \
    X(floor, "floor %a", NULL, 1, MODEST, BITS(floor(A))) \
    X(ceil, "ceil %a", NULL, 1, MODEST, BITS(ceil(A))) \
    X(round_even, "round_even %a", NULL, 1, MODEST, BITS(nearbyint(A))) \
    X(nmin, "nmin %a, %b", NULL, 2, A != B, BITS(isnan(A) || B < A ? B : A)) \
    X(is_nan, "is_nan %a", "bool", 1, true, isnan(A) != 0) \
    X(is_inf, "is_inf %a", "bool", 1, true, isinf(A) != 0)

#define MORE_MATH(X) \
    X(fne, "fne %a, %b", "bool", 2, true, A < B || A > B) \
    X(fueq, "fueq %a, %b", "bool", 2, true, !(A < B || A > B)) \
    X(fult, "fult %a, %b", "bool", 2, true, !(A >= B)) \
    X(fule, "fule %a, %b", "bool", 2, true, !(A > B)) \
    X(fugt, "fugt %a, %b", "bool", 2, true, !(A <= B)) \
    X(fuge, "fuge %a, %b", "bool", 2, true, !(A < B)) \
    X(fsign, "fsign %a", NULL, 1, !isnan(A), BITS((A > 0) - (A < 0))) \
    X(mantissa, "%p: $E = frexp %a\nextract %p, 0", NULL, 1, isfinite(A), BITS(ldexp(A, -exponent_of(A)))) \
    X(exponent, "%p: $E = frexp %a\nextract %p, 1", "u32", 1, isfinite(A), exponent_of(A)) \
    X(modf, "%p: $P = modf %a\nextract %p, 0", NULL, 1, MODEST && isfinite(A), BITS(copysign(A - trunc(A), A)))

#define ANY_FLOAT(X) \
    BASIC_MATH(X) \
    X(fadd, "fadd %a, %b", NULL, 2, true, BITS(A + B)) \
    X(fmul, "fmul %a, %b", NULL, 2, true, BITS(A * B)) \
    X(fma, "fma %a, %b, %c", NULL, 3, true, BITS(fma(A, B, C))) \
    X(residue, "fma %a, %b, %c", NULL, 3, (x[2] = BITS(-A * B), true), BITS(fma(A, B, C))) \
    X(feq, "feq %a, %b", "bool", 2, true, A == B) \
    X(fune, "fune %a, %b", "bool", 2, true, A != B) \
    X(flt, "flt %a, %b", "bool", 2, true, A < B) \
    X(fge, "fge %a, %b", "bool", 2, true, A >= B) \
    X(to_float, "f2f %a", "f32", 1, true, encode(BURIN_FLOAT32, A)) \
    X(to_int, "f2s %a", "u32", 1, MODEST && fabs(A) < 0x1p31, (int32_t)A) \
    X(to_uint, "f2u %a", "u32", 1, MODEST && A > -1 && A < 0x1p32, (uint32_t)A) \
    TO_LONG(X)

#define TO_LONG(X) \
    X(to_long, "f2s %a", "u64", 1, MODEST && fabs(A) < 0x1p63, (int64_t)A) \
    X(to_ulong, "f2u %a", "u64", 1, MODEST && A > -1 && A < 0x1p64, (uint64_t)A)

#define APPROXIMATE(X) \
    X(fdiv, "fdiv %a, %b", NULL, 2, true, BITS(A / B)) \
    X(sqrt, "sqrt %a", NULL, 1, !(A < 0), BITS(sqrt(A))) \
    X(square, "sqrt %a", NULL, 1, (x[0] = BITS((double)(x[0] % 50000000) * (double)(x[0] % 50000000)), true), BITS(sqrt(A)))

#define ONLY_DOUBLE(X) \
    MORE_MATH(X) \
    X(fle, "fle %a, %b", "bool", 2, true, A <= B) \
    X(fgt, "fgt %a, %b", "bool", 2, true, A > B) \
    X(to_half, "f2f %a", "f16", 1, MODEST, encode(BURIN_FLOAT16, A)) \
    X(from_float, "%p: f32 = f2f %a\nf2f %p", NULL, 1, true, BITS(decode(BURIN_FLOAT32, encode(BURIN_FLOAT32, A)))) \
    X(ldexp, "%p: u64 = bitcast %b\n%q: i16 = s2s %p\n%s = srem %q, 1024\nldexp %a, %s", NULL, 2, true, BITS(ldexp(A, POWER)))

#define ONLY_MATH(X) \
    X(nmax, "nmax %a, %b", NULL, 2, A != B, BITS(isnan(A) || B > A ? B : A)) \
    X(step, "step %a, %b", NULL, 2, true, BITS(B < A ? 0 : 1)) \
    X(whole, "%p: $P = modf %a\nextract %p, 1", NULL, 1, MODEST, BITS(trunc(A))) \
    X(scaled, "%p: i32 = f2s %b\nldexp %a, %p", NULL, 2, make_power(width, x), BITS(ldexp(A, (int)B)))

#define PACKING(X) \
    X(to_halves, "%p: f32x2 = construct %a, %b\npack_half2x16 %p", "u32", 2, !isnan(A) && !isnan(B), encode(BURIN_FLOAT16, A) | encode(BURIN_FLOAT16, B) << 16) \
    X(from_halves, "%p: u32 = bitcast %a\n%q = unpack_half2x16 %p\nextract %q, 1", NULL, 1, true, BITS(decode(BURIN_FLOAT16, x[0] >> 16))) \
    X(quantize, "quantize_to_f16 %a", NULL, 1, MODEST, BITS(fabs(A) < 0x1p-14 ? A * 0 : decode(BURIN_FLOAT16, encode(BURIN_FLOAT16, A)))) \
    X(root, "sqrt %a", NULL, 1, (x[0] = BITS((double)(x[0] % 4096 * (x[0] % 4096))), true), BITS(sqrt(A)))

#define RSQRT(X) X(rsqrt, "rsqrt %a", NULL, 1, A > 0, BITS((double)(1 / sqrtl(A))))
// clang-format on

// NOLINTBEGIN(readability-non-const-parameter): some change their operands.
ANY_FLOAT(DEFINE)
APPROXIMATE(DEFINE)
ONLY_DOUBLE(DEFINE)
RSQRT(DEFINE)
ONLY_MATH(DEFINE)
PACKING(DEFINE)
// NOLINTEND(readability-non-const-parameter)

const operation half_operations[] = {ANY_FLOAT(ROW){0}};
const operation float_operations[] = {TO_LONG(ROW){0}};
const operation double_operations[] = {ANY_FLOAT(ROW) APPROXIMATE(ROW) ONLY_DOUBLE(ROW){0}};
const operation approximate_operations[] = {APPROXIMATE(ROW) RSQRT(ROW){0}};
const operation math_operations[] = {BASIC_MATH(ROW) MORE_MATH(ROW) ONLY_MATH(ROW){0}};
const operation packing_operations[] = {PACKING(ROW){0}};
