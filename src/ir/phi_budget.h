/* A value that passes a label costs an operand on each of its edges, so many values and many edges
 * cost the square of the code. Whatever makes params in bulk keeps to this one budget, and leaves
 * the rest in local variables. Costs are in words of SPIR-V. */
#ifndef BURIN_IR_PHI_BUDGET_H
#define BURIN_IR_PHI_BUDGET_H

#include <stdint.h>

enum { BURIN_PHI_WORDS = 3, BURIN_EDGE_WORDS = 2 };

/* For a function of this many records. */
static inline uint64_t burin_phi_budget(uint32_t size)
{
    return (UINT64_C(1) << 13) + UINT64_C(8) * size;
}

#endif
