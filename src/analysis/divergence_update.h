/* Divergence that follows a module's edits, in time that depends on what they change.
 *
 * It is exact for instructions whose operands change, and for the results of a new `if`. Other new
 * params are divergent, and an older param never becomes uniform again. An edit that may change
 * where invocations meet needs the whole analysis once more. */
#ifndef BURIN_ANALYSIS_DIVERGENCE_UPDATE_H
#define BURIN_ANALYSIS_DIVERGENCE_UPDATE_H

#include "analysis/edit_index.h"
#include "ir/side_table.h"

/* All zeros until the analysis has run. */
typedef struct burin_tracked_divergence {
    /* For a value, 1 if it diverges. For a branch or a return, 1 if its operand does. */
    burin_side_table diverges;
    uint32_t analyzed; /* The nodes from this one on are newer than the whole analysis. */
} burin_tracked_divergence;

/* Analyzes the whole module, which must be valid. */
void burin_track_divergence(burin_tracked_divergence *d, const burin_module *m);

/* Follows the index's edited nodes, which must be complete, and empties their list. If it cannot,
 * it sets `analyzed` to 0. */
void burin_update_divergence(burin_tracked_divergence *d, burin_edit_index *x);

#endif
