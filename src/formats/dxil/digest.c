/* The digest that Direct3D checks before it accepts a container. It is MD5 (RFC 1321), but for
 * where the last block holds the length. */
#include "formats/dxil/container.h"

#include <string.h>

enum { BLOCK_SIZE = 64, MAX_TAIL = 55 };

/* The whole part of 2^32 * |sin(i + 1)|. */
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

/* In each round, step i takes the word `first + stride * i` of the block. */
#define STEP(mix, a, b, c, d, i, first, stride, turn)                                              \
    ((a) += words[((first) + (stride) * (i)) % 16] + sines[i] + mix(b, c, d),                      \
     (a) = ((a) << (turn) | (a) >> (32 - (turn))) + (b))
#define FOUR_STEPS(mix, i, first, stride, turn0, turn1, turn2, turn3)                              \
    (STEP(mix, a, b, c, d, i, first, stride, turn0),                                               \
     STEP(mix, d, a, b, c, (i) + 1, first, stride, turn1),                                         \
     STEP(mix, c, d, a, b, (i) + 2, first, stride, turn2),                                         \
     STEP(mix, b, c, d, a, (i) + 3, first, stride, turn3))
#define ROUND(mix, i, ...)                                                                         \
    (FOUR_STEPS(mix, i, __VA_ARGS__), FOUR_STEPS(mix, (i) + 4, __VA_ARGS__),                       \
     FOUR_STEPS(mix, (i) + 8, __VA_ARGS__), FOUR_STEPS(mix, (i) + 12, __VA_ARGS__))

static inline uint32_t choose_by_first(uint32_t x, uint32_t y, uint32_t z)
{
    return z ^ (x & (y ^ z));
}

static inline uint32_t choose_by_last(uint32_t x, uint32_t y, uint32_t z)
{
    return (x & z) + (y & ~z);
}

static inline uint32_t parity(uint32_t x, uint32_t y, uint32_t z)
{
    return x ^ (y ^ z);
}

static inline uint32_t flip(uint32_t x, uint32_t y, uint32_t z)
{
    return y ^ (x | ~z);
}

static void compress(uint32_t state[4], const uint8_t *block)
{
    uint32_t words[16];
    for (unsigned i = 0; i < 16; i++, block += 4)
        words[i] = block[0] | (uint32_t)block[1] << 8 | (uint32_t)block[2] << 16 |
                   (uint32_t)block[3] << 24;
    uint32_t a = state[0];
    uint32_t b = state[1];
    uint32_t c = state[2];
    uint32_t d = state[3];
    ROUND(choose_by_first, 0, 0, 1, 7, 12, 17, 22);
    ROUND(choose_by_last, 16, 1, 5, 5, 9, 14, 20);
    ROUND(parity, 32, 5, 3, 4, 11, 16, 23);
    ROUND(flip, 48, 0, 7, 6, 10, 15, 21);
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

void burin_dxil_digest(const uint8_t *bytes, size_t size, uint8_t digest[BURIN_DXIL_DIGEST_SIZE])
{
    uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const size_t tail = size % BLOCK_SIZE;
    for (size_t i = 0; i < size - tail; i += BLOCK_SIZE)
        compress(state, bytes + i);

    /* The last block starts and ends with the length, and has the tail between if that fits. */
    uint8_t block[BLOCK_SIZE] = {0};
    uint8_t *rest = tail > MAX_TAIL ? block : block + 4;
    memcpy(rest, bytes + size - tail, tail);
    rest[tail] = 0x80;
    if (tail > MAX_TAIL) {
        compress(state, block);
        memset(block, 0, sizeof block);
    }
    burin_dxil_store_word(block, (uint32_t)size * 8);
    burin_dxil_store_word(block + BLOCK_SIZE - 4, (uint32_t)size * 2 | 1);
    compress(state, block);
    for (size_t i = 0; i < 4; i++)
        burin_dxil_store_word(digest + 4 * i, state[i]);
}
