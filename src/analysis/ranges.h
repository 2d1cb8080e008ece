/* Range analysis. What is certain of a number, whatever the inputs and whatever freedoms a driver
 * takes. Each question looks a bounded way back through the instructions that compute the number.
 */
#ifndef BURIN_ANALYSIS_RANGES_H
#define BURIN_ANALYSIS_RANGES_H

#include "ir/module.h"

/* Of a float. The first five say what it is not, so a NaN has them all, and -0 is not negative. */
enum burin_range_fact {
    BURIN_NOT_NEGATIVE = 1 << 0,
    BURIN_NOT_POSITIVE = 1 << 1,
    BURIN_AT_MOST_ONE = 1 << 2,
    BURIN_AT_LEAST_MINUS_ONE = 1 << 3,
    BURIN_INTEGRAL = 1 << 4, /* It has no fraction. */
    BURIN_NUMBER = 1 << 5,   /* It is no NaN. */
    BURIN_FINITE = 1 << 6,   /* Nor an infinity. */
};

/* Of an integer, read as unsigned. */
typedef struct burin_bounds {
    uint64_t most;
    uint64_t may_set; /* Every other bit is clear. */
} burin_bounds;

/* Returns the burin_range_fact bits that hold for one component of a float value. The component is
 * ignored for a scalar. */
unsigned burin_float_facts_of(const burin_module *m, burin_ref value, unsigned component);

/* Returns the upper bound and the known bits of one component of an integer value. */
burin_bounds burin_bounds_of(const burin_module *m, burin_ref value, unsigned component);

/* The bounds of scalars, by ref. All zeros means that they are not known yet. */
typedef struct burin_known_bounds {
    burin_bounds *items;
    uint32_t count;
} burin_known_bounds;

/* The same for a pass that asks of every value in turn. It keeps the answer in `known`, so that
 * later searches end there. */
burin_bounds burin_learn_bounds(const burin_module *m, burin_known_bounds known, burin_ref value,
                                unsigned component);

/* Returns the burin_range_fact bits of the float that has this width and encoding. */
unsigned burin_facts_of_bits(unsigned width, uint64_t bits);

#endif
