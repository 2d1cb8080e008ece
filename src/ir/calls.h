/* Which functions use which. */
#ifndef BURIN_IR_CALLS_H
#define BURIN_IR_CALLS_H

#include "ir/module.h"

/* Appends every function to `order`, callees first. Returns a use that closes a cycle, or 0. */
burin_ref burin_order_functions(burin_module *m, burin_refs *order);

/* Undeclares the functions that no entry point reaches. */
void burin_drop_unreached_functions(burin_module *m);

/* Reports the cycle that `use` closes. */
bool burin_reject_recursion(burin_module *m, burin_ref use);

/* The function that an instruction calls or hands on as a callback, or 0. */
burin_ref burin_function_used_by(const burin_module *m, burin_ref inst);

#endif
