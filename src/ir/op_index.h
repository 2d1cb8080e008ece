/* Finds operations by name. The table is filled on first use, and all zeros before. */
#ifndef BURIN_IR_OP_INDEX_H
#define BURIN_IR_OP_INDEX_H

#include "ir/ops.h"

#include <stddef.h>

enum { BURIN_OP_SLOTS = 2048 };

typedef struct burin_op_slot {
    uint16_t op, length; /* Of its name. */
} burin_op_slot;

typedef struct burin_op_index {
    bool is_filled;
    burin_op_slot slots[BURIN_OP_SLOTS];
} burin_op_index;

/* Returns the operation with this name, or BURIN_OP_NONE. */
burin_op burin_op_named(burin_op_index *index, const char *name, size_t length);

#endif
