/* A quick hash for tables. Nothing that reaches the output may depend on it. */
#ifndef BURIN_SUPPORT_HASH_H
#define BURIN_SUPPORT_HASH_H

#include <stdint.h>

/* Returns `hash` combined with one more word. */
static inline uint32_t burin_hash(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9E3779B1U;
    return hash ^ (hash >> 15);
}

/* Hashes three words and a seed. It is faster than a chain of burin_hash(), whose steps wait for
 * each other. */
static inline uint32_t burin_hash_three(uint32_t a, uint32_t b, uint32_t c, uint32_t seed)
{
    const uint64_t sum = (a | (uint64_t)seed << 32) * UINT64_C(0x9E3779B97F4A7C15) +
                         (b | (uint64_t)c << 32) * UINT64_C(0xC2B2AE3D27D4EB4F);
    return (uint32_t)(((sum ^ sum >> 32) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* The least power of two that is at least `count`, and at least 16. */
static inline uint32_t burin_table_size(uint32_t count)
{
    uint32_t size = 16;
    while (size < count && size < UINT32_C(1) << 31)
        size *= 2;
    return size;
}

#endif
