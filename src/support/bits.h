/* Bit scans. */
#ifndef BURIN_SUPPORT_BITS_H
#define BURIN_SUPPORT_BITS_H

#include <stdint.h>

/* Returns the position of the lowest set bit. `bits` must not be 0. */
static inline unsigned burin_count_trailing_zeros(uint32_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctz(bits);
#else
    unsigned count = 0;
    for (; !(bits & 1); bits >>= 1)
        count++;
    return count;
#endif
}

#endif
