/* Masks of lanes, and the registers that hold a value for each. A lane is an invocation's index in
 * its subgroup. */
#ifndef BURIN_INTERP_LANES_H
#define BURIN_INTERP_LANES_H

#include "interp/cells.h"

/* The cells of one value, for each invocation that is under way. Those are numbered by slot, and a
 * subgroup's lanes have consecutive slots. */
typedef struct burin_register {
    burin_cell *cells;     /* Slot 0's. */
    uint32_t stride;       /* From one slot's cells to the next's; 0 if all share them. */
    burin_format format;   /* Of a scalar, vector or matrix, */
    uint8_t rows, columns; /* and its shape. */
} burin_register;

static inline burin_cell *burin_slot_cells(const burin_register *value, uint64_t slot)
{
    return value->cells + slot * value->stride;
}

/* Returns the lowest lane in a mask, which must not be empty. */
static inline unsigned burin_first_lane(uint64_t lanes)
{
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(lanes);
#else
    return 63U - (unsigned)burin_leading_zeros(lanes & (0 - lanes));
#endif
}

/* Returns the highest lane in a mask, which must not be empty. */
static inline unsigned burin_last_lane(uint64_t lanes)
{
    return 63U - (unsigned)burin_leading_zeros(lanes);
}

/* Returns the mask that holds only this lane. */
static inline uint64_t burin_lane_bit(unsigned lane)
{
    return UINT64_C(1) << lane;
}

/* Returns the number of lanes in a mask. */
static inline unsigned burin_count_lanes(uint64_t lanes)
{
    lanes -= lanes >> 1 & UINT64_C(0x5555555555555555);
    lanes = (lanes & UINT64_C(0x3333333333333333)) + (lanes >> 2 & UINT64_C(0x3333333333333333));
    lanes = (lanes + (lanes >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (unsigned)(lanes * UINT64_C(0x0101010101010101) >> 56);
}

/* The lanes of a mask, lowest first. */
#define burin_for_mask(lane, mask)                                                                 \
    for (uint64_t lane##_rest = (mask), lane = 0;                                                  \
         lane##_rest && ((lane) = burin_first_lane(lane##_rest), true);                            \
         lane##_rest &= lane##_rest - 1)

#endif
