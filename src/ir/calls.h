/* The call graph. */
#ifndef BURIN_IR_CALLS_H
#define BURIN_IR_CALLS_H

#include "ir/module.h"

/* Appends every function to `order`, callees first. Returns a call that closes a cycle, or 0 if
 * there is no recursion. */
burin_ref burin_order_functions(burin_module *m, burin_refs *order);

/* Undeclares the functions that no entry point reaches. */
void burin_drop_unreached_functions(burin_module *m);

/* Reports the recursion that `use` closes as an invalid module. Returns false. */
bool burin_fail_recursion(burin_module *m, burin_ref use);

/* Returns the function that an instruction calls or passes as a callback, or 0. */
burin_ref burin_function_used_by(const burin_module *m, burin_ref inst);

#endif
