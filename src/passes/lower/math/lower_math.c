/* Spells out the operations of SPIR-V that WGSL lacks, on whole vectors, so that the source stays
 * short. classes.c has the rest of lower-math. */
#include "passes/lower/math/math.h"

#include "ir/rewrite.h"
#include "passes/lower/formulas.h"
#include "passes/passes.h"

static burin_ref as_unsigned(burin_builder *b, burin_ref value)
{
    const burin_type_info info = burin_value_info(b->m, value);
    return burin_cast(b, burin_uint_type(b->m, info.bits, info.rows), value);
}

/* The remainder takes the sign of the divisor. */
static burin_ref lower_smod(burin_builder *b, burin_ref x, burin_ref y)
{
    const burin_ref zero = burin_int_like(b, x, 0);
    const burin_ref rest = burin_srem(b, x, y);
    const burin_ref is_off =
        burin_and(b, burin_ine(b, rest, zero), burin_slt(b, burin_ixor(b, rest, y), zero));
    return burin_select(b, is_off, burin_iadd(b, rest, y), rest);
}

/* A compiler that assumes finite numbers cannot fold a test of the bits. */
static burin_ref test_bits(burin_builder *b, burin_op test, burin_ref x)
{
    const burin_type_info info = burin_value_info(b->m, x);
    if (info.bits != 32)
        x = burin_f2f(b, burin_float_type(b->m, 32, info.rows), x);
    const burin_ref bits = burin_cast(b, burin_uint_type(b->m, 32, info.rows), x);
    return burin_alu(b, test, burin_iand(b, bits, burin_int_like(b, bits, INT32_MAX)),
                     burin_int_like(b, bits, 0x7f800000));
}

burin_ref burin_expand_comparison(burin_builder *b, burin_op op, burin_ref x, burin_ref y)
{
    switch (op) {
    case BURIN_OP_FULT:
        return burin_not(b, burin_fge(b, x, y));
    case BURIN_OP_FULE:
        return burin_not(b, burin_fgt(b, x, y));
    case BURIN_OP_FUGT:
        return burin_not(b, burin_fle(b, x, y));
    case BURIN_OP_FUGE:
        return burin_not(b, burin_flt(b, x, y));
    case BURIN_OP_FNE:
        return burin_or(b, burin_flt(b, x, y), burin_fgt(b, x, y));
    case BURIN_OP_FUEQ:
        return burin_not(b, burin_or(b, burin_flt(b, x, y), burin_fgt(b, x, y)));
    case BURIN_OP_IS_NAN:
        return test_bits(b, BURIN_OP_UGT, x);
    case BURIN_OP_IS_INF:
        return test_bits(b, BURIN_OP_IEQ, x);
    default:
        return 0;
    }
}

/* By halves, whose products and sums cannot overflow. */
static burin_ref unsigned_high_product(burin_builder *b, burin_ref x, burin_ref y)
{
    const unsigned half = burin_value_info(b->m, x).bits / 2U;
    const burin_ref shift = burin_int_like(b, x, half);
    const burin_ref mask = burin_int_like(b, x, (UINT64_C(1) << half) - 1);
    const burin_ref x0 = burin_iand(b, x, mask);
    const burin_ref x1 = burin_ushr(b, x, shift);
    const burin_ref y0 = burin_iand(b, y, mask);
    const burin_ref y1 = burin_ushr(b, y, shift);
    const burin_ref first =
        burin_iadd(b, burin_imul(b, x1, y0), burin_ushr(b, burin_imul(b, x0, y0), shift));
    const burin_ref second = burin_iadd(b, burin_imul(b, x0, y1), burin_iand(b, first, mask));
    return burin_iadd(b, burin_iadd(b, burin_imul(b, x1, y1), burin_ushr(b, first, shift)),
                      burin_ushr(b, second, shift));
}

burin_ref burin_expand_high_product(burin_builder *b, burin_ref x, burin_ref y, bool is_signed)
{
    x = as_unsigned(b, x);
    y = as_unsigned(b, y);
    const burin_ref high = unsigned_high_product(b, x, y);
    if (!is_signed)
        return high;
    const burin_ref zero = burin_int_like(b, x, 0);
    return burin_isub(b, burin_isub(b, high, burin_select(b, burin_slt(b, x, zero), y, zero)),
                      burin_select(b, burin_slt(b, y, zero), x, zero));
}

burin_ref burin_expand_double_width(burin_builder *b, burin_ref inst, bool has_high_products)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref type = burin_type_of(m, inst);
    const burin_ref part = burin_member_type(m, type, 0);
    const burin_type_info info = burin_value_info(m, burin_arg(m, inst, 0));
    if (burin_member_count(m, type) != 2 || part != burin_member_type(m, type, 1) ||
        !burin_is_integer(burin_info(m, part)) || burin_info(m, part).bits != info.bits ||
        burin_info(m, part).rows != info.rows)
        return 0;
    const burin_ref x = as_unsigned(b, burin_arg(m, inst, 0));
    const burin_ref y = as_unsigned(b, burin_arg(m, inst, 1));
    const burin_ref zero = burin_int_like(b, x, 0);
    burin_ref low = 0;
    burin_ref high = 0;
    if (op == BURIN_OP_IADD_CARRY || op == BURIN_OP_ISUB_BORROW) {
        low = burin_alu(b, op == BURIN_OP_IADD_CARRY ? BURIN_OP_IADD : BURIN_OP_ISUB, x, y);
        const burin_ref wraps =
            op == BURIN_OP_IADD_CARRY ? burin_ult(b, low, x) : burin_ult(b, x, y);
        high = burin_select(b, wraps, burin_int_like(b, x, 1), zero);
    } else {
        low = burin_imul(b, x, y);
        const bool is_signed = op == BURIN_OP_SMUL_EXTENDED;
        high = has_high_products
                   ? burin_alu(b, is_signed ? BURIN_OP_SMUL_HIGH : BURIN_OP_UMUL_HIGH, x, y)
                   : burin_expand_high_product(b, x, y, is_signed);
    }
    return burin_construct(b, type, burin_cast(b, part, low), burin_cast(b, part, high));
}

typedef struct square {
    burin_ref cells[BURIN_MAX_COMPONENTS][BURIN_MAX_COMPONENTS];
    uint32_t size;
} square;

/* The determinant of the columns and rows in these two sets, along the first of those columns. */
static burin_ref minor_of(burin_builder *b, const square *s, unsigned columns, unsigned rows)
{
    uint32_t column = 0;
    while (!(columns >> column & 1))
        column++;
    const unsigned others = columns & (columns - 1);
    burin_ref sum = 0;
    for (uint32_t row = 0, place = 0; row < s->size; row++) {
        if (!(rows >> row & 1))
            continue;
        burin_ref term = s->cells[column][row];
        if (others)
            term = burin_fmul(b, term, minor_of(b, s, others, rows & ~(1U << row)));
        sum = sum ? burin_alu(b, place % 2 ? BURIN_OP_FSUB : BURIN_OP_FADD, sum, term) : term;
        place++;
    }
    return sum;
}

static burin_ref lower_inverse(burin_builder *b, burin_ref matrix)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, matrix);
    square s = {.size = burin_info(m, type).rows};
    const unsigned all = (1U << s.size) - 1;
    for (uint32_t column = 0; column < s.size; column++) {
        const burin_ref vector = burin_extract(b, matrix, column);
        for (uint32_t row = 0; row < s.size; row++)
            s.cells[column][row] = burin_extract(b, vector, row);
    }
    burin_ref columns[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t column = 0; column < s.size; column++) {
        burin_ref cofactors[BURIN_MAX_COMPONENTS] = {0};
        for (uint32_t row = 0; row < s.size; row++) {
            const burin_ref minor = minor_of(b, &s, all & ~(1U << row), all & ~(1U << column));
            cofactors[row] = (row + column) % 2 ? burin_fneg(b, minor) : minor;
        }
        columns[column] = burin_construct_array(b, 0, cofactors, s.size);
    }
    const burin_ref scalar = burin_type_of(m, s.cells[0][0]);
    return burin_build(b, BURIN_OP_MATRIX_TIMES_SCALAR, type,
                       burin_construct_array(b, type, columns, s.size),
                       burin_fdiv(b, burin_const_float(m, scalar, 1),
                                  burin_build(b, BURIN_OP_DETERMINANT, scalar, matrix)));
}

/* Halves and words change places through the packing of floats, a pair at a time. */
static burin_ref lower_bitcast(burin_builder *b, burin_ref type, burin_ref value)
{
    burin_module *m = b->m;
    const burin_type_info from = burin_value_info(m, value);
    const burin_type_info to = burin_info(m, type);
    const bool packs = from.kind == BURIN_CLASS_FLOAT && from.bits == 16 && to.bits == 32;
    if (!packs && !(to.kind == BURIN_CLASS_FLOAT && to.bits == 16 && from.bits == 32))
        return burin_type_of(m, value) == type ? value : 0;
    burin_ref parts[2] = {0};
    const uint32_t words = packs ? to.rows : from.rows;
    if (!packs)
        value = burin_cast(b, burin_uint_type(m, 32, words), value);
    for (uint32_t i = 0; i < words && i < 2; i++)
        parts[i] = packs ? burin_pack_half2x16(b, burin_f2f(b, burin_float_type(m, 32, 2),
                                                            burin_slice(b, value, 2 * i, 2)))
                         : burin_f2f(b, burin_float_type(m, 16, 2),
                                     burin_unpack_half2x16(b, burin_extract(b, value, i)));
    return burin_cast(b, type, burin_construct_array(b, 0, parts, words));
}

static burin_ref lower_select(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    if (!burin_is_aggregate(m, burin_type_of(m, inst)) ||
        !burin_is_plain_data(m, burin_type_of(m, inst)))
        return 0;
    burin_begin_if(b, burin_arg(m, inst, 0));
    burin_yield(b, burin_arg(m, inst, 1));
    burin_else(b);
    burin_yield(b, burin_arg(m, inst, 2));
    return burin_end_if(b);
}

burin_ref burin_expand_stored_part(burin_builder *b, burin_op op, burin_ref x, burin_ref pointer)
{
    burin_module *m = b->m;
    const burin_ref pair = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, pair, burin_type_of(m, x));
    burin_append(m, pair, burin_pointee_of(m, pointer));
    const burin_ref both = burin_build(b, op, burin_finish_type(m, pair), x);
    burin_store(b, pointer, burin_extract(b, both, 1));
    return burin_extract(b, both, 0);
}

/* WGSL's geometric functions take only vectors, and its refract a ratio of their width. */
static bool needs_formula(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    const burin_type_info info = burin_value_info(m, inst);
    if (op == BURIN_OP_REFRACT && burin_value_info(m, burin_arg(m, inst, 2)).bits != info.bits)
        return true;
    return op == BURIN_OP_OUTER_PRODUCT ||
           (burin_is_scalar(info) && (op == BURIN_OP_NORMALIZE || op == BURIN_OP_REFLECT ||
                                      op == BURIN_OP_REFRACT || op == BURIN_OP_FACE_FORWARD));
}

static burin_ref lower_by_operation(burin_builder *b, burin_ref inst, burin_ref x, burin_ref y)
{
    burin_module *m = b->m;
    switch (burin_op_of(m, inst)) {
    case BURIN_OP_SMOD:
        return burin_cast(b, burin_type_of(m, inst), lower_smod(b, x, y));
    case BURIN_OP_FMOD:
        return burin_fsub(b, x, burin_fmul(b, y, burin_floor(b, burin_fdiv(b, x, y))));
    case BURIN_OP_NCLAMP:
        return burin_nmin(b, burin_nmax(b, x, y), burin_arg(m, inst, 2));
    case BURIN_OP_MATRIX_INVERSE:
        return lower_inverse(b, x);
    case BURIN_OP_BITCAST:
        return lower_bitcast(b, burin_type_of(m, inst), x);
    case BURIN_OP_SELECT:
        return lower_select(b, inst);
    case BURIN_OP_MODF_STORE:
        return burin_expand_stored_part(b, BURIN_OP_MODF, x, y);
    case BURIN_OP_FREXP_STORE:
        return burin_expand_stored_part(b, BURIN_OP_FREXP, x, y);

    case BURIN_OP_EXPECT_KHR:
        return x;
    default:
        return 0;
    }
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    if (!burin_is(m, inst, BURIN_HAS_TYPE) || !burin_arg_count(m, inst) ||
        burin_is_storage_only(m, burin_type_of(m, inst)))
        return 0;
    const burin_ref x = burin_arg(m, inst, 0);
    const burin_ref y = burin_arg_count(m, inst) > 1 ? burin_arg(m, inst, 1) : 0;
    switch (burin_category_of(burin_op_of(m, inst))) {
    case BURIN_CATEGORY_COMPARISON:
        return burin_value_info(m, x).bits > 32
                   ? 0
                   : burin_expand_comparison(b, burin_op_of(m, inst), x, y);
    case BURIN_CATEGORY_DOUBLE_WIDTH:
        return burin_expand_double_width(b, inst, false);
    case BURIN_CATEGORY_INTEGER_DOT:
        return burin_expand_packing(state, inst);
    default:
        return needs_formula(m, inst) ? burin_expand_geometry(m, inst)
                                      : lower_by_operation(b, inst, x, y);
    }
}

bool burin_lower_math(burin_pass_context *c, const burin_lower_math_options *options)
{
    const bool changed = options->wgsl && burin_replace_each(c->m, lower, c, 0);
    return (options->operations && burin_lower_math_classes(c, options->operations)) || changed;
}
