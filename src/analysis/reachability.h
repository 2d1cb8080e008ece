/* Reachability: the nodes that some roots refer to, directly or indirectly. A function refers to
 * all of its body. Nodes that are created after the search starts are never reached. */
#ifndef BURIN_ANALYSIS_REACHABILITY_H
#define BURIN_ANALYSIS_REACHABILITY_H

#include "ir/module.h"

typedef struct burin_reach {
    burin_module *m;
    bool skips_debug;
    burin_refs found;
    bool *is_found; /* By ref, for the first `size` nodes. */
    uint32_t size;
} burin_reach;

/* Returns a search that has found nothing yet. Its tables are in scratch memory. */
burin_reach burin_start_reach(burin_module *m);

/* Adds `root`, and all that it refers to, to `reach->found`. */
void burin_reach_from(burin_reach *reach, burin_ref root);

/* Empties the search, in time proportional to what it had found. */
void burin_forget_reach(burin_reach *reach);

/* True if the search has found `ref`. */
static inline bool burin_is_reached(const burin_reach *reach, burin_ref ref)
{
    return ref < reach->size && reach->is_found[ref];
}

#endif
