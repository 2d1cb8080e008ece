/* What a debugger can still be told of values that a sweep drops. All of this needs the marks that
 * analysis/demand.h leaves. */
#ifndef BURIN_PASSES_OPT_DEBUG_SALVAGE_H
#define BURIN_PASSES_OPT_DEBUG_SALVAGE_H

#include "ir/module.h"

bool burin_survives(const burin_module *m, burin_ref ref);

/* Will all that a debugger sees of `value`, which this DebugValue binds, be as it is now? */
bool burin_stays_true(const burin_module *m, burin_ref binding, burin_ref value);

/* From `first` to the end of its function, which the sweep must not have come to: it puts anything
 * at all in the components that nothing demands. True if it changed anything. */
bool burin_salvage_debug(burin_module *m, burin_ref first);

/* For a binding whose value has moved past it; this needs no marks. Binds the variable again after
 * the value, if every way there passes the binding and none assigns to the variable. Returns the
 * new binding, or 0. */
burin_ref burin_follow_bound_value(burin_module *m, burin_ref binding);

#endif
