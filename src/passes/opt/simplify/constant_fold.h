/* Evaluates arithmetic whose operands are constants. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_CONSTANT_FOLD_H
#define BURIN_PASSES_OPT_SIMPLIFY_CONSTANT_FOLD_H

#include "passes/context.h"

/* The constant that a well-typed instruction with a signature computes, or 0 to leave it alone. */
burin_ref burin_fold_constant(burin_pass_context *c, burin_ref inst);

#endif
