/* Access chains: a memory or image access, with the instructions ("links") that lead from variables
 * to its pointers and handles. Pointers and handles may not be block arguments, so a lowering that
 * moves an access into a branch rematerializes its links there. DCE removes the old ones. */
#ifndef BURIN_PASSES_LOWER_ACCESS_H
#define BURIN_PASSES_LOWER_ACCESS_H

#include "ir/rewrite.h"
#include "passes/context.h"

enum { BURIN_MAX_LINKS = 24, BURIN_MAX_DYNAMIC_INDICES = 12 };

/* An index that is not a plain constant. */
typedef struct burin_dynamic_index {
    uint32_t link, operand; /* The deref that has it, and its position there. */
    burin_ref value;        /* A copy of the access gets whatever is put here. */
    burin_ref container;    /* The type that it indexes. */
    burin_ref root;
    bool is_outermost; /* Only arrays lie between it and the root. */
    bool is_chosen;    /* Set by the lowering, for the indices that it handles. */
} burin_dynamic_index;

typedef struct burin_access_chain {
    burin_ref access;
    uint32_t link_count, index_count;
    burin_ref links[BURIN_MAX_LINKS]; /* Each after those that it uses. */
    burin_dynamic_index indices[BURIN_MAX_DYNAMIC_INDICES];
} burin_access_chain;

/* True if the instruction only derives a pointer or a handle from another. */
bool burin_is_chain_link(const burin_module *m, burin_ref ref);

/* Fills `chain` for an access. Returns false if it has too many links or dynamic indices. */
bool burin_trace_access(const burin_module *m, burin_ref access, burin_access_chain *chain);

/* True for an atomic operation on memory. */
bool burin_is_atomic(burin_op op);

/* True for an operation that interpolates an input at a given position. */
static inline bool burin_interpolates(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_INTERPOLATION;
}

/* True if the access may be duplicated into divergent branches. */
bool burin_can_diverge(const burin_module *m, burin_ref access);

/* Copies the links and the access to just before `before`, with the chain's current indices.
 * Returns the copy of the access. */
burin_ref burin_rematerialize_access(burin_module *m, const burin_access_chain *chain,
                                     burin_ref before);

/* Replaces the access by a binary search over its chosen indices, whose containers must have known
 * lengths. An out-of-bounds index finds the last element. The search is a tree of ifs or, with
 * `selects`, of selects, in which every copy of the access runs. */
void burin_search_for_access(burin_module *m, burin_access_chain *chain, bool selects);

/* Returns the type that the last index of a deref selects from. */
burin_ref burin_last_indexed_type(const burin_module *m, burin_ref deref);

/* Runs dce, and then undeclares those of these global variables that no code uses. */
void burin_remove_unused_variables(burin_pass_context *c, const burin_refs *vars);

/* True if no other invocation can write what the pointer points to while the shader runs. */
bool burin_has_no_other_writers(const burin_module *m, burin_ref pointer);

#endif
