/* A hash table from the names of operations to opcodes. */
#include "ir/op_index.h"

#include "support/hash.h"

#include <string.h>

_Static_assert(2 * BURIN_OP_COUNT < BURIN_OP_SLOTS, "the index needs more slots");

static uint16_t *slot_of(burin_op_index *index, const char *name, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = 31 * hash + (unsigned char)name[i];
    for (hash = burin_hash(0, hash);; hash++) {
        uint16_t *slot = &index->slots[hash % BURIN_OP_SLOTS];
        const char *known = burin_op_table[*slot].name;
        if (!*slot || (strlen(known) == length && memcmp(known, name, length) == 0))
            return slot;
    }
}

burin_op burin_op_named(burin_op_index *index, const char *name, size_t length)
{
    for (uint16_t op = 1; !index->is_filled && op < BURIN_OP_COUNT; op++)
        *slot_of(index, burin_op_table[op].name, strlen(burin_op_table[op].name)) = op;
    index->is_filled = true;
    return (burin_op)*slot_of(index, name, length);
}
