/* Hoisting and sinking, for a pass that decides by itself what is worth moving. */
#ifndef BURIN_PASSES_OPT_PLACEMENT_H
#define BURIN_PASSES_OPT_PLACEMENT_H

#include "ir/side_table.h"

/* Is asked about the loops that an invariant value could leave, outermost first. The value moves to
 * just before the first for which it returns true. */
typedef bool burin_hoist_filter(void *state, burin_ref value, burin_ref loop);

/* As hoist-invariants. A filter of NULL admits everything. */
bool burin_hoist_admitted(burin_module *m, burin_hoist_filter *admits, void *state);

/* As sink, for the instructions whose entry is not 0. They must be reorderable. */
bool burin_sink_chosen(burin_module *m, const burin_side_table *chosen);

#endif
