/* A hash table from the names of operations to opcodes. */
#include "ir/op_index.h"

#include "support/hash.h"
#include "support/report.h"

#include <string.h>

_Static_assert(2 * BURIN_OP_COUNT < BURIN_OP_SLOTS, "the index needs more slots");

static inline uint16_t *slot_of(burin_op_index *index, const char *name, size_t length)
{
    for (uint32_t hash = burin_hash_bytes(name, length);; hash++) {
        uint16_t *slot = &index->slots[hash % BURIN_OP_SLOTS];
        const char *known = burin_op_table[*slot].name;
        if (!*slot || (strlen(known) == length && burin_same_bytes(known, name, length)))
            return slot;
    }
}

BURIN_NOINLINE static void fill(burin_op_index *index)
{
    for (uint32_t op = 1; op < BURIN_OP_COUNT; op++)
        *slot_of(index, burin_op_table[op].name, strlen(burin_op_table[op].name)) = (uint16_t)op;
    index->is_filled = true;
}

burin_op burin_op_named(burin_op_index *index, const char *name, size_t length)
{
    if (!index->is_filled)
        fill(index);
    return (burin_op)*slot_of(index, name, length);
}
