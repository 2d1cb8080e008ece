/* Dominance during a forward walk. Scope is lexical, so an earlier instruction dominates the
 * current one while the region that it stands in is still open. */
#ifndef BURIN_PASSES_MACHINE_OPEN_REGIONS_H
#define BURIN_PASSES_MACHINE_OPEN_REGIONS_H

#include "ir/ir.h"

/* The marker that begins each open region, outermost first. All zeros is the state at the start. */
typedef burin_refs burin_open_regions;

typedef struct burin_region_place {
    uint32_t depth; /* From 1, so all zeros is no place. */
    burin_ref marker;
} burin_region_place;

/* Must be told of every instruction of a function, in order. */
static inline void burin_track_regions(const burin_module *m, burin_open_regions *open,
                                       burin_ref ref)
{
    if (!burin_is(m, ref, BURIN_IS_MARKER))
        return;
    const burin_op op = burin_op_of(m, ref);
    if (!burin_opens_construct(op) && open->count)
        open->count--;
    if (op != BURIN_OP_END)
        (void)burin_push(m->scratch, *open, ref);
}

/* Returns the region that the walk is in. */
static inline burin_region_place burin_current_region(const burin_open_regions *open)
{
    return (burin_region_place){open->count, open->count ? open->items[open->count - 1] : 0};
}

/* True if what the walk has passed in that region dominates the current instruction. */
static inline bool burin_is_region_open(const burin_open_regions *open, burin_region_place place)
{
    return place.depth && place.depth <= open->count &&
           open->items[place.depth - 1] == place.marker;
}

#endif
