/* Packing, unpacking and integer dot products, a component at a time. */
#include "passes/lower/formulas.h"
#include "passes/lower/site.h"
#include "target/target.h"

static burin_ref integer_type(burin_module *m, bool is_signed, unsigned bits)
{
    return burin_scalar_type(m, is_signed ? BURIN_CLASS_SINT : BURIN_CLASS_UINT, bits);
}

static burin_ref field(const burin_site *s, burin_ref word, uint32_t index, uint32_t bits,
                       bool is_signed)
{
    const burin_ref offset = burin_const_u32(s->m, index * bits);
    return burin_site_math3(s, is_signed ? BURIN_OP_BITFIELD_SEXTRACT : BURIN_OP_BITFIELD_UEXTRACT,
                            word, offset, burin_const_u32(s->m, bits));
}

static burin_ref steps_of(burin_module *m, uint32_t bits, bool is_signed)
{
    return burin_float_constant(m, burin_scalar_type(m, BURIN_CLASS_FLOAT, 32),
                                (float)((UINT32_C(1) << (bits - is_signed)) - 1));
}

static burin_ref pack(const burin_site *s, burin_ref type, burin_ref vector, uint32_t bits,
                      bool is_signed)
{
    burin_module *m = s->m;
    const burin_ref real = burin_arg(m, burin_type_of(m, vector), 0);
    const burin_ref zero = burin_float_constant(m, real, 0);
    const burin_ref least = is_signed ? burin_float_constant(m, real, -1) : zero;
    const burin_ref most = burin_float_constant(m, real, 1);
    const burin_ref steps = steps_of(m, bits, is_signed);
    burin_ref word = 0;
    for (uint32_t i = 0; i < 32 / bits; i++) {
        /* A NaN packs as 0, and must not reach the conversion. */
        burin_ref x = burin_site_part(s, vector, i);
        if (is_signed)
            x = burin_site_select(s, burin_site_test(s, BURIN_OP_IS_NAN, x, 0), zero, x);
        x = burin_site_math3(s, BURIN_OP_NCLAMP, x, least, most);
        x = burin_site_math(s, BURIN_OP_ROUND, burin_site_math(s, BURIN_OP_FMUL, x, steps), 0);
        x = burin_site_op(s, BURIN_OP_F2S, type, x, 0);
        /* Neither a sign nor an undefined component may spill into the next field. */
        if (is_signed || (i + 1) * bits < 32)
            x = burin_site_math(s, BURIN_OP_IAND, x, burin_const(m, type, (1U << bits) - 1));
        if (i)
            x = burin_site_math(s, BURIN_OP_SHL, x, burin_const_u32(m, i * bits));
        word = i ? burin_site_math(s, BURIN_OP_IOR, word, x) : x;
    }
    return word;
}

static burin_ref unpack(const burin_site *s, burin_ref type, burin_ref word, uint32_t bits,
                        bool is_signed)
{
    burin_module *m = s->m;
    const burin_ref real = burin_arg(m, type, 0);
    const burin_ref steps = steps_of(m, bits, is_signed);
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < 32 / bits; i++) {
        burin_ref x = burin_site_op(s, BURIN_OP_S2F, real, field(s, word, i, bits, is_signed), 0);
        x = burin_site_math(s, BURIN_OP_FDIV, x, steps);
        parts[i] =
            is_signed ? burin_site_math(s, BURIN_OP_FMAX, x, burin_float_constant(m, real, -1)) : x;
    }
    return burin_site_join(s, type, parts, 32 / bits);
}

static burin_ref split_halves(const burin_site *s, burin_ref type, burin_ref operand)
{
    const bool packs = burin_is_scalar(burin_info(s->m, type));
    burin_ref halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = packs ? burin_site_part(s, operand, i)
                          : burin_site_op(s, i ? BURIN_OP_HIGH_HALF : BURIN_OP_LOW_HALF,
                                          burin_arg(s->m, type, 0), operand, 0);
    return packs ? burin_site_op(s, BURIN_OP_PACK_HALVES, type, halves[0], halves[1])
                 : burin_site_join(s, type, halves, 2);
}

/* At the width of the result. A scalar operand is four bytes. */
static burin_ref factor(const burin_site *s, burin_ref operand, uint32_t index, bool is_signed)
{
    const unsigned bits = burin_value_info(s->m, s->before).bits;
    const burin_ref x = burin_is_scalar(burin_value_info(s->m, operand))
                            ? field(s, operand, index, 8, is_signed)
                            : burin_site_part(s, operand, index);
    if (burin_value_info(s->m, x).bits == bits)
        return x;
    return burin_site_op(s, is_signed ? BURIN_OP_S2S : BURIN_OP_U2U,
                         integer_type(s->m, is_signed, bits), x, 0);
}

/* Limits `total` to the room that the accumulator leaves. */
static burin_ref add_saturating(const burin_site *s, burin_ref base, burin_ref total,
                                bool is_signed)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, total);
    if (!is_signed) {
        const burin_ref room = burin_site_math(s, BURIN_OP_INOT, base, 0);
        return burin_site_math(s, BURIN_OP_IADD, base,
                               burin_site_math(s, BURIN_OP_UMIN, total, room));
    }
    const uint64_t least = UINT64_C(1) << (burin_value_info(m, s->before).bits - 1);
    burin_ref room[2];
    for (unsigned up = 0; up < 2; up++) {
        const burin_ref used =
            burin_site_math(s, up ? BURIN_OP_SMAX : BURIN_OP_SMIN, base, burin_const(m, type, 0));
        room[up] = burin_site_math(s, BURIN_OP_ISUB, burin_const(m, type, least - up), used);
    }
    return burin_site_math(s, BURIN_OP_IADD, base,
                           burin_site_math3(s, BURIN_OP_SCLAMP, total, room[0], room[1]));
}

static burin_ref integer_dot(const burin_site *s, bool first_signed, bool second_signed,
                             bool accumulates)
{
    burin_module *m = s->m;
    const burin_ref ref = s->before;
    const burin_ref type = burin_type_of(m, ref);
    const uint32_t rows = burin_value_info(m, burin_arg(m, ref, 0)).rows;
    burin_ref total = 0;
    for (uint32_t i = 0; i < (rows == 1 ? 4 : rows); i++) {
        const burin_ref a = factor(s, burin_arg(m, ref, 0), i, first_signed);
        const burin_ref b = factor(s, burin_arg(m, ref, 1), i, second_signed);
        const burin_ref term = burin_site_op(s, BURIN_OP_IMUL, type, a, b);
        total = i ? burin_site_math(s, BURIN_OP_IADD, total, term) : term;
    }
    return accumulates ? add_saturating(s, burin_arg(m, ref, 2), total, first_signed) : total;
}

burin_ref burin_expand_packing(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    const burin_ref operand = burin_arg(m, ref, 0);
    burin_site site = burin_site_of(m, ref);
    site.flags &= ~(unsigned)BURIN_RELAXED;
    switch (op) {
    case BURIN_OP_PACK_SNORM4X8:
    case BURIN_OP_PACK_UNORM4X8:
        return pack(&site, type, operand, 8, op == BURIN_OP_PACK_SNORM4X8);
    case BURIN_OP_PACK_SNORM2X16:
    case BURIN_OP_PACK_UNORM2X16:
        return pack(&site, type, operand, 16, op == BURIN_OP_PACK_SNORM2X16);
    case BURIN_OP_UNPACK_SNORM4X8:
    case BURIN_OP_UNPACK_UNORM4X8:
        return unpack(&site, type, operand, 8, op == BURIN_OP_UNPACK_SNORM4X8);
    case BURIN_OP_UNPACK_SNORM2X16:
    case BURIN_OP_UNPACK_UNORM2X16:
        return unpack(&site, type, operand, 16, op == BURIN_OP_UNPACK_SNORM2X16);
    case BURIN_OP_PACK_HALF2X16:
    case BURIN_OP_UNPACK_HALF2X16:
        return !c->has_target || c->target->features & BURIN_FEATURE_BIT(SPLIT_PACKING)
                   ? split_halves(&site, type, operand)
                   : 0;
    case BURIN_OP_SDOT:
    case BURIN_OP_SDOT_ACC_SAT:
        return integer_dot(&site, true, true, op != BURIN_OP_SDOT);
    case BURIN_OP_UDOT:
    case BURIN_OP_UDOT_ACC_SAT:
        return integer_dot(&site, false, false, op != BURIN_OP_UDOT);
    case BURIN_OP_SUDOT:
    case BURIN_OP_SUDOT_ACC_SAT:
        return integer_dot(&site, true, false, op != BURIN_OP_SUDOT);
    default:
        return 0;
    }
}
