/* The forward walk's log of loads and stores. Those that may touch the same memory are chained, and
 * an ingredient looks a bounded way back along one chain, so the whole walk stays linear. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_MEMORY_LOG_H
#define BURIN_PASSES_OPT_SIMPLIFY_MEMORY_LOG_H

#include "analysis/alias.h"
#include "passes/opt/simplify/simplify.h"

/* A look back from one access. */
typedef struct burin_lookback {
    burin_walk *w;
    burin_ref ref;
    burin_path path;
    uint32_t next, horizon; /* Nothing at or before the horizon can be relied on. */
    unsigned steps;

    /* What burin_look_back() last found, and how that lies against `path`. */
    uint32_t index;
    burin_access found;
    burin_path found_path;
    burin_overlap overlap;
} burin_lookback;

/* Finds the next earlier access that is not disjoint. False if there is none within reach. */
bool burin_look_back(burin_lookback *look);

/* A look back for stores that can be put off until this one: control cannot have left in between.
 */
burin_lookback burin_look_for_stores(const burin_lookback *look);

void burin_drop_store(burin_walk *w, uint32_t index);

/* The lane of a vector that the path ends with; false if it ends otherwise. */
bool burin_ends_in_lane(const burin_module *m, const burin_path *path, uint32_t *lane);

/* The vector with those of `lanes` that are not 0 put in. */
burin_ref burin_insert_lanes(burin_walk *w, burin_ref before, burin_ref vector,
                             const burin_ref *lanes);

/* The ingredients. Each is given a look back that has not begun. */
burin_ref burin_recall_value(burin_lookback *look);  /* copy_prop_vars.c; 0 if not known. */
bool burin_remove_overwritten(burin_lookback *look); /* dead_writes.c */
bool burin_combine_stores_at(burin_lookback *look);  /* combine_stores.c; widens the store. */

#endif
