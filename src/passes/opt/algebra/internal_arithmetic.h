/* The arithmetic that SPIR-V lacks. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_INTERNAL_ARITHMETIC_H
#define BURIN_PASSES_OPT_ALGEBRA_INTERNAL_ARITHMETIC_H

#include "passes/context.h"

bool burin_is_internal_arithmetic(burin_op op);
bool burin_may_have_internal_arithmetic(const burin_module *m);

/* Rewrites that in terms of what SPIR-V has. */
void burin_expand_internal_arithmetic(burin_pass_context *c);

/* The part of that which no rule can say, since it needs a struct. */
bool burin_expand_high_products(burin_module *m);

#endif
