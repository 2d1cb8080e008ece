/* The passes of this folder. passes/opt/passes.h says what a pass promises. */
#ifndef BURIN_PASSES_RESOURCES_PASSES_H
#define BURIN_PASSES_RESOURCES_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "passes/resources/passes.def"
#undef PASS

#endif
