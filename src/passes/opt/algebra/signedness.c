/* The signedness that each operation requires, and the `match-signedness` pass, which inserts
 * bitcasts to provide it. A cast between signednesses changes no bits. */
#include "passes/opt/algebra/signedness.h"

#include "ir/rewrite.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/passes.h"

enum {
    ANY = BURIN_ANY_SIGN,
    SAME = BURIN_SIGN_OF_RESULT,
    SIGNED = BURIN_CLASS_SINT,
    UNSIGNED = BURIN_CLASS_UINT,
    SHIFT_COUNT = 1 << 1,
    EXTRACT_RANGE = 1 << 1 | 1 << 2,
    INSERT_RANGE = 1 << 2 | 1 << 3,
};

burin_signedness burin_valid_signedness(burin_op op)
{
    switch (op) {
    case BURIN_OP_SELECT:
    case BURIN_OP_BIT_REVERSE:
        return (burin_signedness){ANY, SAME, 0};
    case BURIN_OP_BITFIELD_INSERT:
        return (burin_signedness){ANY, SAME, INSERT_RANGE};
    case BURIN_OP_BITFIELD_SEXTRACT:
    case BURIN_OP_BITFIELD_UEXTRACT:
        return (burin_signedness){ANY, SAME, EXTRACT_RANGE};
    case BURIN_OP_UDIV:
    case BURIN_OP_UMOD:
        return (burin_signedness){UNSIGNED, UNSIGNED, 0};
    case BURIN_OP_U2U:
    case BURIN_OP_F2U:
        return (burin_signedness){UNSIGNED, ANY, 0};
    default:
        return (burin_signedness){ANY, ANY, 0};
    }
}

burin_signedness burin_required_signedness(const burin_target *target, burin_op op)
{
    if (target->machine)
        return burin_valid_signedness(op);
    switch (op) {
    case BURIN_OP_INEG:
    case BURIN_OP_SDIV:
    case BURIN_OP_SREM:
    case BURIN_OP_SMOD:
    case BURIN_OP_IABS:
    case BURIN_OP_ISIGN:
    case BURIN_OP_SMIN:
    case BURIN_OP_SMAX:
    case BURIN_OP_SCLAMP:
    case BURIN_OP_FIND_SMSB:
    case BURIN_OP_SGT:
    case BURIN_OP_SGE:
    case BURIN_OP_SLT:
    case BURIN_OP_SLE:
    case BURIN_OP_S2F:
    case BURIN_OP_S2S:
    case BURIN_OP_F2S:
    case BURIN_OP_LDEXP:
        return (burin_signedness){SIGNED, SIGNED, 0};
    case BURIN_OP_UMIN:
    case BURIN_OP_UMAX:
    case BURIN_OP_UCLAMP:
    case BURIN_OP_FIND_UMSB:
    case BURIN_OP_UGT:
    case BURIN_OP_UGE:
    case BURIN_OP_ULT:
    case BURIN_OP_ULE:
    case BURIN_OP_U2F:
    case BURIN_OP_U2U:
        return (burin_signedness){UNSIGNED, UNSIGNED, 0};
    case BURIN_OP_SSHR:
        return (burin_signedness){SIGNED, SIGNED, SHIFT_COUNT};
    case BURIN_OP_USHR:
        return (burin_signedness){UNSIGNED, UNSIGNED, SHIFT_COUNT};
    case BURIN_OP_BITFIELD_SEXTRACT:
        return (burin_signedness){SIGNED, SIGNED, EXTRACT_RANGE};
    case BURIN_OP_BITFIELD_UEXTRACT:
        return (burin_signedness){UNSIGNED, UNSIGNED, EXTRACT_RANGE};
    case BURIN_OP_SHL:
        return (burin_signedness){ANY, SAME, SHIFT_COUNT};
    case BURIN_OP_BIT_COUNT:
    case BURIN_OP_FIND_LSB:
        return (burin_signedness){ANY, SAME, 0};
    default:
        return burin_valid_signedness(op);
    }
}

/* Returns the type of `value` with that signedness. It is unchanged if it is no integer, or if any
 * signedness will do. */
static burin_ref type_with_sign(burin_module *m, burin_ref value, unsigned sign)
{
    const burin_type_info info = burin_value_info(m, value);
    if (!burin_is_integer(info) || sign == ANY || sign == info.kind)
        return burin_type_of(m, value);
    return burin_vector_type(m, burin_scalar_type(m, (burin_class)sign, info.bits), info.rows);
}

/* At reduced precision, signedness says how the upper bits are filled, so it must not change. */
static burin_ref match_instruction(burin_builder *b, burin_ref ref, void *context)
{
    const burin_pass_context *c = context;
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (!burin_is_arithmetic(op) || burin_has_flag(m, ref, BURIN_RELAXED) ||
        burin_is_storage_only(m, burin_type_of(m, ref)))
        return 0;
    const burin_signedness signs = burin_required_signedness(c->target, op);
    if (signs.operands == ANY && signs.result == ANY)
        return 0;
    const burin_ref type = type_with_sign(m, ref, signs.result);
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (burin_is_storage_only(m, burin_type_of(m, operand)))
            continue;
        const unsigned sign = burin_operand_sign(signs, i, burin_info(m, type).kind);
        const burin_ref cast = burin_cast(b, type_with_sign(m, operand, sign), operand);
        burin_set_arg(m, ref, i, cast);
        changed |= cast != operand;
    }
    if (type == burin_type_of(m, ref))
        return changed ? ref : 0;
    const burin_ref retyped = burin_duplicate(m, ref);
    burin_at(m, retyped)->type = type;
    burin_insert_before(m, retyped, ref);
    return burin_cast(b, burin_type_of(m, ref), retyped);
}

bool burin_match_signedness(burin_pass_context *c)
{
    return burin_replace_each(c->m, match_instruction, c, BURIN_INHERIT_NO_FLAGS);
}
