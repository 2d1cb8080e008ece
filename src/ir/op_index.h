/* Finds operations by name. */
#ifndef BURIN_IR_OP_INDEX_H
#define BURIN_IR_OP_INDEX_H

#include "ir/ops.h"

#include <stddef.h>

/* Returns the operation with this name, or BURIN_OP_NONE. */
burin_op burin_op_named(const char *name, size_t length);

#endif
