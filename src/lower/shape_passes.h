/* The passes of shape_passes.def. Each is true if it changed the module. */
#ifndef BURIN_LOWER_SHAPE_PASSES_H
#define BURIN_LOWER_SHAPE_PASSES_H

#include "ir/module.h"

#define PASS(id, name, run, ...) bool run(burin_module *m);
#include "lower/shape_passes.def"
#undef PASS

#endif
