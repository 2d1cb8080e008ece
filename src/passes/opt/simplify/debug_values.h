/* Debug info for the variables that mem2reg promotes. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_DEBUG_VALUES_H
#define BURIN_PASSES_OPT_SIMPLIFY_DEBUG_VALUES_H

#include "passes/opt/simplify/simplify.h"

/* If the debug instruction refers to a promoted variable, tracks or converts it, removes it and
 * returns true. */
bool burin_promote_debug(burin_walk *w, burin_ref debug);

/* Adds a DebugValue for each declaration of the variable that `store` is about to assign. */
void burin_describe_store(burin_walk *w, burin_variable *variable, burin_ref store);
/* Adds a DebugValue of the new `param` for each declaration of the variable, before `before`.
 * Returns the first of them. */
burin_ref burin_describe_param(burin_walk *w, const burin_variable *variable, burin_ref param,
                               burin_ref before);

/* Corrects or removes a debug instruction during dead code elimination, before its operands are
 * resolved. Returns true if it changed anything. */
bool burin_sweep_debug(burin_module *m, burin_ref debug);

#endif
