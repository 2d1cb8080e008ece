/* The phi budget. A value that passes a label costs an operand on each of its edges, so many values
 * and many edges cost the square of the code. Whatever makes params in bulk keeps to this one
 * budget, and leaves the rest in local variables. Costs are in words of SPIR-V. */
#ifndef BURIN_IR_PHI_BUDGET_H
#define BURIN_IR_PHI_BUDGET_H

#include "ir/module.h"

enum { BURIN_PHI_WORDS = 3, BURIN_EDGE_WORDS = 2, BURIN_MAX_SPLIT_LEAVES = 4096 };

/* Returns the budget for a function of `size` nodes. */
static inline uint64_t burin_phi_budget(uint32_t size)
{
    return (UINT64_C(1) << 13) + UINT64_C(8) * size;
}

/* Returns how many scalars and vectors a phi of this aggregate type is split into at machine level,
 * or 0 if it stays whole. */
uint32_t burin_leaves_to_split(const burin_module *m, burin_ref type);

#endif
