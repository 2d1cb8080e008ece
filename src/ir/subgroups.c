#include "ir/subgroups.h"

#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/scopes.h"

#include <math.h>

burin_op burin_combining_op(burin_op op)
{
    static const uint16_t rows[][2] = {
        {BURIN_OP_SUBGROUP_IADD, BURIN_OP_IADD},
        {BURIN_OP_SUBGROUP_FADD, BURIN_OP_FADD},
        {BURIN_OP_SUBGROUP_IMUL, BURIN_OP_IMUL},
        {BURIN_OP_SUBGROUP_FMUL, BURIN_OP_FMUL},
        {BURIN_OP_SUBGROUP_SMIN, BURIN_OP_SMIN},
        {BURIN_OP_SUBGROUP_UMIN, BURIN_OP_UMIN},
        {BURIN_OP_SUBGROUP_FMIN, BURIN_OP_NMIN},
        {BURIN_OP_SUBGROUP_SMAX, BURIN_OP_SMAX},
        {BURIN_OP_SUBGROUP_UMAX, BURIN_OP_UMAX},
        {BURIN_OP_SUBGROUP_FMAX, BURIN_OP_NMAX},
        {BURIN_OP_SUBGROUP_BITWISE_AND, BURIN_OP_IAND},
        {BURIN_OP_SUBGROUP_BITWISE_OR, BURIN_OP_IOR},
        {BURIN_OP_SUBGROUP_BITWISE_XOR, BURIN_OP_IXOR},
        {BURIN_OP_SUBGROUP_LOGICAL_AND, BURIN_OP_AND},
        {BURIN_OP_SUBGROUP_LOGICAL_OR, BURIN_OP_OR},
        {BURIN_OP_SUBGROUP_LOGICAL_XOR, BURIN_OP_BNE},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i][0] == op)
            return (burin_op)rows[i][1];
    return BURIN_OP_NONE;
}

burin_ref burin_identity_of(burin_module *m, burin_op combining, burin_ref type)
{
    const uint64_t sign = UINT64_C(1) << ((burin_info(m, type).bits - 1U) & 63);
    switch (combining) {
    case BURIN_OP_FMUL:
        return burin_const_float(m, type, 1);
    case BURIN_OP_NMIN:
        return burin_const_float(m, type, HUGE_VAL);
    case BURIN_OP_NMAX:
        return burin_const_float(m, type, -HUGE_VAL);
    case BURIN_OP_IMUL:
    case BURIN_OP_AND:
        return burin_const_splat(m, type, 1);
    case BURIN_OP_UMIN:
    case BURIN_OP_IAND:
        return burin_const_splat(m, type, UINT64_MAX);
    case BURIN_OP_SMIN:
        return burin_const_splat(m, type, sign - 1);
    case BURIN_OP_SMAX:
        return burin_const_splat(m, type, sign);
    default:
        return burin_const_splat(m, type, 0);
    }
}

bool burin_is_plain_scan(const burin_module *m, burin_ref inst)
{
    if (burin_category_of(burin_op_of(m, inst)) != BURIN_CATEGORY_SUBGROUP_ARITHMETIC)
        return false;
    const uint32_t operation = burin_literal_arg(m, inst, BURIN_SCAN_OPERATION);
    return operation < BURIN_GROUP_CLUSTERED_REDUCE ||
           (operation == BURIN_GROUP_CLUSTERED_REDUCE &&
            burin_arg_count(m, inst) > BURIN_SCAN_CLUSTER_SIZE);
}

bool burin_is_subgroup_move(burin_op op)
{
    switch (op) {
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_READ_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
    case BURIN_OP_SUBGROUP_SHUFFLE:
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
        return true;
    default:
        return false;
    }
}

bool burin_may_use_subgroups(const burin_module *m)
{
    burin_for_declared(ref, m, BURIN_OP_CAPABILITY) {
        const uint32_t capability = burin_literal_arg(m, ref, 0);
        if ((capability >= BURIN_CAPABILITY_SUBGROUP &&
             capability <= BURIN_CAPABILITY_SUBGROUP_QUAD) ||
            capability == BURIN_CAPABILITY_SUBGROUP_BALLOT_KHR ||
            capability == BURIN_CAPABILITY_SUBGROUP_VOTE_KHR ||
            capability == BURIN_CAPABILITY_SUBGROUP_ROTATE_KHR ||
            capability == BURIN_CAPABILITY_QUAD_CONTROL_KHR)
            return true;
    }
    return false;
}
