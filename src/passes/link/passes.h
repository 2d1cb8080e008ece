/* The passes that link stages. What passes/opt/passes.h says holds for these too. */
#ifndef BURIN_PASSES_LINK_PASSES_H
#define BURIN_PASSES_LINK_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "passes/link/passes.def"
#undef PASS

#endif
