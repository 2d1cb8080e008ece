/* Evaluates arithmetic whose operands are constants. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_CONSTANT_FOLD_H
#define BURIN_PASSES_OPT_SIMPLIFY_CONSTANT_FOLD_H

#include "passes/context.h"

/* Returns the constant that `inst` computes, or 0 if it cannot be folded. `inst` must be well
 * typed, and its operation must have a signature. */
burin_ref burin_fold_constant(burin_pass_context *c, burin_ref inst);

#endif
