/* Divides shared, scratch and constant memory into segments, such that each access stays within
 * one. A back end whose memory is typed, or that keeps small arrays in registers, can then declare
 * an array for each. It goes by the accesses' ranges, so a segment is usually one variable. */
#ifndef BURIN_ANALYSIS_MEMORY_SEGMENTS_H
#define BURIN_ANALYSIS_MEMORY_SEGMENTS_H

#include "ir/module.h"

typedef struct burin_segment {
    uint32_t mode;       /* Shared, local for scratch memory, or private for constant data. */
    uint32_t start, end; /* In bytes, and at whole words. */
    uint8_t widths; /* Of the scalars that are accessed. Each number of bits is its own mask. */
    bool has_integers;
    bool is_misaligned; /* Some scalar may not be a whole number of its own size from the start. */
} burin_segment;

typedef struct burin_segments {
    BURIN_VECTOR(burin_segment) all; /* By mode, and then by start. */
    uint32_t *by_ref;                /* Of an access: the position of its segment. */
} burin_segments;

/* False only if the module has no access to them. */
bool burin_may_have_segments(const burin_module *m);

/* True for an intrinsic that accesses one of those three kinds of memory. */
bool burin_is_in_segment(burin_op op);

/* Finds those of a function, or with 0 of all together, in scratch memory. Returns false when out
 * of memory. */
bool burin_find_segments(const burin_module *m, burin_ref func, burin_segments *segments);

#endif
