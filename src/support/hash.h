/* A quick hash for tables. Nothing that reaches the output may depend on it. */
#ifndef BURIN_SUPPORT_HASH_H
#define BURIN_SUPPORT_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Returns `hash` combined with one more word. */
static inline uint32_t burin_hash(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9E3779B1U;
    return hash ^ (hash >> 15);
}

/* Hashes a 64-bit number. */
static inline uint32_t burin_hash_wide(uint64_t number)
{
    return (uint32_t)((number ^ number >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

/* Hashes three words and a seed. It is faster than a chain of burin_hash(), whose steps wait for
 * each other. */
static inline uint32_t burin_hash_three(uint32_t a, uint32_t b, uint32_t c, uint32_t seed)
{
    const uint64_t sum = (a | (uint64_t)seed << 32) * UINT64_C(0x9E3779B97F4A7C15) +
                         (b | (uint64_t)c << 32) * UINT64_C(0xC2B2AE3D27D4EB4F);
    return (uint32_t)(((sum ^ sum >> 32) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* Hashes six words and a seed, with multiplications that do not wait for each other. */
static inline uint32_t burin_hash_six(const uint32_t words[6], uint32_t seed)
{
    const uint64_t sum = UINT64_C(0x5BD1E995) * words[0] + UINT64_C(0x27D4EB2F) * words[1] +
                         UINT64_C(0x7FEB352D) * words[2] + UINT64_C(0x2C1B3C6D) * words[3] +
                         UINT64_C(0x297A2D39) * words[4] + UINT64_C(0x68E31DA5) * words[5] +
                         UINT64_C(0x45D9F3B3) * seed;
    return (uint32_t)(sum >> 15 ^ sum >> 37);
}

/* Packs up to eight bytes into a number, which differs for any two texts of one length. It has no
 * loop, whose end would be hard to predict. */
static inline uint64_t burin_pack_bytes(const char *bytes, size_t length)
{
    uint32_t first = 0;
    uint32_t last = 0;
    if (length >= sizeof first) {
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + length - sizeof last, sizeof last);
    } else if (length) {
        first = (uint32_t)(uint8_t)bytes[0] << 8 | (uint8_t)bytes[length / 2];
        last = (uint8_t)bytes[length - 1];
    }
    return (uint64_t)first << 32 | last;
}

/* Compares two keys of one length, without a call if they are short. */
static inline bool burin_same_bytes(const char *a, const char *b, size_t length)
{
    if (length <= sizeof(uint64_t))
        return burin_pack_bytes(a, length) == burin_pack_bytes(b, length);
    const size_t last = length - sizeof(uint64_t);
    return length <= 2 * sizeof(uint64_t) ? memcmp(a, b, sizeof(uint64_t)) == 0 &&
                                                memcmp(a + last, b + last, sizeof(uint64_t)) == 0
                                          : memcmp(a, b, length) == 0;
}

/* Hashes text, eight bytes at a time. */
static inline uint32_t burin_hash_bytes(const char *bytes, size_t length)
{
    uint32_t hash = (uint32_t)length;
    for (;; bytes += sizeof(uint64_t), length -= sizeof(uint64_t)) {
        const bool is_last = length <= sizeof(uint64_t);
        const uint64_t word = burin_pack_bytes(bytes, is_last ? length : sizeof(uint64_t));
        hash = burin_hash_three((uint32_t)word, (uint32_t)(word >> 32), hash, 0);
        if (is_last)
            return hash;
    }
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
