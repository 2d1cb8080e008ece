/* The way back from registers to SSA. */
#ifndef BURIN_PASSES_MACHINE_REGISTERS_RETURN_TO_SSA_H
#define BURIN_PASSES_MACHINE_REGISTERS_RETURN_TO_SSA_H

#include "passes/context.h"

/* For writing SPIR-V, which has no registers. */
void burin_return_to_ssa(burin_pass_context *c);

#endif
