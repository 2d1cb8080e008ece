/* The part of lower-initializers that concerns a workgroup's memory. */
#ifndef BURIN_PASSES_LOWER_ZERO_SHARED_H
#define BURIN_PASSES_LOWER_ZERO_SHARED_H

#include "ir/module.h"

/* True if code that is added to the start of each entry point runs exactly once: no two entry
 * points share a function, and the module is not linked with others. */
bool burin_can_add_prologues(const burin_module *m);

/* Replaces the null initializers of workgroup variables by stores and a barrier. Returns whether it
 * changed the module. */
bool burin_zero_shared_memory(burin_module *m);

#endif
