#include "../fold/host.h"
#include "operations.h"

__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 i128;

static int64_t extended(uint64_t bits, unsigned width)
{
    const uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)((low_bits(bits, width) ^ sign) - sign);
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

static int highest(uint64_t bits)
{
    return bits ? 63 - __builtin_clzll(bits) : -1;
}

static uint64_t field(uint64_t bits, uint64_t offset, uint64_t count)
{
    return count ? low_bits(bits >> offset, (unsigned)count) : 0;
}

static bool make_field(uint64_t *offset, unsigned width)
{
    offset[0] %= width;
    offset[1] %= width + 1 - offset[0];
    return true;
}

static int64_t floored(int64_t rest, int64_t divisor)
{
    return rest && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

static uint64_t float_bits(float value)
{
    return encode(BURIN_FLOAT32, value);
}

#define A x[0]
#define B x[1]
#define C x[2]
#define D x[3]
#define SA extended(A, width)
#define SB extended(B, width)
#define SC extended(C, width)
#define SHIFTS (B %= width, true)
#define DIVIDES (B && !(SB == -1 && A == UINT64_C(1) << (width - 1)))
#define PAIR(op, member) "%p: $P = " op " %a, %b\nextract %p, " #member

#define DIVISIONS(X)                                                                               \
    X(udiv, "udiv %a, %b", NULL, 2, B, A / B)                                                      \
    X(umod, "umod %a, %b", NULL, 2, B, A % B)                                                      \
    X(sdiv, "sdiv %a, %b", NULL, 2, DIVIDES, SA / SB)                                              \
    X(srem, "srem %a, %b", NULL, 2, DIVIDES, SA % SB)                                              \
    X(smod, "smod %a, %b", NULL, 2, DIVIDES, floored(SA % SB, SB))

// clang-format off
#define OTHERS(X) \
    X(iadd, "iadd %a, %b", NULL, 2, true, A + B) \
    X(isub, "isub %a, %b", NULL, 2, true, A - B) \
    X(ineg, "ineg %a", NULL, 1, true, -A) \
    X(imul, "imul %a, %b", NULL, 2, true, A * B) \
    X(carry, PAIR("iadd_carry", 1), NULL, 2, true, ((u128)A + B) >> width) \
    X(borrow, PAIR("isub_borrow", 1), NULL, 2, true, A < B) \
    X(low, PAIR("smul_extended", 0), NULL, 2, true, A * B) \
    X(uhigh, PAIR("umul_extended", 1), NULL, 2, true, (u128)A * B >> width) \
    X(shigh, PAIR("smul_extended", 1), NULL, 2, true, (u128)((i128)SA * SB) >> width) \
    X(logic, "%p = iand %a, %b\n%q = inot %c\n%s = ior %p, %q\nixor %s, %d", NULL, 4, true, ((A & B) | ~C) ^ D) \
    X(shl, "shl %a, %b", NULL, 2, SHIFTS, A << B) \
    X(ushr, "ushr %a, %b", NULL, 2, SHIFTS, A >> B) \
    X(sshr, "sshr %a, %b", NULL, 2, SHIFTS, SA >> B) \
    X(count, "bit_count %a", "u32", 1, true, __builtin_popcountll(A)) \
    X(reverse, "bit_reverse %a", NULL, 1, true, reversed(A, width)) \
    X(lsb, "find_lsb %a", NULL, 1, true, highest(A & -A)) \
    X(umsb, "find_umsb %a", NULL, 1, true, highest(A)) \
    X(smsb, "find_smsb %a", NULL, 1, true, highest((uint64_t)(SA < 0 ? ~SA : SA))) \
    X(uextract, "bitfield_uextract %a, %b, %c", NULL, 3, make_field(&B, width), field(A, B, C)) \
    X(sextract, "bitfield_sextract %a, %b, %c", NULL, 3, make_field(&B, width), C ? extended(A >> B, (unsigned)C) : 0) \
    X(insert, "bitfield_insert %a, %b, %c, %d", NULL, 4, make_field(&C, width), A ^ (field(A, C, D) ^ field(B, 0, D)) << C) \
    X(ieq, "ieq %a, %b", "bool", 2, true, A == B) \
    X(ine, "ine %a, %b", "bool", 2, true, A != B) \
    X(ult, "ult %a, %b", "bool", 2, true, A < B) \
    X(ule, "ule %a, %b", "bool", 2, true, A <= B) \
    X(ugt, "ugt %a, %b", "bool", 2, true, A > B) \
    X(uge, "uge %a, %b", "bool", 2, true, A >= B) \
    X(slt, "slt %a, %b", "bool", 2, true, SA < SB) \
    X(sle, "sle %a, %b", "bool", 2, true, SA <= SB) \
    X(sgt, "sgt %a, %b", "bool", 2, true, SA > SB) \
    X(sge, "sge %a, %b", "bool", 2, true, SA >= SB) \
    X(uclamp, "uclamp %a, %b, %c", NULL, 3, B <= C, A < B ? B : A > C ? C : A) \
    X(sclamp, "sclamp %a, %b, %c", NULL, 3, SB <= SC, SA < SB ? B : SA > SC ? C : A) \
    X(iabs, "iabs %a", NULL, 1, true, SA < 0 ? -A : A) \
    X(isign, "isign %a", NULL, 1, true, (SA > 0) - (SA < 0)) \
    X(s2s, "s2s %a", "u32", 1, true, SA) \
    X(u2f, "u2f %a", "f32", 1, true, float_bits((float)A)) \
    X(s2f, "s2f %a", "f32", 1, true, float_bits((float)SA)) \
    X(u2d, "u2f %a", "f64", 1, true, encode(BURIN_FLOAT64, (double)A)) \
    X(s2d, "s2f %a", "f64", 1, true, encode(BURIN_FLOAT64, (double)SA)) \
    X(s2h, "s2f %a", "f16", 1, true, encode(BURIN_FLOAT16, (double)SA))
// clang-format on

// NOLINTBEGIN(readability-non-const-parameter): some change their operands.
DIVISIONS(DEFINE)
OTHERS(DEFINE)
// NOLINTEND(readability-non-const-parameter)

const operation divisions[] = {DIVISIONS(ROW){0}};
const operation integer_operations[] = {DIVISIONS(ROW) OTHERS(ROW){0}};
