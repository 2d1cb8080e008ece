/* A hash table from the names of operations to opcodes. The build fills it, since that would take
 * a new context as long as loading a module. */
#include "ir/op_index.h"

#include "support/hash.h"

typedef struct op_slot {
    uint16_t op, length; /* Of its name. */
} op_slot;

#include "op_index_generated.h"

/* Must agree with gen/ops_to_index.py. */
static uint32_t hash_of(const uint8_t *name, size_t length)
{
    const uint32_t picked = name[0] | (uint32_t)name[length / 2] << 8 |
                            (uint32_t)name[3 * length / 4] << 16 | (uint32_t)name[length - 1] << 24;
    return (picked + (uint32_t)length) * UINT32_C(0x9E3779B1) >> 16;
}

burin_op burin_op_named(const char *name, size_t length)
{
    if (!length)
        return BURIN_OP_NONE;
    for (uint32_t at = hash_of((const uint8_t *)name, length);; at++) {
        const op_slot slot = slots[at % (sizeof slots / sizeof *slots)];
        if (!slot.op ||
            (slot.length == length && burin_same_bytes(burin_op_table[slot.op].name, name, length)))
            return (burin_op)slot.op;
    }
}
