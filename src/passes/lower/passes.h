/* The passes of passes.def. Each is true if it changed the module. */
#ifndef BURIN_PASSES_LOWER_PASSES_H
#define BURIN_PASSES_LOWER_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "passes/lower/passes.def"
#undef PASS

#endif
