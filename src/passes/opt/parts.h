/* Steps of the optimization passes that are in separate files. Those that return bool return true
 * if they changed anything, unless stated otherwise. */
#ifndef BURIN_PASSES_OPT_PARTS_H
#define BURIN_PASSES_OPT_PARTS_H

#include "passes/passes.h"

/* For dead-cf: dead code elimination that also removes constructs without effects. */
bool burin_remove_dead_constructs(burin_pass_context *c);

/* For opt-if: all that the forward walk does not do. */
bool burin_tidy_ifs(burin_pass_context *c, bool exits_blocks);

/* For find-array-copies: makes the loads of a local copy read the original. */
bool burin_forward_array_copies(burin_pass_context *c);

/* False if a local whose last store has this value is no copy that it would remove. */
bool burin_may_come_from_memory(const burin_module *m, burin_ref value);

/* For split-struct-vars: splits blocks of built-ins into separate variables. */
bool burin_split_built_in_blocks(burin_module *m);

/* For split-array-vars: removes unused components from local arrays of vectors. */
bool burin_trim_arrays(burin_module *m);

/* For shrink-vectors: narrows one instruction to the components that analysis/demand.h found. */
bool burin_narrow_vector(burin_module *m, burin_ref ref);

/* For shrink-vectors: splits the function's loads of aggregates that are only partly used. The
 * marks must be as dead code elimination left them. */
bool burin_shrink_aggregate_loads(burin_pass_context *c, burin_ref func);

/* For shrink-vectors: splits phis and selects of large aggregates that are only partly used. */
bool burin_split_choices(burin_module *m);

/* Returns the cost of loading or storing a type: 1, plus 1 for each scalar, up to `limit`. */
uint32_t burin_cost_of_moving(const burin_module *m, burin_ref type, uint32_t limit);

/* True for an aggregate so large that avoiding its loads is worth extra walks. */
bool burin_is_large(const burin_module *m, burin_ref type);

/* For a pass that has removed uses of aggregates: cleans up, and then splits their loads. */
void burin_shrink_loads_again(burin_pass_context *c);

#endif
