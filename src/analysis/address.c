/* Decomposes a pointer into a root, a constant offset and scaled indices. */
#include "analysis/address.h"

#include "analysis/alias.h"
#include "ir/ir.h"

enum { MAX_INDEX_DEPTH = 4, MAX_ALIGNMENT = 1 << 15 };

/* Finds a member's offset, or for BURIN_NO_MEMBER an array's stride. False if it has none. */
static bool find_layout(const burin_module *m, burin_ref type, uint32_t member, uint32_t *bytes)
{
    const uint32_t kind =
        member == BURIN_NO_MEMBER ? BURIN_DECORATION_ARRAY_STRIDE : BURIN_DECORATION_OFFSET;
    *bytes = burin_get_member_decoration(m, type, member, kind, *bytes);
    return burin_find_member_decoration(m, type, member, kind);
}

static bool add_step(const burin_module *m, burin_address *address, burin_ref type, burin_ref index)
{
    uint64_t constant = 0;
    const burin_ref variable = burin_split_index(m, index, &constant);
    uint32_t bytes = burin_info(m, type).bits / 8U;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT) {
        bool is_found = find_layout(m, type, (uint32_t)constant, &bytes);
        address->offset += bytes;
        return is_found;
    }
    if (burin_value_info(m, index).bits != 32 || address->term_count == BURIN_MAX_TERMS ||
        (!burin_is_vector(burin_info(m, type)) && !find_layout(m, type, BURIN_NO_MEMBER, &bytes)))
        return false;
    address->offset += (uint32_t)constant * bytes;
    address->indices[address->term_count] = variable;
    address->strides[address->term_count] = bytes;
    address->term_count += variable != 0;
    return true;
}

bool burin_find_address(const burin_module *m, burin_ref pointer, burin_address *address)
{
    burin_path path;
    burin_find_path(m, pointer, &path);
    *address = (burin_address){.root = path.root};
    if (path.length > BURIN_MAX_PATH_LENGTH)
        return false;
    for (uint32_t i = 0; i < path.length; i++)
        if (!add_step(m, address, burin_type_along(m, &path, i), path.indices[i]))
            return false;
    return true;
}

bool burin_share_base(const burin_address *a, const burin_address *b)
{
    for (uint32_t i = 0; i < a->term_count; i++)
        if (a->indices[i] != b->indices[i] || a->strides[i] != b->strides[i])
            return false;
    return a->root == b->root && a->term_count == b->term_count;
}

static uint32_t lowest_bit(uint64_t bits)
{
    bits |= MAX_ALIGNMENT;
    return (uint32_t)(bits & (0 - bits));
}

/* A power of two that divides the value. */
static uint32_t factor_of(const burin_module *m, burin_ref value, unsigned depth)
{
    const burin_op op = burin_op_of(m, value);
    if (op == BURIN_OP_CONST)
        return lowest_bit(burin_const_bits(m, value));
    if (depth == MAX_INDEX_DEPTH || !burin_is_integer(burin_value_info(m, value)) ||
        !burin_op_table[op].signature)
        return 1;
    const burin_ref second = burin_arg(m, value, 1);
    const uint64_t first = factor_of(m, burin_arg(m, value, 0), depth + 1);
    switch (op) {
    case BURIN_OP_BITCAST:
        return (uint32_t)first;
    case BURIN_OP_IADD:
    case BURIN_OP_ISUB:
    case BURIN_OP_IOR:
        return lowest_bit(first | factor_of(m, second, depth + 1));
    case BURIN_OP_IMUL:
        return lowest_bit(first * factor_of(m, second, depth + 1));
    case BURIN_OP_IAND: {
        uint32_t other = factor_of(m, second, depth + 1);
        return first > other ? (uint32_t)first : other;
    }
    case BURIN_OP_SHL:
        return lowest_bit(burin_op_of(m, second) == BURIN_OP_CONST
                              ? first << burin_const_bits(m, second) % 32
                              : first);
    default:
        return 1;
    }
}

uint32_t burin_alignment_of(const burin_module *m, const burin_address *address)
{
    uint64_t bits = address->offset;
    for (uint32_t i = 0; i < address->term_count; i++)
        bits |= (uint64_t)address->strides[i] * factor_of(m, address->indices[i], 0);
    return lowest_bit(bits);
}
