/* The part of lower-initializers that concerns a workgroup's memory. */
#ifndef BURIN_PASSES_LOWER_ZERO_SHARED_H
#define BURIN_PASSES_LOWER_ZERO_SHARED_H

#include "ir/module.h"

bool burin_zero_shared_memory(burin_module *m);

#endif
