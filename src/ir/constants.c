/* Creates and interns constants. */
#include "ir/constants.h"

#include "ir/arith/ieee.h"
#include "ir/build.h"
#include "ir/types.h"

#include <string.h>

burin_ref burin_const(burin_module *m, burin_ref type, uint64_t bits)
{
    unsigned width = burin_info(m, type).bits;
    if (width < 64)
        bits &= (UINT64_C(1) << width) - 1;
    burin_ref constant = burin_create(m, BURIN_OP_CONST, type);
    if (constant == BURIN_POISON)
        return constant;
    burin_at(m, constant)->bits.low = (uint32_t)bits;
    burin_at(m, constant)->bits.high = (uint32_t)(bits >> 32);
    return burin_intern(m, constant);
}

burin_ref burin_const_bool(burin_module *m, bool value)
{
    return burin_const(m, burin_scalar_type(m, BURIN_CLASS_BOOL, 1), value);
}

burin_ref burin_const_u32(burin_module *m, uint32_t value)
{
    return burin_const(m, burin_scalar_type(m, BURIN_CLASS_UINT, 32), value);
}

burin_ref burin_const_composite(burin_module *m, burin_ref type, const burin_ref *members,
                                uint32_t count)
{
    burin_ref composite = burin_create(m, BURIN_OP_CONST_COMPOSITE, type);
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, composite, members[i]);
    return burin_intern(m, composite);
}

burin_ref burin_const_splat(burin_module *m, burin_ref type, uint64_t bits)
{
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_type_info info = burin_info(m, type);
    if (!burin_is_vector(info))
        return burin_const(m, type, bits);
    const burin_ref scalar = burin_const(m, burin_arg(m, type, 0), bits);
    const burin_ref members[BURIN_MAX_COMPONENTS] = {scalar, scalar, scalar, scalar};
    return burin_const_composite(m, type, members, info.rows);
}

burin_ref burin_const_float(burin_module *m, burin_ref type, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    burin_float_state state = {0};
    const burin_format format = burin_ieee_format(burin_info(m, type).bits);
    return burin_const_splat(m, type, burin_float_convert(&state, format, BURIN_FLOAT64, bits));
}

burin_ref burin_const_null(burin_module *m, burin_ref type)
{
    burin_type_info info = burin_info(m, type);
    if (info.kind == BURIN_CLASS_OTHER)
        return burin_intern(m, burin_create(m, BURIN_OP_CONST_NULL, type));
    if (burin_is_scalar(info))
        return burin_const(m, type, 0);
    burin_ref zero = burin_const_null(m, burin_member_type(m, type, 0));
    const burin_ref members[BURIN_MAX_COMPONENTS] = {zero, zero, zero, zero};
    return burin_const_composite(m, type, members, burin_member_count(m, type));
}

burin_ref burin_undef(burin_module *m, burin_ref type)
{
    return burin_intern(m, burin_create(m, BURIN_OP_UNDEF, type));
}

burin_ref burin_const_member(burin_module *m, burin_ref composite, uint32_t index)
{
    burin_ref type = burin_type_of(m, composite);
    if (index >= burin_member_count(m, type))
        return 0;
    burin_ref member_type = burin_member_type(m, type, index);
    if (burin_is_storage_only(m, member_type))
        return 0;
    switch (burin_op_of(m, composite)) {
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
        /* A composite that is the WorkgroupSize built-in is still its members. */
        return burin_arg(m, composite, index);
    case BURIN_OP_CONST_NULL:
        return burin_const_null(m, member_type);
    case BURIN_OP_UNDEF:
        return burin_undef(m, member_type);
    default:
        return 0;
    }
}
