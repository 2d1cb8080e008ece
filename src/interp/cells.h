/* Cells: scalars with a mask of their undefined bits, and the types that they are read as. */
#ifndef BURIN_INTERP_CELLS_H
#define BURIN_INTERP_CELLS_H

#include "interp/host_floats.h"
#include "ir/module.h"

#include <float.h>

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
    /* In two shifts, since one of 64 bits is undefined. */
    const unsigned half = 4 * burin_scalar_bytes(scalar);
    return ~(UINT64_MAX << half << half);
}

/* The general cases of the next two. */
double burin_widen_scalar(burin_scalar scalar, uint64_t bits);
uint64_t burin_round_to_scalar(burin_scalar scalar, double real);

/* Returns the value of an integer or float, as the nearest double. */
static inline double burin_to_real(burin_scalar scalar, uint64_t bits)
{
    /* No mode of the host changes the widening of a normal number. */
    return scalar == BURIN_F32 && burin_is_in_range(BURIN_FLOAT32, bits)
               ? burin_float_of_bits(bits)
               : burin_widen_scalar(scalar, bits);
}

/* Returns the bits of the integer or float that is nearest to `real`. */
static inline uint64_t burin_from_real(burin_scalar scalar, double real)
{
    return scalar == BURIN_F32 && fabs(real) >= FLT_MIN && fabs(real) <= FLT_MAX
               ? burin_narrow_double(BURIN_FLOAT32, burin_bits_of_double(real))
               : burin_round_to_scalar(scalar, real);
}

/* Returns true if the float is a NaN, even if its payload is undefined. */
bool burin_is_some_nan(burin_scalar scalar, burin_cell cell);

/* Returns true if the float is a zero, even if its sign is undefined. */
bool burin_is_some_zero(burin_scalar scalar, burin_cell cell);

/* Returns true if the cell is fully defined, or is such a NaN or zero. */
static inline bool burin_is_definite(burin_scalar scalar, burin_cell cell)
{
    return !cell.unknown || (cell.unknown != UINT64_MAX &&
                             (burin_is_some_zero(scalar, cell) || burin_is_some_nan(scalar, cell)));
}

/* Returns the mask of a NaN's bits that are unspecified. */
uint64_t burin_nan_payload(burin_scalar scalar);

#endif
