/* Shader info: what a driver must know of an entry point to set the hardware up. It may
 * overestimate, but never underestimates, and it is stale once the module changes. */
#ifndef BURIN_ANALYSIS_SUMMARY_H
#define BURIN_ANALYSIS_SUMMARY_H

#include "ir/module.h"

enum burin_total {
#define TOTAL(id, name) BURIN_TOTAL_##id,
#include "analysis/summary.def"
#undef TOTAL
    BURIN_TOTAL_COUNT
};

typedef struct burin_summary {
    uint64_t totals[BURIN_TOTAL_COUNT];
    burin_refs built_ins; /* Those that it reads or writes, with repeats; in the scratch arena. */
} burin_summary;

/* Fills `*summary` from the functions that `entry` can reach, whether their accesses are lowered or
 * not. */
void burin_summarize(const burin_module *m, burin_ref entry, burin_summary *summary);

#endif
