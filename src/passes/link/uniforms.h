/* Finds a producer's uniforms in its consumer. */
#ifndef BURIN_PASSES_LINK_UNIFORMS_H
#define BURIN_PASSES_LINK_UNIFORMS_H

#include "passes/context.h"
#include "passes/link/stage.h"

enum { BURIN_LONGEST_UNIFORM_PATH = 8 };

/* One scalar of a uniform buffer or of the push constants. */
typedef struct burin_uniform {
    burin_ref var;
    uint32_t length;
    uint32_t path[BURIN_LONGEST_UNIFORM_PATH];
} burin_uniform;

/* Is `value`, or component `index` if it is a vector, such a scalar? */
bool burin_trace_uniform(const burin_module *m, burin_ref value, uint32_t index,
                         burin_uniform *found);

/* Marks the consumer's variables for burin_reach_uniform(). */
void burin_find_visible_uniforms(burin_module *consumer);

/* A deref, in no list, of the same bytes in the consumer; or 0 if that may not see them. */
burin_ref burin_reach_uniform(const burin_pass_context *c, const burin_uniform *uniform);

#endif
