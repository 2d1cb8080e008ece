/* The passes that leave SSA, and the way back. */
#ifndef BURIN_PASSES_MACHINE_REGISTERS_PASSES_H
#define BURIN_PASSES_MACHINE_REGISTERS_PASSES_H

#include "ir/module.h"

bool burin_vec_uses_to_dest(burin_module *m);
bool burin_out_of_ssa(burin_module *m);
bool burin_vec_to_moves(burin_module *m);

/* For writing SPIR-V, which has no registers. */
void burin_return_to_ssa(burin_module *m);

#endif
