/* Trip count analysis. */
#ifndef BURIN_ANALYSIS_LOOPS_H
#define BURIN_ANALYSIS_LOOPS_H

#include "ir/module.h"

#define BURIN_UNKNOWN_TRIPS UINT32_MAX

/* SPIR-V's Loop Control. */
enum { BURIN_UNROLL_HINT = 1 << 0, BURIN_DONT_UNROLL_HINT = 1 << 1 };

typedef struct burin_trip_count {
    uint32_t repeats; /* The back edge is taken at most this often; or BURIN_UNKNOWN_TRIPS. */
    burin_ref test;   /* The exit that says so: a jump_if, or an `if` with an arm that leaves. */
} burin_trip_count;

/* Returns a loop's trip count, by evaluating each induction variable that an exit tests for up to
 * `most` iterations. */
burin_trip_count burin_count_trips(const burin_module *m, burin_ref loop, uint32_t most);

/* True if `wanted` is a param of the loop that takes each value below `count`, upward or downward.
 * The loop must repeat, and its body must reach the continue region only from its end. */
bool burin_counts_through(const burin_module *m, burin_ref loop, burin_ref wanted, uint32_t count);

/* Returns the param `i` of a loop of the form `for (i = first; i < n; i++)`, whose `first` is a
 * constant that is not negative, and stores that; or returns 0. Such a counter never wraps. */
burin_ref burin_rising_counter(const burin_module *m, burin_ref loop, uint32_t *first);

/* Returns a loop's Loop Control mask. */
uint32_t burin_loop_hints(const burin_module *m, burin_ref loop);

/* Returns the jump that repeats a loop, or 0. */
burin_ref burin_back_edge(const burin_module *m, burin_ref loop);

#endif
