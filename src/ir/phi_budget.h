/* A value that passes a label costs an operand on each of its edges, so many values and many edges
 * cost the square of the code. Whatever makes params in bulk keeps to this one budget, and leaves
 * the rest in local variables. Costs are in words of SPIR-V. */
#ifndef BURIN_IR_PHI_BUDGET_H
#define BURIN_IR_PHI_BUDGET_H

#include "ir/module.h"

enum { BURIN_PHI_WORDS = 3, BURIN_EDGE_WORDS = 2, BURIN_MAX_SPLIT_LEAVES = 4096 };

/* For a function of this many records. */
static inline uint64_t burin_phi_budget(uint32_t size)
{
    return (UINT64_C(1) << 13) + UINT64_C(8) * size;
}

/* At machine level, an aggregate's phi becomes one for each scalar and vector in it. How many that
 * is; or 0 if the type stays whole. */
uint32_t burin_leaves_to_split(const burin_module *m, burin_ref type);

#endif
