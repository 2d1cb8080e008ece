/* The passes of this folder. opt/passes.h says what a pass promises. */
#ifndef BURIN_COMPAT_PASSES_H
#define BURIN_COMPAT_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "compat/passes.def"
#undef PASS

#endif
