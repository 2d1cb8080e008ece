/* Correctly rounded conversion between decimal text and binary floats, using big integers. */
#include "support/decimal.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Any double, and any halfway point between two, has fewer significant digits. */
    MAX_DIGITS = 800,
    /* Beyond ten to this power, either way, every format has overflowed or reached zero. */
    MAX_POWER = 330,
    GUARD_BITS = 64,
    /* A decimal digit is less than four bits. */
    MAX_LIMBS = (4 * (2 * MAX_DIGITS + MAX_POWER) + GUARD_BITS) / 32 + 1,
};

typedef struct natural {
    uint32_t limbs[MAX_LIMBS];
    int count;
} natural;

/* digits * 10^exponent, and a little more if inexact. The first digit is not zero. */
typedef struct decimal {
    char digits[MAX_DIGITS];
    int count;
    int64_t exponent;
    bool inexact;
} decimal;

/* The digits are left alone, since clearing them would cost more than most conversions. */
static void make_zero(decimal *number)
{
    number->count = 0;
    number->exponent = 0;
    number->inexact = false;
}

static void multiply_add(natural *n, uint32_t factor, uint64_t carry)
{
    for (int i = 0; i < n->count; i++) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    for (; carry; carry >>= 32)
        n->limbs[n->count++] = (uint32_t)carry;
}

/* Returns the largest power of `base` that fits a limb, up to `*power`, and takes it from that. */
static uint32_t take_factor(uint32_t base, int *power)
{
    if (base == 2) {
        const int bits = *power < 31 ? *power : 31;
        *power -= bits;
        return UINT32_C(1) << bits;
    }
    uint64_t factor = 1;
    for (; *power > 0 && factor * base <= UINT32_MAX; --*power)
        factor *= base;
    return (uint32_t)factor;
}

static void multiply_by_power(natural *n, uint32_t base, int power)
{
    while (power > 0)
        multiply_add(n, take_factor(base, &power), 0);
}

/* Returns the remainder. */
static inline uint32_t divide(natural *n, uint32_t divisor)
{
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    if (n->count && !n->limbs[n->count - 1])
        n->count--;
    return (uint32_t)rest;
}

static uint32_t limb_of(const natural *n, int index)
{
    return index < n->count ? n->limbs[index] : 0;
}

/* Returns the 64 bits from bit `first` on, which may be negative. */
static uint64_t bits_from(const natural *n, int first)
{
    const int limb = first < 0 ? 0 : first / 32, shift = first - 32 * limb;
    const uint64_t low = limb_of(n, limb) | (uint64_t)limb_of(n, limb + 1) << 32;
    if (shift <= 0)
        return low << -shift;
    return low >> shift | (uint64_t)limb_of(n, limb + 2) << (64 - shift);
}

static bool has_bits_below(const natural *n, int end)
{
    for (int i = 0; i < end / 32; i++)
        if (limb_of(n, i))
            return true;
    return end > 0 && limb_of(n, end / 32) & ((UINT32_C(1) << end % 32) - 1);
}

/* The power of two that the least subnormal is. */
static int min_power(burin_float_format format)
{
    return 2 - (1 << (format.exponent_bits - 1)) - format.fraction_bits;
}

static uint64_t sign_bit(burin_float_format format)
{
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static uint64_t first_non_finite(burin_float_format format)
{
    return sign_bit(format) - (format.lacks_infinity ? 1 : UINT64_C(1) << format.fraction_bits);
}

static uint64_t default_nan(burin_float_format format)
{
    return first_non_finite(format) | UINT64_C(1) << (format.fraction_bits - 1);
}

/* Rounds n * 2^power, which is not zero, to nearest, ties to even. Overflow gives non-finite bits
 * or more. */
static uint64_t round_binary(burin_float_format format, const natural *n, int power, bool inexact)
{
    int top = 32 * (n->count - 1);
    for (uint32_t rest = n->limbs[n->count - 1]; rest > 1; rest >>= 1)
        top++;
    int last = top - format.fraction_bits;
    if (last + power < min_power(format))
        last = min_power(format) - power;
    uint64_t exponent = (uint64_t)(last + power - min_power(format));
    if (exponent >> format.exponent_bits)
        return UINT64_MAX;

    const uint64_t with_half = bits_from(n, last - 1);
    uint64_t significand = with_half >> 1;
    significand += with_half & 1 && (inexact || significand & 1 || has_bits_below(n, last - 1));
    /* The leading one, or a carry out of the fraction, counts towards the exponent. */
    return (exponent << format.fraction_bits) + significand;
}

static uint64_t to_binary(burin_float_format format, const decimal *number)
{
    if (!number->count || number->count + number->exponent < -MAX_POWER)
        return 0;
    if (number->count + number->exponent > MAX_POWER)
        return UINT64_MAX;
    natural n;
    n.count = 0;
    for (int i = 0; i < number->count; i++)
        multiply_add(&n, 10, (uint32_t)(number->digits[i] - '0'));
    int exponent = (int)number->exponent;
    int shift = exponent < 0 ? GUARD_BITS - 4 * exponent : 0;
    multiply_by_power(&n, 10, exponent);
    multiply_by_power(&n, 2, shift);
    bool inexact = number->inexact;
    for (int power = -exponent; power > 0;)
        inexact |= divide(&n, take_factor(10, &power)) != 0;
    return round_binary(format, &n, -shift, inexact);
}

static bool read_exponent(const char *at, const char *end, decimal *number)
{
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end)
        return false;
    int64_t value = 0;
    for (; at < end && burin_is_digit(*at); at++)
        if (value < INT64_MAX / 100)
            value = 10 * value + (uint32_t)(*at - '0');
    number->exponent += negative ? -value : value;
    return at == end;
}

static bool read_digits(const char *at, const char *end, decimal *number)
{
    if (at == end || !burin_is_digit(*at))
        return false;
    for (bool in_fraction = false; at < end; at++) {
        if (*at == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!burin_is_digit(*at))
            return (*at == 'e' || *at == 'E') && read_exponent(at + 1, end, number);
        number->exponent -= in_fraction;
        if (number->count == MAX_DIGITS) {
            number->exponent++;
            number->inexact |= *at != '0';
        } else if (number->count || *at != '0') {
            number->digits[number->count++] = *at;
        }
    }
    return true;
}

bool burin_read_decimal(burin_float_format format, const char *text, size_t length, uint64_t *bits)
{
    const char *end = text + length;
    bool negative = length && *text == '-';
    text += negative;
    *bits = negative ? sign_bit(format) : 0;
    if (end - text == 3 && memcmp(text, "nan", 3) == 0) {
        *bits |= default_nan(format);
        return true;
    }
    if (end - text == 3 && memcmp(text, "inf", 3) == 0) {
        *bits |= first_non_finite(format);
        return !format.lacks_infinity;
    }
    decimal number;
    make_zero(&number);
    if (!read_digits(text, end, &number))
        return false;
    uint64_t magnitude = to_binary(format, &number);
    *bits |= magnitude;
    return magnitude < first_non_finite(format);
}

/* Every digit of a finite magnitude. */
static void to_decimal(burin_float_format format, uint64_t magnitude, decimal *number)
{
    int exponent = (int)(magnitude >> format.fraction_bits);
    exponent -= exponent > 0;
    int power = min_power(format) + exponent;
    natural n;
    n.count = 0;
    uint64_t significand = magnitude - ((uint64_t)exponent << format.fraction_bits);
    for (; significand && significand % 2 == 0 && power < 0; power++)
        significand /= 2;
    multiply_add(&n, 1, significand);
    multiply_by_power(&n, 2, power);
    multiply_by_power(&n, 5, -power);

    int first = MAX_DIGITS;
    while (n.count) {
        uint32_t nine_digits = divide(&n, 1000000000);
        for (int i = 0; i < 9 && (nine_digits || n.count); i++, nine_digits /= 10)
            number->digits[--first] = (char)('0' + nine_digits % 10);
    }
    number->count = MAX_DIGITS - first;
    number->exponent = power < 0 ? power : 0;
    memmove(number->digits, number->digits + first, (size_t)number->count);
}

static void round_decimal(const decimal *exact, int count, decimal *rounded)
{
    bool up = count < exact->count && exact->digits[count] >= '5';
    while (count && exact->digits[count - 1] == (up ? '9' : '0'))
        count--;
    memcpy(rounded->digits, exact->digits, (size_t)count);
    rounded->exponent = exact->exponent + exact->count - count;
    if (!count)
        rounded->digits[count++] = '0';
    rounded->digits[count - 1] = (char)(rounded->digits[count - 1] + up);
    rounded->count = count;
}

static void lay_out(const decimal *number, char *text)
{
    int point = number->count + (int)number->exponent;
    int power = point < -4 || point > 16 ? point - 1 : 0;
    point -= power;
    for (int i = point > 0 ? 0 : point - 1; i < number->count || i <= point; i++) {
        if (i == point)
            *text++ = '.';
        *text++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    *text = '\0';
    if (power)
        snprintf(text, sizeof "e-999", "e%d", power % 1000);
}

bool burin_write_decimal(burin_float_format format, uint64_t bits, char text[BURIN_DECIMAL_SIZE])
{
    uint64_t magnitude = bits & (sign_bit(format) - 1);
    if (bits != magnitude)
        *text++ = '-';
    if (magnitude >= first_non_finite(format)) {
        memcpy(text, magnitude == default_nan(format) ? "nan" : "inf", sizeof "nan");
        return magnitude == default_nan(format) || magnitude == first_non_finite(format);
    }
    decimal exact, rounded;
    make_zero(&exact);
    make_zero(&rounded);
    to_decimal(format, magnitude, &exact);
    /* A small whole number keeps its digits: 65504, though 65500 is the same half float. */
    int whole = exact.count + (int)exact.exponent;
    /* One unit in any of this many digits is more than half a unit in a normal float's last place.
     */
    const int weighty = magnitude >> format.fraction_bits ? (format.fraction_bits + 1) * 3 / 10 : 0;
    for (int count = whole > 0 && whole < 8 ? whole : 1; count <= exact.count; count++) {
        if (count < weighty && count < exact.count && exact.digits[count] != '0' &&
            exact.digits[count] != '9')
            continue;
        round_decimal(&exact, count, &rounded);
        if (to_binary(format, &rounded) == magnitude)
            break;
    }
    lay_out(&rounded, text);
    return true;
}
