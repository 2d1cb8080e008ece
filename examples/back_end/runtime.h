/* What the generated C includes. Every scalar is held as its bits in a uint64_t; widths are
 * constants, so the C compiler folds all the generality away. */
#ifndef BACK_END_RUNTIME_H
#define BACK_END_RUNTIME_H

#include "shader.h"

#include <math.h>
#include <string.h>

static inline uint64_t cut(uint64_t bits, uint64_t width)
{
    return width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits;
}

static inline uint64_t extend(uint64_t bits, uint64_t width)
{
    const uint64_t sign = UINT64_C(1) << (width - 1) % 64;
    return width ? (cut(bits, width) ^ sign) - sign : 0;
}

static inline double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

/* A fraction that rounds up carries into the exponent. */
static inline uint64_t to_half(double real)
{
    const uint64_t sign = signbit(real) ? 0x8000 : 0;
    if (!(fabs(real) < 65520))
        return sign | (isnan(real) ? 0x7e00 : 0x7c00);
    const int exponent = fabs(real) < 0x1p-14 ? -14 : ilogb(real);
    const uint64_t steps = (uint64_t)nearbyint(ldexp(fabs(real), 10 - exponent));
    return sign | (((uint64_t)(exponent + 14) << 10) + steps);
}

static inline double to_real(uint64_t bits, unsigned width)
{
    const uint32_t word = (uint32_t)bits;
    float single = 0;
    double real = 0;
    memcpy(&single, &word, sizeof single);
    memcpy(&real, &bits, sizeof real);
    if (width == 16)
        return from_half(bits);
    return width == 32 ? single : real;
}

static inline uint64_t from_real(double real, unsigned width)
{
    const float single = (float)real;
    uint32_t word = 0;
    uint64_t bits = 0;
    memcpy(&word, &single, sizeof word);
    memcpy(&bits, &real, sizeof bits);
    if (width == 16)
        return to_half(real);
    return width == 32 ? word : bits;
}

/* What a shader leaves undefined must not be undefined in C. */
static inline uint64_t quotient(int64_t a, int64_t b)
{
    return b == 0 || b == -1 ? 0 - (uint64_t)a : (uint64_t)(a / b);
}

static inline int64_t modulo(int64_t a, int64_t b)
{
    const int64_t rest = b == 0 || b == -1 ? 0 : a % b;
    return rest && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline uint64_t high_product(uint64_t a, uint64_t b, unsigned width)
{
    const uint64_t first = (a >> 32) * cut(b, 32) + (cut(a, 32) * cut(b, 32) >> 32);
    const uint64_t second = cut(a, 32) * (b >> 32) + cut(first, 32);
    return width < 64 ? a * b >> width : (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

static inline uint64_t count_bits(uint64_t bits)
{
    uint64_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

static inline uint64_t reverse_bits(uint64_t bits, unsigned width)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static inline uint64_t highest_bit(uint64_t bits)
{
    uint64_t position = UINT64_MAX;
    for (; bits; bits >>= 1)
        position++;
    return position;
}

static inline double least(double a, double b)
{
    return b < a || isnan(a) || (a == b && signbit(b)) ? b : a;
}

static inline double most(double a, double b)
{
    return -least(-a, -b);
}

static inline double fused(double a, double b, double c, unsigned width)
{
    return width == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static inline double smooth(double t)
{
    return t * t * (3 - 2 * t);
}

#define S(bits) ((int64_t)extend(bits, width))
#define R(bits) to_real(bits, width)
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#define INTEGER(name, bits)                                                                        \
    static inline uint64_t op_##name(unsigned to, unsigned width, uint64_t a, uint64_t b,          \
                                     uint64_t c, uint64_t d)                                       \
    {                                                                                              \
        (void)width, (void)b, (void)c, (void)d;                                                    \
        return cut((uint64_t)(bits), to);                                                          \
    }
#define REAL(name, real) INTEGER(name, from_real(real, to))
#include "arithmetic.def"

/* Memory is little-endian and robust: out of range, a load gives 0 and a store does nothing. */
static inline uint64_t load(shader_memory memory, uint64_t at, unsigned width)
{
    uint64_t bits = 0;
    for (unsigned i = 0; at + width / 8 <= memory.size && i < width / 8; i++)
        bits |= (uint64_t)memory.bytes[at + i] << 8 * i;
    return bits;
}

static inline void store(shader_memory memory, uint64_t at, unsigned width, uint64_t bits)
{
    for (unsigned i = 0; at + width / 8 <= memory.size && i < width / 8; i++)
        memory.bytes[at + i] = (uint8_t)(bits >> 8 * i);
}

/* A buffer's handle is its number among those of all the sets. */
static inline shader_memory buffer(const shader_group *group, uint64_t handle)
{
    return handle < group->buffer_count ? group->buffers[handle] : (shader_memory){0};
}

#endif
