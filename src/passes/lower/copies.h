/* What other lowerings need of lower-copies. */
#ifndef BURIN_PASSES_LOWER_COPIES_H
#define BURIN_PASSES_LOWER_COPIES_H

#include "ir/module.h"

/* Makes a copy_memory one load and one store, each with the operands that concern it. False if it
 * cannot. */
bool burin_can_part_copy(const burin_module *m, burin_ref copy);
bool burin_part_copy(burin_module *m, burin_ref copy);

#endif
