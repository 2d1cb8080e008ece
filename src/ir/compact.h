/* Removes the nodes that passes have left behind. */
#ifndef BURIN_IR_COMPACT_H
#define BURIN_IR_COMPACT_H

#include "ir/module.h"

/* Keeps only the nodes that the declarations lead to. They get new refs, in the same order, so any
 * ref that is held outside the module becomes invalid. */
void burin_compact_module(burin_module *m);

#endif
