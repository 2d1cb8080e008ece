/* The host's own view of each format, and seeded numbers to try. No arithmetic of the library's
 * is used here. */
#ifndef BURIN_TESTS_FOLD_HOST_H
#define BURIN_TESTS_FOLD_HOST_H

#include "ir/arith/evaluate.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

uint64_t low_bits(uint64_t bits, unsigned width);

double decode(burin_format format, uint64_t bits);

/* Rounds in the host's current mode. */
uint64_t encode(burin_format format, double x);

/* Bit for bit, but that all NaNs are alike. */
bool same_float(burin_format format, uint64_t a, uint64_t b);

uint64_t random_bits(void);

/* These favour the edges of the format, and sparse bits, which make ties and cancellation. */
uint64_t random_integer(unsigned width);
uint64_t random_float(burin_format format);

burin_value scalar(burin_format format, uint64_t bits);

#endif
