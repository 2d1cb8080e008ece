/* An access, with the instructions that lead from variables to its pointers and handles. Those can
 * be made again anywhere, with other indices, which is how a lowering gets round their not being
 * allowed to merge at a label. The old ones are left for dce. */
#ifndef BURIN_PASSES_LOWER_ACCESS_H
#define BURIN_PASSES_LOWER_ACCESS_H

#include "passes/context.h"

enum { BURIN_MAX_LINKS = 24, BURIN_MAX_DYNAMIC_INDICES = 12 };

/* One that is not a plain constant. */
typedef struct burin_dynamic_index {
    uint32_t link, operand; /* Where it stands. */
    burin_ref value;        /* A copy of the access gets whatever is put here. */
    burin_ref container;    /* The type that it indexes. */
    burin_ref root;
    bool is_outermost; /* Only arrays lie between it and the root. */
    bool is_chosen;    /* For the lowering. */
} burin_dynamic_index;

typedef struct burin_access_chain {
    burin_ref access;
    uint32_t link_count, index_count;
    burin_ref links[BURIN_MAX_LINKS]; /* Each after those that it uses. */
    burin_dynamic_index indices[BURIN_MAX_DYNAMIC_INDICES];
} burin_access_chain;

/* Does it only lead on to a place or a descriptor? */
bool burin_is_link(const burin_module *m, burin_ref ref);

/* False if the chain does not fit. */
bool burin_trace_access(const burin_module *m, burin_ref access, burin_access_chain *chain);

bool burin_is_atomic(burin_op op);

static inline bool burin_interpolates(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_INTERPOLATION;
}

/* May the invocations that run it together be parted, and each part run a copy? */
bool burin_can_part(const burin_module *m, burin_ref access);

/* Copies the links and the access, with the chain's present indices. */
burin_ref burin_repeat_access(burin_module *m, const burin_access_chain *chain, burin_ref before);

/* Replaces the access by a binary search over its chosen indices, whose containers have known
 * lengths. An index out of range finds the last element. With `selects`, every copy runs. */
void burin_search_for_access(burin_module *m, burin_access_chain *chain, bool selects);

/* Runs dce, and then undeclares those of these global variables that no code uses. */
void burin_retire_variables(burin_pass_context *c, const burin_refs *vars);

/* Can nothing but this invocation write what the pointer leads to, while the shader runs? */
bool burin_is_undisturbed(const burin_module *m, burin_ref pointer);

#endif
