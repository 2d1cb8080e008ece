/* The arithmetic operations that the IR has and SPIR-V lacks. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_INTERNAL_ARITHMETIC_H
#define BURIN_PASSES_OPT_ALGEBRA_INTERNAL_ARITHMETIC_H

#include "passes/context.h"

/* True for such an operation. */
bool burin_is_internal_arithmetic(burin_op op);
/* False only if the module has no such operation. */
bool burin_may_have_internal_arithmetic(const burin_module *m);

/* Expands them all to SPIR-V operations. Fails the module if one cannot be expanded. */
void burin_expand_internal_arithmetic(burin_pass_context *c);

/* Expands umul_high and smul_high, which need a struct and so cannot be rules. Returns true if
 * there were any. */
bool burin_expand_high_products(burin_module *m);

#endif
