/* Where each value is still needed. An edge's values are needed on that edge only, and debug info
 * needs nothing. Like the flow that it rests on, this is stale once the module changes. */
#ifndef BURIN_ANALYSIS_LIVENESS_H
#define BURIN_ANALYSIS_LIVENESS_H

#include "analysis/flow.h"

/* A value is live after each position of a block, up to but without `until`. */
typedef struct burin_stretch {
    uint32_t block, definition, until;
} burin_stretch;

typedef struct burin_liveness {
    burin_flow flow;
    uint32_t *until;          /* By position, for the value that is defined there. */
    burin_stretch *entering;  /* Of values from other blocks: by block, then by definition. */
    uint32_t *first_entering; /* By block. */
} burin_liveness;

/* Of every function. False when out of memory. Once the live sets have outgrown a generous multiple
 * of the code, values are taken to live until their function ends, as a register always is. */
bool burin_find_liveness(burin_liveness *live, const burin_module *m);

/* Both stand in a function. */
bool burin_is_live_after(const burin_liveness *live, burin_ref value, burin_ref ref);

/* Is one of the two values live where the other is defined? */
bool burin_interfere(const burin_liveness *live, burin_ref a, burin_ref b);

typedef struct burin_pressure {
    uint32_t values;
    uint32_t components; /* A value that is no scalar, vector or matrix counts as one. */
} burin_pressure;

/* The most that are live at once in any one function, apart from variables and registers. */
burin_pressure burin_peak_pressure(const burin_liveness *live);

#endif
