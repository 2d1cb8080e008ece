/* Keeps debug values correct when dead code elimination removes what they bind. Unless stated
 * otherwise, these read the results of analysis/demand.h, and so must run in the pass that computed
 * them. */
#ifndef BURIN_PASSES_OPT_DEBUG_SALVAGE_H
#define BURIN_PASSES_OPT_DEBUG_SALVAGE_H

#include "ir/module.h"

/* True if the sweep will keep `ref`. */
bool burin_survives(const burin_module *m, burin_ref ref);

/* True if the sweep will change nothing that a debugger can see of `value`, which this DebugValue
 * binds. */
bool burin_stays_true(const burin_module *m, burin_ref binding, burin_ref value);

/* Salvages the DebugValues from `first` to the end of its function. Call it before the sweep gets
 * there, since the sweep overwrites components that nothing demands. Returns true if it changed
 * anything. */
bool burin_salvage_debug(burin_module *m, burin_ref first);

/* For a binding whose value has moved below it: binds the variable again after the value, if every
 * path there passes the binding and none assigns to the variable. Returns the new binding, or 0.
 * This needs no analysis. */
burin_ref burin_follow_bound_value(burin_module *m, burin_ref binding);

#endif
