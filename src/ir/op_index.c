/* A hash table from the names of operations to opcodes. */
#include "ir/op_index.h"

#include "support/hash.h"
#include "support/report.h"

#include <string.h>

_Static_assert(2 * BURIN_OP_COUNT < BURIN_OP_SLOTS, "the index needs more slots");

/* Most names differ in their first or last four bytes. */
static inline burin_op_slot *slot_of(burin_op_index *index, const char *name, size_t length)
{
    for (uint32_t hash = burin_hash_wide(burin_pack_bytes(name, length) + length);; hash++) {
        burin_op_slot *slot = &index->slots[hash % BURIN_OP_SLOTS];
        if (!slot->op || (slot->length == length &&
                          burin_same_bytes(burin_op_table[slot->op].name, name, length)))
            return slot;
    }
}

BURIN_NOINLINE static void fill(burin_op_index *index)
{
    for (uint32_t op = 1; op < BURIN_OP_COUNT; op++) {
        const size_t length = strlen(burin_op_table[op].name);
        *slot_of(index, burin_op_table[op].name, length) =
            (burin_op_slot){(uint16_t)op, (uint16_t)length};
    }
    index->is_filled = true;
}

burin_op burin_op_named(burin_op_index *index, const char *name, size_t length)
{
    if (!index->is_filled)
        fill(index);
    return (burin_op)slot_of(index, name, length)->op;
}
