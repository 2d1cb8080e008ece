#ifndef BURIN_PASSES_OPT_RETURNS_H
#define BURIN_PASSES_OPT_RETURNS_H

#include "ir/module.h"

/* Can its returns become jumps? Those add edges to labels on their way, which a value that cannot
 * be a phi, such as a handle, does not survive. */
bool burin_can_merge_returns(const burin_module *m, burin_ref func);

/* Makes each return in the block a jump to its end. Gives the param that then holds the result, or
 * 0 if `type` is void. */
burin_ref burin_return_through(burin_module *m, burin_ref block, burin_ref type);

#endif
