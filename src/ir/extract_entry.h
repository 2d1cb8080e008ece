/* Copies one entry point at a time, with all that it uses, into a module of its own. A copy costs
 * only its own size, so work that looks at a whole module stays linear over many entry points. */
#ifndef BURIN_IR_EXTRACT_ENTRY_H
#define BURIN_IR_EXTRACT_ENTRY_H

#include "ir/module.h"

typedef struct burin_extractor {
    const burin_module *source;
    burin_module copy;
    burin_refs common;    /* The declarations that bear on every entry point. */
    burin_ref *modes;     /* By ref: a function's first execution mode, and a mode's next. */
    burin_ref *copies;    /* By ref of the source. */
    burin_refs originals; /* Of the latest copy, in its order. */
} burin_extractor;

/* Prepares to copy entry points from `source`. Returns false when out of memory, which is reported
 * to the arena. Call burin_stop_extracting() either way. */
bool burin_start_extracting(burin_extractor *x, const burin_module *source, burin_arena *arena);

/* Frees the copy. */
void burin_stop_extracting(burin_extractor *x);

/* Returns the entry point in `x->copy`, which may only be read, and only until the next call. */
burin_ref burin_extract_entry(burin_extractor *x, burin_ref entry);

#endif
