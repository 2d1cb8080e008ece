/* Debug info for code and variables that move into another function. */
#ifndef BURIN_PASSES_OPT_DEBUG_CALLS_H
#define BURIN_PASSES_OPT_DEBUG_CALLS_H

#include "ir/module.h"

/* Says of a callee's code, which runs from `first` up to the call, that it was inlined there.
 * `definition` is the caller's DebugFunctionDefinition, or 0. The marks of declared debug info are
 * its own, and must be 0 at first. */
void burin_describe_inlining(burin_module *m, burin_ref first, burin_ref call,
                             burin_ref definition);

/* Corrects what held only while the code had a function of its own, or while what it declares was
 * a variable. True if it did anything. */
bool burin_adopt_debug(burin_module *m, burin_ref debug, burin_ref func);

/* For each global variable, its DebugGlobalVariable or 0. NULL if there is no debug info. */
const burin_ref *burin_index_debug_globals(burin_module *m);

/* Declares a local, in the function that `definition` is of, as what the DebugGlobalVariable was.
 */
void burin_describe_as_local(burin_module *m, burin_ref described, burin_ref local,
                             burin_ref definition);

#endif
