/* Reads numbers as spirv-opt does, which is not quite as C or `burin opt --set` does. A build that
 * changes tools must get the same constants, to the last bit. */
#include "plan.h"

#include "ir/arith/ieee.h"
#include "support/decimal.h"

#include <string.h>

/* Past this, any hexadecimal float of a length that a command line holds is infinite or zero. */
enum { MAX_EXPONENT = 1 << 24 };

static unsigned digit_value(char c)
{
    const char lower = (char)(c | ('a' - 'A'));
    if (burin_is_digit(c))
        return (unsigned)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : UINT8_MAX;
}

static bool has_hex_prefix(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

bool burin_read_digits(const char *text, const char *end, unsigned base, uint64_t *value)
{
    *value = 0;
    for (const char *at = text; at < end; at++) {
        const unsigned digit = digit_value(*at);
        if (digit >= base || *value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return text < end;
}

bool burin_read_opt_integer(const char *text, const char *end, bool is_signed, unsigned width,
                            uint64_t *bits)
{
    /* Only hexadecimal with no sign ahead of it may set the sign bit. */
    const bool has_sign_bit = is_signed && !has_hex_prefix(text);
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    const unsigned base = has_hex_prefix(text) ? 16 : *text == '0' ? 8 : 10;
    uint64_t value = 0;
    if (!burin_read_digits(text + (base == 16 ? 2 : 0), end, base, &value))
        return false;
    const uint64_t max = UINT64_MAX >> (64 - width + has_sign_bit);
    *bits = (is_negative ? 0 - value : value) & UINT64_MAX >> (64 - width);
    return is_negative ? is_signed && value <= max + 1 : value <= max;
}

/* significand * 2^power, truncated towards zero. The exponent just past the largest spells infinity
 * or a NaN, as it does in a disassembly. */
static uint64_t pack_float(burin_float_format format, uint64_t significand, int64_t power)
{
    const int64_t top = ((int64_t)1 << format.exponent_bits) - 1;
    if (!significand)
        return 0;
    for (; !(significand >> 63); power--)
        significand <<= 1;
    const int64_t exponent = power + 63 + top / 2;
    if (exponent > top)
        return (uint64_t)top << format.fraction_bits;
    const int64_t shift = 63 - format.fraction_bits + (exponent > 0 ? 0 : 1 - exponent);
    /* The leading one of a normal number counts towards its exponent. */
    return (exponent > 0 ? (uint64_t)(exponent - 1) << format.fraction_bits : 0) +
           (shift < 64 ? significand >> shift : 0);
}

/* Reads what follows the 0x. The exponent is required. */
static bool read_hex_float(burin_float_format format, const char *text, uint64_t *bits)
{
    uint64_t significand = 0;
    int64_t power = 0;
    for (bool in_fraction = false; *text != 'p'; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (digit_value(*text) >= 16)
            return false;
        const bool is_full = significand >> 60;
        significand = is_full ? significand : significand << 4 | digit_value(*text);
        power += 4 * ((int64_t)is_full - in_fraction);
    }
    const bool is_negative = *++text == '-';
    text += is_negative || *text == '+';
    int64_t exponent = 0;
    const char *start = text;
    for (; burin_is_digit(*text); text++)
        exponent = exponent < MAX_EXPONENT ? 10 * exponent + (*text - '0') : exponent;
    *bits = pack_float(format, significand, power + (is_negative ? -exponent : exponent));
    return text > start && !*text;
}

static bool read_decimal_float(burin_arena *arena, burin_float_format format, const char *text,
                               uint64_t *bits)
{
    /* A zero in front lets it begin with the point. */
    const size_t length = strlen(text);
    char *padded = burin_arena_allocate(arena, length + 2, 1);
    if (!padded || !burin_is_digit(text[*text == '.']))
        return false;
    padded[0] = '0';
    memcpy(padded + 1, text, length + 1);
    return burin_read_decimal(format, padded, length + 1, bits);
}

/* spirv-opt rounds a half to a 32-bit float first, and then truncates that. */
static bool read_decimal_half(burin_arena *arena, const char *text, uint64_t *bits)
{
    const uint64_t too_large = 0x47800000; /* 65536 */
    if (!read_decimal_float(arena, (burin_float_format){8, 23, false}, text, bits) ||
        *bits >= too_large)
        return false;
    *bits = burin_float_convert(&(burin_float_state){.rounding = BURIN_TOWARD_ZERO}, BURIN_FLOAT16,
                                BURIN_FLOAT32, *bits);
    return true;
}

static bool read_float(burin_arena *arena, unsigned width, const char *text, uint64_t *bits)
{
    const uint8_t exponent = width == 16 ? 5 : width == 32 ? 8 : 11;
    const burin_float_format format = {exponent, (uint8_t)(width - exponent - 1), false};
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    const bool is_read = has_hex_prefix(text) ? read_hex_float(format, text + 2, bits)
                         : width == 16        ? read_decimal_half(arena, text, bits)
                                              : read_decimal_float(arena, format, text, bits);
    *bits |= (uint64_t)is_negative << (width - 1);
    return is_read;
}

bool burin_read_opt_literal(burin_arena *arena, burin_type_info type, const char *text,
                            uint64_t *bits)
{
    *bits = strcmp(text, "true") == 0;
    switch (type.kind) {
    case BURIN_CLASS_BOOL:
        return *bits || strcmp(text, "false") == 0;
    case BURIN_CLASS_UINT:
    case BURIN_CLASS_SINT:
        return burin_read_opt_integer(text, text + strlen(text), type.kind == BURIN_CLASS_SINT,
                                      type.bits, bits);
    case BURIN_CLASS_FLOAT:
        return read_float(arena, type.bits, text, bits);
    default:
        return false;
    }
}
