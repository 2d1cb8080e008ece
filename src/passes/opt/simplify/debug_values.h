/* What a debugger is told of variables that are promoted. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_DEBUG_VALUES_H
#define BURIN_PASSES_OPT_SIMPLIFY_DEBUG_VALUES_H

#include "passes/opt/simplify/simplify.h"

/* True if the debug instruction was about a promoted variable, and is now dealt with. */
bool burin_promote_debug(burin_walk *w, burin_ref debug);

/* For a variable that is `declared`. The second puts its records ahead of `before`, and returns the
 * first of them. */
void burin_describe_store(burin_walk *w, burin_variable *variable, burin_ref store);
burin_ref burin_describe_param(burin_walk *w, const burin_variable *variable, burin_ref param,
                               burin_ref before);

/* Needs the marks that analysis/demand.h leaves, and operands that are not yet resolved. True if it
 * changed anything. */
bool burin_sweep_debug(burin_module *m, burin_ref debug);

#endif
