/* The records that some roots refer to, directly or not. A function refers to all of its body. A
 * record's mark says whether it has been found. */
#ifndef BURIN_ANALYSIS_REACHABILITY_H
#define BURIN_ANALYSIS_REACHABILITY_H

#include "ir/module.h"

typedef struct burin_reach {
    burin_module *m;
    bool skips_debug;
    burin_refs found;
} burin_reach;

burin_reach burin_start_reach(burin_module *m);
void burin_reach_from(burin_reach *reach, burin_ref root);

/* Starts again, at the cost of what was found. */
void burin_forget_reach(burin_reach *reach);

static inline bool burin_is_reached(const burin_reach *reach, burin_ref ref)
{
    return burin_at(reach->m, ref)->mark;
}

#endif
