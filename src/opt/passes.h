/* The passes. Each leaves valid IR, and returns true if and only if it changed the module. The pass
 * manager frees what they take from the scratch arena. */
#ifndef BURIN_OPT_PASSES_H
#define BURIN_OPT_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "opt/passes.def"
#undef PASS

/* The half of dead-cf that needs to know what is demanded. */
bool burin_remove_dead_constructs(burin_module *m);

/* The half of opt-if that is not done in the forward walk. */
bool burin_tidy_ifs(burin_module *m);

/* The part of shrink-vectors that is for structs, arrays and matrices. */
bool burin_shrink_aggregate_loads(burin_module *m, burin_ref func);

#endif
