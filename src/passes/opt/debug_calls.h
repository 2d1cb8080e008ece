/* Debug info for code and variables that move into another function. */
#ifndef BURIN_PASSES_OPT_DEBUG_CALLS_H
#define BURIN_PASSES_OPT_DEBUG_CALLS_H

#include "ir/module.h"

/* Updates the scopes of the code from `first` up to `call` to say that it was inlined there.
 * `definition` is the caller's DebugFunctionDefinition, or 0. This uses the marks of declared debug
 * info, which the pass must clear before its first call. */
void burin_describe_inlining(burin_module *m, burin_ref first, burin_ref call,
                             burin_ref definition);

/* Fixes or removes a debug instruction in `func` that names another function, or that declares
 * something which is no longer a variable. Returns true if it changed anything. */
bool burin_adopt_debug(burin_module *m, burin_ref debug, burin_ref func);

/* Returns a table, in scratch memory, from each global variable to its DebugGlobalVariable or to 0.
 * Returns NULL if there is no debug info. */
const burin_ref *burin_index_debug_globals(burin_module *m);

/* Adds a DebugLocalVariable and a DebugDeclare for `local`, copied from the DebugGlobalVariable
 * `described`. `definition` is the DebugFunctionDefinition of the local's function. */
void burin_describe_as_local(burin_module *m, burin_ref described, burin_ref local,
                             burin_ref definition);

#endif
