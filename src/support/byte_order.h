#ifndef BURIN_SUPPORT_BYTE_ORDER_H
#define BURIN_SUPPORT_BYTE_ORDER_H

#include <stdint.h>

static inline uint32_t burin_swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

#endif
