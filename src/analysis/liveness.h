/* Liveness analysis. The values that an edge carries are live on that edge only, and debug info
 * keeps nothing live. The result is stale once the module changes. */
#ifndef BURIN_ANALYSIS_LIVENESS_H
#define BURIN_ANALYSIS_LIVENESS_H

#include "analysis/flow.h"

/* A live range in one block: the value is live after each position before `until`. */
typedef struct burin_live_range {
    uint32_t block, definition, until;
} burin_live_range;

typedef struct burin_liveness {
    burin_flow flow;
    uint32_t *until;            /* By position, for the value that is defined there. */
    burin_live_range *entering; /* Of values from other blocks: by block, then by definition. */
    uint32_t *first_entering;   /* By block. */
} burin_liveness;

/* Analyzes every function into `*live`. Returns false when out of memory. If the live sets outgrow
 * a generous multiple of the code, values are assumed to live until their function ends, as
 * registers always are. */
bool burin_find_liveness(burin_liveness *live, const burin_module *m);

/* True if `value` is live just after the instruction `ref`. Both must be in a function. */
bool burin_is_live_after(const burin_liveness *live, burin_ref value, burin_ref ref);

/* True if either value is live where the other is defined. */
bool burin_interfere(const burin_liveness *live, burin_ref a, burin_ref b);

typedef struct burin_pressure {
    uint32_t values;
    uint32_t components; /* A value that is no scalar, vector or matrix counts as one. */
} burin_pressure;

/* Returns the peak register pressure of any one function, not counting variables and registers. */
burin_pressure burin_peak_pressure(const burin_liveness *live);

#endif
