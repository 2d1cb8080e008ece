/* Finds a producer's uniforms in its consumer. */
#ifndef BURIN_PASSES_LINK_UNIFORMS_H
#define BURIN_PASSES_LINK_UNIFORMS_H

#include "ir/side_table.h"
#include "passes/context.h"
#include "passes/link/stage.h"

enum { BURIN_MAX_UNIFORM_PATH_LENGTH = 8 };

/* One scalar of a uniform buffer or of the push constants. */
typedef struct burin_uniform {
    burin_ref var;
    uint32_t length;
    uint32_t path[BURIN_MAX_UNIFORM_PATH_LENGTH];
} burin_uniform;

/* True if `value`, or its component `index` if it is a vector, is such a scalar. It is then stored
 * in `found`. */
bool burin_trace_uniform(const burin_module *m, burin_ref value, uint32_t index,
                         burin_uniform *found);

/* Returns a table of the uniform blocks, and of their members, that a stage uses. */
burin_side_table burin_find_visible_uniforms(const burin_link_stage *stage);

/* Returns an unlinked deref of the same bytes in the consumer, or 0 if the consumer may be unable
 * to see them. `visible` is the consumer's table. */
burin_ref burin_reach_uniform(const burin_pass_context *c, const burin_side_table *visible,
                              const burin_uniform *uniform);

#endif
