/* The algebraic passes, which keep the contract of passes/opt/passes.h. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_PASSES_H
#define BURIN_PASSES_OPT_ALGEBRA_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "passes/opt/algebra/passes.def"
#undef PASS

/* The arithmetic that SPIR-V lacks. */
bool burin_is_internal_arithmetic(burin_op op);
bool burin_may_have_internal_arithmetic(const burin_module *m);

/* Rewrites that in terms of what SPIR-V has. */
void burin_expand_internal_arithmetic(burin_module *m);

/* The part of that which no rule can say, since it needs a struct. */
bool burin_expand_high_products(burin_module *m);

#endif
