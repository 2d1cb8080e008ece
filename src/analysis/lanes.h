/* Where a vector's component comes from, seen through the operations that only move components. */
#ifndef BURIN_ANALYSIS_LANES_H
#define BURIN_ANALYSIS_LANES_H

#include "ir/module.h"

/* It may be known as a scalar, as a component of a vector, or both; as neither, it is undefined. */
typedef struct burin_lane {
    burin_ref scalar;
    burin_ref vector;
    size_t index; /* As 12 bytes, GCC would return this through memory, which stalls. */
} burin_lane;

/* `vector` has at most BURIN_MOST_LANES components. */
burin_lane burin_trace_lane(const burin_module *m, burin_ref vector, uint32_t index);
burin_lane burin_lane_of_scalar(const burin_module *m, burin_ref scalar);

#endif
