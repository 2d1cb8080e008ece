/* Floats to decimals and back, exactly. Only integers are used, so neither the locale nor the
 * rounding mode has a say, and every width is rounded once, directly from the digits. */
#ifndef BURIN_SUPPORT_DECIMAL_H
#define BURIN_SUPPORT_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool burin_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

typedef struct burin_float_format {
    uint8_t exponent_bits, fraction_bits;
    bool lacks_infinity; /* The top exponent holds numbers too, and all ones is the only NaN. */
} burin_float_format;

enum { BURIN_DECIMAL_SIZE = 32 };

/* Reads a decimal, `inf` or `nan`. False if it is none of these, or too large for the format. */
bool burin_read_decimal(burin_float_format format, const char *text, size_t length, uint64_t *bits);

/* Writes a short text that reads back as these bits. Returns false for a NaN other than the default
 * one. */
bool burin_write_decimal(burin_float_format format, uint64_t bits, char text[BURIN_DECIMAL_SIZE]);

#endif
