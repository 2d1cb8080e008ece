/* Operations across components, spelt out as componentwise ones. */
#ifndef BURIN_PASSES_LOWER_FORMULAS_H
#define BURIN_PASSES_LOWER_FORMULAS_H

#include "passes/context.h"

/* Each emits the same value ahead of `ref` and returns it, or returns 0 for an operation of another
 * kind. The operands must be plain numbers. */
burin_ref burin_expand_geometry(burin_module *m, burin_ref ref); /* Matrices too. */
burin_ref burin_expand_packing(burin_pass_context *c,
                               burin_ref ref); /* Integer dot products too. */

#endif
