/* Turns a conditional jump into an `if`. */
#ifndef BURIN_IR_UNFOLD_H
#define BURIN_IR_UNFOLD_H

#include "ir/module.h"

/* Replaces a jump_if by an `if` with a plain jump in one arm, and returns that jump. */
burin_ref burin_unfold_jump(burin_module *m, burin_ref jump);

#endif
