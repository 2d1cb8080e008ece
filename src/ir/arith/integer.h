/* The primitives on 64-bit words. Each has a result for all operands, so that a definition can be
 * evaluated even where it is undefined. Signed numbers are in two's complement. */
#ifndef BURIN_IR_ARITH_INTEGER_H
#define BURIN_IR_ARITH_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

#define BURIN_TOP_BIT (UINT64_C(1) << 63)

/* Bits, so that a comparison is the set of orders that satisfy it. */
enum burin_order { BURIN_LESS = 1, BURIN_EQUAL = 2, BURIN_GREATER = 4, BURIN_UNORDERED = 8 };

/* These two return the burin_order of `a` to `b`. */
static inline unsigned burin_unsigned_compare(uint64_t a, uint64_t b)
{
    if (a == b)
        return BURIN_EQUAL;
    return a < b ? BURIN_LESS : BURIN_GREATER;
}

static inline unsigned burin_signed_compare(uint64_t a, uint64_t b)
{
    return burin_unsigned_compare(a ^ BURIN_TOP_BIT, b ^ BURIN_TOP_BIT);
}

static inline uint64_t burin_shift_left(uint64_t a, uint64_t count)
{
    return count < 64 ? a << count : 0;
}

static inline uint64_t burin_unsigned_shift_right(uint64_t a, uint64_t count)
{
    return count < 64 ? a >> count : 0;
}

static inline uint64_t burin_signed_shift_right(uint64_t a, uint64_t count)
{
    uint64_t sign = 0 - (a >> 63);
    return burin_unsigned_shift_right(a ^ sign, count) ^ sign;
}

/* Returns the low `width` bits of `a`. */
static inline uint64_t burin_truncate_bits(uint64_t a, uint64_t width)
{
    return a & (burin_shift_left(1, width) - 1);
}

/* Returns the low `width` bits of `a`, with the highest of them copied upwards. */
static inline uint64_t burin_sign_extend(uint64_t a, uint64_t width)
{
    uint64_t sign = burin_shift_left(1, width - 1);
    return (burin_truncate_bits(a, width) ^ sign) - sign;
}

static inline uint64_t burin_negate_if(bool negate, uint64_t a)
{
    return negate ? 0 - a : a;
}

/* Returns the absolute value of a signed number. */
static inline uint64_t burin_magnitude(uint64_t a)
{
    return burin_negate_if(a >> 63, a);
}

/* Division by zero gives what it does in SMT-LIB. */
static inline uint64_t burin_unsigned_divide(uint64_t a, uint64_t b)
{
    return b ? a / b : UINT64_MAX;
}

static inline uint64_t burin_unsigned_remainder(uint64_t a, uint64_t b)
{
    return b ? a % b : a;
}

static inline uint64_t burin_signed_divide(uint64_t a, uint64_t b)
{
    return burin_negate_if((a ^ b) >> 63,
                           burin_unsigned_divide(burin_magnitude(a), burin_magnitude(b)));
}

static inline uint64_t burin_signed_remainder(uint64_t a, uint64_t b)
{
    return burin_negate_if(a >> 63,
                           burin_unsigned_remainder(burin_magnitude(a), burin_magnitude(b)));
}

/* The upper 64 bits of the unsigned product. */
static inline uint64_t burin_high_product(uint64_t a, uint64_t b)
{
#if defined(__SIZEOF_INT128__) && !defined(__wasm__)
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
    uint64_t a_low = a & UINT32_MAX;
    uint64_t b_low = b & UINT32_MAX;
    uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * (b >> 32) + (first & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
#endif
}

/* Returns the number of zeros above the highest set bit. `a` must not be 0. */
static inline int burin_leading_zeros(uint64_t a)
{
#if defined(__GNUC__)
    return __builtin_clzll(a);
#else
    int count = 0;
    for (; !(a & BURIN_TOP_BIT); a <<= 1)
        count++;
    return count;
#endif
}

#endif
