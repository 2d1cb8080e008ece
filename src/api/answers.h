/* The analyses that a burin_ir keeps, and how edits keep them true. Every edit reports itself here,
 * so that a question between two edits need not walk the module. */
#ifndef BURIN_API_ANSWERS_H
#define BURIN_API_ANSWERS_H

#include "analysis/divergence_update.h"
#include "analysis/liveness.h"
#include "analysis/summary.h"
#include "burin/ir.h"

/* In the scratch arena. Each is all zeros until it is needed. */
typedef struct burin_answers {
    burin_edit_index index;
    bool follows_valid_module; /* The index has seen every edit since a validation. */
    burin_tracked_divergence divergence;

    burin_liveness live;
    /* Dominance outlasts the edits that leave control flow alone. An instruction that was placed
     * since has an anchor: the place in the flow graph that it stands just before. */
    burin_flow flow;
    burin_side_table anchors;

    burin_ref summarized; /* An entry point. */
    burin_summary summary;

    burin_side_table copies; /* For cloning; all zeros between calls. */
} burin_answers;

void burin_forget_answers(burin_ir *ir);

/* Returns the index, which it starts if need be; or NULL when out of memory. */
burin_edit_index *burin_index_of(burin_ir *ir);

/* Readies the index for a question that looks only near its subject. It validates the module only
 * if the edits are incomplete. Returns false on failure. */
bool burin_catch_up(burin_ir *ir);

/* Reports that the nodes from `first` up to `stop` are new, or have moved. */
void burin_note_placed(burin_ir *ir, burin_ref first, burin_ref stop);

/* Reports that an instruction is about to leave its function. */
void burin_note_removed(burin_ir *ir, burin_ref inst);

/* Reports that a node has other operands, flags or decorations. */
void burin_note_changed(burin_ir *ir, burin_ref ref);

/* Reports that jumps may now be taken by other invocations than before. */
void burin_note_rerouted(burin_ir *ir);

#endif
