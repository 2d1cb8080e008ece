/* The forward walk's log of loads and stores. Accesses that may alias are chained, and a sub-pass
 * searches a bounded distance back along one chain, so the whole walk stays linear. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_MEMORY_LOG_H
#define BURIN_PASSES_OPT_SIMPLIFY_MEMORY_LOG_H

#include "analysis/alias.h"
#include "passes/opt/simplify/simplify.h"

/* The state of a backward search from one access. */
typedef struct burin_lookback {
    burin_walk *w;
    burin_ref ref;
    bool is_load;
    burin_path path;
    burin_lead lead;
    uint32_t *chain;        /* Its head, which stays in place until another search starts. */
    uint32_t next, horizon; /* Nothing at or before the horizon can be relied on. */
    unsigned steps;

    /* What burin_look_back() last found, and how it overlaps `path`. */
    uint32_t index;
    burin_access found;
    burin_path found_path;
    burin_overlap overlap;
} burin_lookback;

/* Finds the next earlier access that may overlap. Returns false if there is none within reach. */
bool burin_look_back(burin_lookback *look);

/* Returns a copy of the search that finds only stores which can be delayed until this one, because
 * control cannot have left in between. */
burin_lookback burin_look_for_stores(const burin_lookback *look);

/* Removes the store that is entry `index` of the log. */
void burin_drop_store(burin_walk *w, uint32_t index);

/* If the path ends in a constant component of a vector, sets `component` to it and returns true. */
bool burin_ends_in_component(const burin_module *m, const burin_path *path, uint32_t *component);

/* Returns `vector` with each entry of `components` that is not 0 inserted. New code goes before
 * `before`. */
burin_ref burin_insert_components(burin_walk *w, burin_ref before, burin_ref vector,
                                  const burin_ref *components);

/* The memory sub-passes. Each takes a search that has not started. */
burin_ref burin_recall_value(burin_lookback *look);  /* Returns the load's value, or 0. */
bool burin_remove_overwritten(burin_lookback *look); /* True if it removed a store. */
bool burin_combine_stores_at(burin_lookback *look);  /* True if it widened the store. */

#endif
