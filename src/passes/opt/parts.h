/* The parts of passes that stand in files of their own. */
#ifndef BURIN_PASSES_OPT_PARTS_H
#define BURIN_PASSES_OPT_PARTS_H

#include "passes/passes.h"

bool burin_remove_dead_constructs(burin_pass_context *c); /* Of dead-cf. */
bool burin_tidy_ifs(burin_pass_context *c); /* Of opt-if: all but the forward walk's share. */
bool burin_forward_array_copies(burin_pass_context *c); /* Of find-array-copies. */
bool burin_split_built_in_blocks(burin_module *m);      /* Of split-struct-vars. */
bool burin_trim_arrays(burin_module *m);                /* Of split-array-vars. */

/* Of shrink-vectors. The first needs the marks that analysis/demand.h leaves. */
bool burin_narrow_vector(burin_module *m, burin_ref ref);
bool burin_shrink_aggregate_loads(burin_pass_context *c, burin_ref func);
bool burin_split_choices(burin_module *m);
/* One for the access, and one for each number; at most `limit`. */
uint32_t burin_cost_of_moving(const burin_module *m, burin_ref type, uint32_t limit);
/* Is it an aggregate that is worth more walks to avoid moving? */
bool burin_is_large(const burin_module *m, burin_ref type);
/* For a pass that has taken uses away from aggregates: tidies up, and shrinks their loads. */
void burin_shrink_loads_again(burin_pass_context *c);

#endif
