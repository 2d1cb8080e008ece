/* Expands packing, unpacking and integer dot products by their definitions, a component at a time.
 */
#include "passes/lower/formulas.h"

#include "passes/lower/texels.h"
#include "target/target.h"

static burin_ref integer_type(burin_module *m, bool is_signed, unsigned bits)
{
    return burin_scalar_type(m, is_signed ? BURIN_CLASS_SINT : BURIN_CLASS_UINT, bits);
}

static burin_ref field(burin_builder *b, burin_ref word, uint32_t index, uint32_t bits,
                       bool is_signed)
{
    const burin_ref offset = burin_u32(b, index * bits);
    return burin_alu(b, is_signed ? BURIN_OP_BITFIELD_SEXTRACT : BURIN_OP_BITFIELD_UEXTRACT, word,
                     offset, burin_u32(b, bits));
}

static burin_ref pack(burin_builder *b, burin_ref type, burin_ref vector, uint32_t bits,
                      bool is_signed)
{
    burin_module *m = b->m;
    burin_ref word = 0;
    for (uint32_t i = 0; i < 32 / bits; i++) {
        burin_ref x = burin_to_normalized(b, type, burin_extract(b, vector, i), bits, is_signed);
        /* Neither a sign nor an undefined component may spill into the next field. */
        if (is_signed || (i + 1) * bits < 32)
            x = burin_iand(b, x, burin_const(m, type, (1U << bits) - 1));
        if (i)
            x = burin_shl(b, x, burin_const_u32(m, i * bits));
        word = i ? burin_ior(b, word, x) : x;
    }
    return word;
}

static burin_ref unpack(burin_builder *b, burin_ref type, burin_ref word, uint32_t bits,
                        bool is_signed)
{
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < 32 / bits; i++)
        components[i] =
            burin_from_normalized(b, field(b, word, i, bits, is_signed), bits, is_signed);
    return burin_construct_array(b, type, components, 32 / bits);
}

burin_ref burin_split_halves(burin_builder *b, burin_ref type, burin_ref operand)
{
    const bool packs = burin_is_scalar(burin_info(b->m, type));
    burin_ref halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = packs ? burin_extract(b, operand, i)
                          : burin_build(b, i ? BURIN_OP_HIGH_HALF : BURIN_OP_LOW_HALF,
                                        burin_arg(b->m, type, 0), operand);
    return packs ? burin_build(b, BURIN_OP_PACK_HALVES, type, halves[0], halves[1])
                 : burin_construct_array(b, type, halves, 2);
}

/* Returns one component of an operand, at the width of the result. A scalar operand is four packed
 * bytes. */
static burin_ref factor(burin_builder *b, burin_ref operand, uint32_t index, bool is_signed)
{
    const unsigned bits = burin_value_info(b->m, b->before).bits;
    const burin_ref x = burin_is_scalar(burin_value_info(b->m, operand))
                            ? field(b, operand, index, 8, is_signed)
                            : burin_extract(b, operand, index);
    if (burin_value_info(b->m, x).bits == bits)
        return x;
    return burin_build(b, is_signed ? BURIN_OP_S2S : BURIN_OP_U2U,
                       integer_type(b->m, is_signed, bits), x);
}

/* Limits `total` to the room that the accumulator leaves. */
static burin_ref add_saturating(burin_builder *b, burin_ref base, burin_ref total, bool is_signed)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, total);
    if (!is_signed) {
        const burin_ref room = burin_inot(b, base);
        return burin_iadd(b, base, burin_umin(b, total, room));
    }
    const uint64_t lowest = UINT64_C(1) << (burin_value_info(m, b->before).bits - 1);
    burin_ref room[2];
    for (unsigned up = 0; up < 2; up++) {
        const burin_ref used =
            burin_alu(b, up ? BURIN_OP_SMAX : BURIN_OP_SMIN, base, burin_const(m, type, 0));
        room[up] = burin_isub(b, burin_const(m, type, lowest - up), used);
    }
    return burin_iadd(b, base, burin_sclamp(b, total, room[0], room[1]));
}

static burin_ref integer_dot(burin_builder *b, bool first_signed, bool second_signed,
                             bool accumulates)
{
    burin_module *m = b->m;
    const burin_ref inst = b->before;
    const burin_ref type = burin_type_of(m, inst);
    const uint32_t rows = burin_value_info(m, burin_arg(m, inst, 0)).rows;
    burin_ref total = 0;
    for (uint32_t i = 0; i < (rows == 1 ? 4 : rows); i++) {
        const burin_ref x = factor(b, burin_arg(m, inst, 0), i, first_signed);
        const burin_ref y = factor(b, burin_arg(m, inst, 1), i, second_signed);
        const burin_ref term = burin_build(b, BURIN_OP_IMUL, type, x, y);
        total = i ? burin_iadd(b, total, term) : term;
    }
    return accumulates ? add_saturating(b, burin_arg(m, inst, 2), total, first_signed) : total;
}

burin_ref burin_expand_packing(const burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref type = burin_type_of(m, inst);
    const burin_ref operand = burin_arg(m, inst, 0);
    burin_builder wide = burin_builder_for(m, inst);
    wide.flags &= ~(unsigned)BURIN_RELAXED;
    switch (op) {
    case BURIN_OP_PACK_SNORM4X8:
    case BURIN_OP_PACK_UNORM4X8:
        return pack(&wide, type, operand, 8, op == BURIN_OP_PACK_SNORM4X8);
    case BURIN_OP_PACK_SNORM2X16:
    case BURIN_OP_PACK_UNORM2X16:
        return pack(&wide, type, operand, 16, op == BURIN_OP_PACK_SNORM2X16);
    case BURIN_OP_UNPACK_SNORM4X8:
    case BURIN_OP_UNPACK_UNORM4X8:
        return unpack(&wide, type, operand, 8, op == BURIN_OP_UNPACK_SNORM4X8);
    case BURIN_OP_UNPACK_SNORM2X16:
    case BURIN_OP_UNPACK_UNORM2X16:
        return unpack(&wide, type, operand, 16, op == BURIN_OP_UNPACK_SNORM2X16);
    case BURIN_OP_PACK_HALF2X16:
    case BURIN_OP_UNPACK_HALF2X16:
        return !c->has_target || c->target->features & BURIN_FEATURE_BIT(SPLIT_PACKING)
                   ? burin_split_halves(&wide, type, operand)
                   : 0;
    case BURIN_OP_SDOT:
    case BURIN_OP_SDOT_ACC_SAT:
        return integer_dot(&wide, true, true, op != BURIN_OP_SDOT);
    case BURIN_OP_UDOT:
    case BURIN_OP_UDOT_ACC_SAT:
        return integer_dot(&wide, false, false, op != BURIN_OP_UDOT);
    case BURIN_OP_SUDOT:
    case BURIN_OP_SUDOT_ACC_SAT:
        return integer_dot(&wide, true, false, op != BURIN_OP_SUDOT);
    default:
        return 0;
    }
}
