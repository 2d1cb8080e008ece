/* The region tree. Numbers a function's instructions in order, so that scope, nesting and what lies
 * between two of them are comparisons. An instruction's mark is its position. Debug info has none.
 */
#ifndef BURIN_ANALYSIS_REGIONS_H
#define BURIN_ANALYSIS_REGIONS_H

#include "ir/module.h"

typedef struct burin_position {
    burin_ref ref;
    uint32_t region;
    uint32_t jumps;           /* To it, if it is a label. */
    burin_ref first_jumps[2]; /* Of those. */
} burin_position;

typedef struct burin_region {
    burin_ref marker, opener; /* The one that begins it, and the one that opens its construct. */
    uint32_t parent;
    uint32_t loop; /* The innermost region around it that is a loop's, which may be itself; or 0. */
} burin_region;

/* Item 0 of each is unused. */
typedef struct burin_regions {
    burin_module *m;
    BURIN_VECTOR(burin_position) positions;
    BURIN_VECTOR(burin_region) regions;
} burin_regions;

/* Numbers one function. The result is in scratch memory. */
burin_regions burin_find_regions(burin_module *m, burin_ref func);

/* Returns an instruction's position. */
static inline uint32_t burin_position_of(const burin_regions *r, burin_ref ref)
{
    return burin_at(r->m, ref)->mark;
}

/* Returns the innermost region that holds an instruction. */
static inline const burin_region *burin_region_of(const burin_regions *r, burin_ref ref)
{
    return &r->regions.items[r->positions.items[burin_position_of(r, ref)].region];
}

/* Returns how many jumps lead to a label. */
static inline uint32_t burin_jumps_to(const burin_regions *r, burin_ref label)
{
    return r->positions.items[burin_position_of(r, label)].jumps;
}

/* Returns the first two of those jumps. */
static inline const burin_ref *burin_first_jumps_to(const burin_regions *r, burin_ref label)
{
    return r->positions.items[burin_position_of(r, label)].first_jumps;
}

/* True if `ref` is inside the region, at any depth. */
bool burin_region_holds(const burin_regions *r, const burin_region *region, burin_ref ref);

/* True if `value` is in scope at `user`. */
bool burin_is_in_scope(const burin_regions *r, burin_ref value, burin_ref user);

/* Returns the outermost loop that holds `ref` and begins after `position`, or 0. */
burin_ref burin_loop_since(const burin_regions *r, uint32_t position, burin_ref ref);

/* True if `opener` is an `if` whose arms both yield, and only at their ends. */
bool burin_is_simple_if(const burin_regions *r, burin_ref opener);

#endif
