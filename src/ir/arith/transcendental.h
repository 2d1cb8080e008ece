/* The transcendental primitives, on the bits of 64-bit floats. They are good to about 50 bits,
 * which leaves ample room for results of 16 and 32. */
#ifndef BURIN_IR_ARITH_TRANSCENDENTAL_H
#define BURIN_IR_ARITH_TRANSCENDENTAL_H

#include <stdint.h>

/* Returns the sine of `x`, or NaN beyond 2^40, where the angle can no longer be reduced. */
uint64_t burin_sine(uint64_t x);

/* Returns the cosine of `x`, with the same limit. */
uint64_t burin_cosine(uint64_t x);

/* Returns the arctangent of `x`. */
uint64_t burin_arctangent(uint64_t x);

/* Returns 2^x. */
uint64_t burin_power_of_two(uint64_t x);

/* Returns the base-2 logarithm of `x`. */
uint64_t burin_binary_log(uint64_t x);

#endif
