/* Turns returns into jumps, for `lower-returns` and for inlining. */
#ifndef BURIN_PASSES_OPT_RETURNS_H
#define BURIN_PASSES_OPT_RETURNS_H

#include "ir/module.h"

/* True if the function's returns can become jumps. Lowering those adds edges to the labels that
 * they cross, which is illegal for a value that cannot be a phi, such as a handle. */
bool burin_can_merge_returns(const burin_module *m, burin_ref func);

/* Turns each return in the block into a jump to its end. Returns the param that then holds the
 * result, or 0 if `type` is void. */
burin_ref burin_return_through(burin_module *m, burin_ref block, burin_ref type);

#endif
