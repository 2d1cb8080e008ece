/* How often a loop repeats. */
#ifndef BURIN_ANALYSIS_LOOPS_H
#define BURIN_ANALYSIS_LOOPS_H

#include "ir/module.h"

#define BURIN_UNKNOWN_TRIPS UINT32_MAX

/* SPIR-V's Loop Control. */
enum { BURIN_UNROLL_HINT = 1 << 0, BURIN_DONT_UNROLL_HINT = 1 << 1 };

typedef struct burin_trips {
    uint32_t repeats; /* The back edge is taken at most this often; or BURIN_UNKNOWN_TRIPS. */
    burin_ref test;   /* The exit that says so: a jump_if, or an `if` with an arm that leaves. */
} burin_trips;

/* Steps each counter that an exit tests, as the shader would, for up to `most` repeats. */
burin_trips burin_count_trips(const burin_module *m, burin_ref loop, uint32_t most);

/* Is it a param of the loop that goes through the numbers below `count`, upwards or downwards? The
 * loop must repeat, and its body must have one way on, at its end. */
bool burin_counts_through(const burin_module *m, burin_ref loop, burin_ref wanted, uint32_t count);

uint32_t burin_loop_hints(const burin_module *m, burin_ref loop);

/* The jump that repeats the loop, or 0. */
burin_ref burin_back_edge(const burin_module *m, burin_ref loop);

#endif
