/* The passes. Each leaves valid IR, and returns true if and only if it changed the module. The pass
 * manager frees what they take from the scratch arena. */
#ifndef BURIN_OPT_PASSES_H
#define BURIN_OPT_PASSES_H

#include "ir/module.h"

bool burin_strip_debug(burin_module *m);

#endif
