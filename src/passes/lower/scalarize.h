/* Splitting arithmetic into narrower pieces. */
#ifndef BURIN_PASSES_LOWER_SCALARIZE_H
#define BURIN_PASSES_LOWER_SCALARIZE_H

#include "passes/context.h"

/* Asks `lanes_for` about each arithmetic instruction and derivative; 0 leaves it alone. Any other
 * answer makes it componentwise operations of at most that many lanes, and moves of components.
 * modf_store and frexp_store become modf or frexp and a store. What is left unused is for dce.
 *
 * These stay as they are: extract_dynamic and insert_dynamic, the packing of doubles, conversions
 * with a rounding mode, and whatever has a type that may only be stored, or is not IEEE's. */
bool burin_scalarize_where(burin_pass_context *c,
                           unsigned (*lanes_for)(const burin_module *, burin_ref));

/* The most lanes in one operation. */
typedef struct burin_lane_limits {
    unsigned lanes, lanes_16;
} burin_lane_limits;

/* What the options `lanes` and `lanes-16` allow, or where they are BURIN_OMITTED, the target. */
burin_lane_limits burin_limit_lanes(const burin_pass_context *c, uint32_t lanes, uint32_t lanes_16);

static inline unsigned burin_lanes_allowed(burin_lane_limits limits, unsigned bits)
{
    return bits == 16 ? limits.lanes_16 : limits.lanes;
}

#endif
