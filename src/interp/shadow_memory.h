/* Shadow memory: a sparse map of bytes, each with its type and a mask of its undefined bits. All
 * that a shader reads or writes has an address in one: buffers, texels and varyings alike. */
#ifndef BURIN_INTERP_SHADOW_MEMORY_H
#define BURIN_INTERP_SHADOW_MEMORY_H

#include "ir/arith/ieee.h"
#include "ir/module.h"

/* A scalar. The bits that are set in `unknown` are undefined. */
typedef struct burin_cell {
    uint64_t bits, unknown;
} burin_cell;

#define BURIN_UNDEFINED ((burin_cell){0, UINT64_MAX})

/* Returns a fully defined cell. */
static inline burin_cell burin_known(uint64_t bits)
{
    return (burin_cell){bits, 0};
}

/* A burin_class, and above it a size in bytes. A device address is of BURIN_CLASS_OTHER. */
typedef uint8_t burin_scalar;

#define BURIN_SCALAR(kind, bytes) ((burin_scalar)((kind) | (bytes) << 3))
#define BURIN_U32 BURIN_SCALAR(BURIN_CLASS_UINT, 4)
#define BURIN_F32 BURIN_SCALAR(BURIN_CLASS_FLOAT, 4)

static inline burin_class burin_scalar_class(burin_scalar scalar)
{
    return (burin_class)(scalar & 7);
}

static inline unsigned burin_scalar_bytes(burin_scalar scalar)
{
    return scalar >> 3;
}

/* Returns a mask of the bits that a scalar of this type has. */
static inline uint64_t burin_scalar_mask(burin_scalar scalar)
{
    return burin_truncate_bits(UINT64_MAX, UINT64_C(8) * burin_scalar_bytes(scalar));
}

/* Returns the value of an integer or float, as the nearest double. */
double burin_to_real(burin_scalar scalar, uint64_t bits);

/* Returns the bits of the integer or float that is nearest to `real`. */
uint64_t burin_from_real(burin_scalar scalar, double real);

/* Returns true if the float is a NaN, even if its payload is undefined. */
bool burin_is_some_nan(burin_scalar scalar, burin_cell cell);

/* Returns true if the float is a zero, even if its sign is undefined. */
bool burin_is_some_zero(burin_scalar scalar, burin_cell cell);

/* Returns true if the cell is fully defined, or is such a NaN or zero. */
bool burin_is_definite(burin_scalar scalar, burin_cell cell);

/* Returns the mask of a NaN's bits that are unspecified. */
uint64_t burin_nan_payload(burin_scalar scalar);

typedef enum burin_space_kind {
    BURIN_SPACE_BUFFER,
    BURIN_SPACE_IMAGE, /* Samplers too. */
    BURIN_SPACE_PUSH,
    BURIN_SPACE_DEVICE,
    BURIN_SPACE_SHARED, /* Where it has an explicit layout. */
    BURIN_SPACE_INPUT,
    BURIN_SPACE_OUTPUT,
    BURIN_SPACE_SCRATCH, /* Of one invocation. */
} burin_space_kind;

typedef struct burin_space {
    uint16_t kind;
    uint16_t set; /* For an output, the stage's place in its chain. */
    uint32_t binding;
    uint32_t item; /* Which of an array of descriptors; or a vertex, primitive or pixel. */
} burin_space;

static inline bool burin_same_space(burin_space a, burin_space b)
{
    return a.kind == b.kind && a.set == b.set && a.binding == b.binding && a.item == b.item;
}

typedef struct burin_place {
    burin_space space;
    uint64_t address;
    burin_scalar scalar;
} burin_place;

enum { BURIN_ENTRY_BYTES = 8 };

typedef struct burin_entry {
    burin_space space;
    burin_ref variable; /* The last to write here, if any did. */
    uint64_t address;
    burin_cell cell;
    uint64_t present;                        /* The bits of `cell` that have been written. */
    burin_scalar scalars[BURIN_ENTRY_BYTES]; /* For each byte; 0 if it is absent. */
} burin_entry;

/* All zeros is empty. */
typedef struct burin_shadow_memory {
    BURIN_VECTOR(burin_entry) entries; /* In the order of their first writes. */
    uint32_t *table;
    uint32_t table_size;
    uint64_t spaces; /* A Bloom filter of those that have entries. */
} burin_shadow_memory;

/* Hashes two words, well enough to serve as a source of random numbers. */
static inline uint64_t burin_mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a ^ a >> 29) * UINT64_C(0xD6E8FEB86659FD93) + b + UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

/* Hashes a seed with a space. */
static inline uint64_t burin_mix_space(uint64_t seed, burin_space space)
{
    uint64_t where = (uint64_t)space.kind << 60 | (uint64_t)space.set << 44;
    return burin_mix(seed ^ where, (uint64_t)space.binding << 32 | space.item);
}

/* Copies the bytes that `memory` has at `place` into `*cell`, and returns the mask of their bits.
 * The other bits of `*cell` are unchanged. */
uint64_t burin_shadow_memory_read(const burin_shadow_memory *memory, burin_place place,
                                  burin_cell *cell);

/* Stores a cell at `place`, growing in `arena`. `variable` names it in messages, and may be 0. */
void burin_shadow_memory_write(burin_shadow_memory *memory, burin_arena *arena, burin_place place,
                               burin_cell cell, burin_ref variable);

#endif
