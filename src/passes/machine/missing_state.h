/* The warning for fixed functions that a target lacks, and that stay undone for want of state. */
#ifndef BURIN_PASSES_MACHINE_MISSING_STATE_H
#define BURIN_PASSES_MACHINE_MISSING_STATE_H

#include "support/report.h"

typedef enum burin_missing_state {
    BURIN_MISSING_CLIP_DISTANCES = 1 << 0,
    BURIN_MISSING_COLOR_FORMATS = 1 << 1,
    BURIN_MISSING_VERTEX_FORMATS = 1 << 2,
} burin_missing_state;

/* Adds to what the report's warning says is missing. */
void burin_warn_of_missing_state(burin_report *report, burin_missing_state missing);

#endif
