/* Matrix and geometric operations, by the formulas that define them. Every sum runs from its first
 * term to its last, whatever the target's width, so exact results agree between shaders. */
#include "ir/builder.h"
#include "passes/lower/formulas.h"

typedef struct matrix {
    uint32_t size;
    burin_ref at[BURIN_MAX_COMPONENTS][BURIN_MAX_COMPONENTS]; /* By row, then column. */
} matrix;

static uint32_t rows_of(burin_builder *b, burin_ref value)
{
    return burin_value_info(b->m, value).rows;
}

/* Returns `total + term`, where `total` is 0 for the first term. */
static burin_ref accumulate(burin_builder *b, burin_ref total, burin_ref term)
{
    return total ? burin_fadd(b, total, term) : term;
}

static burin_ref by_scalar(burin_builder *b, burin_op op, burin_ref vector, burin_ref scalar)
{
    return burin_alu(b, op, vector, burin_splat(b, scalar, rows_of(b, vector)));
}

static burin_ref scale(burin_builder *b, burin_ref vector, burin_ref scalar)
{
    return by_scalar(b, BURIN_OP_FMUL, vector, scalar);
}

static burin_ref dot(burin_builder *b, burin_ref u, burin_ref v)
{
    return burin_reduce(b, BURIN_OP_FADD, burin_fmul(b, u, v));
}

static burin_ref length(burin_builder *b, burin_ref v)
{
    return burin_sqrt(b, dot(b, v, v));
}

static burin_ref homogeneous_dot(burin_builder *b, burin_ref u, burin_ref v)
{
    return burin_fadd(b, dot(b, u, burin_slice(b, v, 0, 3)), burin_extract(b, v, 3));
}

static burin_ref cross_term(burin_builder *b, burin_ref x, burin_ref y, burin_ref z, burin_ref w)
{
    return burin_fsub(b, burin_fmul(b, x, y), burin_fmul(b, z, w));
}

static burin_ref cross(burin_builder *b, burin_ref u, burin_ref v)
{
    static const uint32_t rotated[] = {1, 2, 0, 1};
    burin_ref factors[4];
    for (unsigned i = 0; i < 4; i++)
        factors[i] = burin_swizzle(b, i < 2 ? u : v, rotated + i % 2, 3);
    return cross_term(b, factors[0], factors[3], factors[2], factors[1]);
}

static burin_ref is_negative(burin_builder *b, burin_ref scalar)
{
    return burin_flt(b, scalar, burin_float_like(b, scalar, 0));
}

static burin_ref face_forward(burin_builder *b, burin_ref normal, burin_ref incident,
                              burin_ref reference)
{
    const burin_ref faces = is_negative(b, dot(b, reference, incident));
    return burin_select(b, faces, normal, burin_fneg(b, normal));
}

static burin_ref reflect(burin_builder *b, burin_ref incident, burin_ref normal)
{
    const burin_ref d = dot(b, normal, incident);
    return burin_fsub(b, incident, scale(b, normal, burin_fmul(b, burin_float_like(b, d, 2), d)));
}

static burin_ref refract(burin_builder *b, burin_ref incident, burin_ref normal, burin_ref eta)
{
    burin_module *m = b->m;
    const burin_ref d = dot(b, normal, incident);
    const burin_ref one = burin_float_like(b, d, 1);
    if (burin_type_of(m, eta) != burin_type_of(m, d))
        eta = burin_f2f(b, burin_type_of(m, d), eta);
    const burin_ref square = burin_fmul(b, eta, eta);
    const burin_ref k =
        burin_fsub(b, one, burin_fmul(b, square, burin_fsub(b, one, burin_fmul(b, d, d))));
    const burin_ref root = burin_sqrt(b, k);
    const burin_ref bend = scale(b, normal, burin_fadd(b, burin_fmul(b, eta, d), root));
    const burin_ref ray = burin_fsub(b, scale(b, incident, eta), bend);
    const burin_ref none = burin_const_null(m, burin_type_of(m, ray));
    return burin_select(b, is_negative(b, k), none, ray);
}

static burin_ref transform(burin_builder *b, burin_ref x, burin_ref vector)
{
    burin_ref total = 0;
    for (uint32_t k = 0; k < burin_value_info(b->m, x).columns; k++) {
        const burin_ref column = burin_extract(b, x, k);
        total = accumulate(b, total, scale(b, column, burin_extract(b, vector, k)));
    }
    return total;
}

static burin_ref row_of(burin_builder *b, burin_ref type, burin_ref x, uint32_t row)
{
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_value_info(b->m, x).columns;
    for (uint32_t k = 0; k < count; k++)
        members[k] = burin_extract(b, burin_extract(b, x, k), row);
    return burin_construct_array(b, type, members, count);
}

/* One column, or one component, of the result. */
static burin_ref member_of_product(burin_builder *b, burin_ref x, burin_ref y, uint32_t index)
{
    switch (burin_op_of(b->m, b->before)) {
    case BURIN_OP_MATRIX_TIMES_SCALAR:
        return scale(b, burin_extract(b, x, index), y);
    case BURIN_OP_VECTOR_TIMES_MATRIX:
        return dot(b, x, burin_extract(b, y, index));
    case BURIN_OP_MATRIX_TIMES_MATRIX:
        return transform(b, x, burin_extract(b, y, index));
    case BURIN_OP_OUTER_PRODUCT:
        return scale(b, x, burin_extract(b, y, index));
    default:
        return row_of(b, burin_arg(b->m, burin_type_of(b->m, b->before), 0), x, index);
    }
}

static burin_ref member_by_member(burin_builder *b, burin_ref type, burin_ref x, burin_ref y)
{
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_member_count(b->m, type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = member_of_product(b, x, y, i);
    return burin_construct_array(b, type, members, count);
}

static matrix extract_all(burin_builder *b, burin_ref value)
{
    matrix x = {.size = rows_of(b, value)};
    for (uint32_t j = 0; j < x.size; j++) {
        const burin_ref column = burin_extract(b, value, j);
        for (uint32_t i = 0; i < x.size; i++)
            x.at[i][j] = burin_extract(b, column, i);
    }
    return x;
}

static matrix without(const matrix *x, uint32_t row, uint32_t column)
{
    matrix rest = {.size = x->size - 1};
    for (uint32_t i = 0; i < rest.size; i++)
        for (uint32_t j = 0; j < rest.size; j++)
            rest.at[i][j] = x->at[i + (i >= row)][j + (j >= column)];
    return rest;
}

static burin_ref minor(burin_builder *b, const matrix *x, uint32_t top, uint32_t left,
                       uint32_t right)
{
    return cross_term(b, x->at[top][left], x->at[top + 1][right], x->at[top][right],
                      x->at[top + 1][left]);
}

static burin_ref cofactor(burin_builder *b, const matrix *x, uint32_t row, uint32_t column)
{
    const matrix rest = without(x, row, column);
    burin_ref det = rest.size == 1 ? rest.at[0][0] : 0;
    if (rest.size == 2)
        det = minor(b, &rest, 0, 0, 1);
    for (uint32_t k = 0; rest.size == 3 && k < 3; k++) {
        const burin_ref term = minor(b, &rest, 1, (k + 1) % 3, (k + 2) % 3);
        det = accumulate(b, det, burin_fmul(b, rest.at[0][k], term));
    }
    return (row + column) % 2 ? burin_fneg(b, det) : det;
}

/* Leaves the cofactors of the top row in `top`. */
static burin_ref determinant(burin_builder *b, const matrix *x, burin_ref *top)
{
    burin_ref total = 0;
    for (uint32_t k = 0; k < x->size; k++) {
        top[k] = cofactor(b, x, 0, k);
        total = accumulate(b, total, burin_fmul(b, x->at[0][k], top[k]));
    }
    return total;
}

static burin_ref determinant_or_inverse(burin_builder *b, burin_ref type, burin_ref value)
{
    const matrix x = extract_all(b, value);
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    burin_ref columns[BURIN_MAX_COMPONENTS] = {0};
    const burin_ref det = determinant(b, &x, members);
    if (!burin_info(b->m, type).columns)
        return det;
    for (uint32_t j = 0; j < x.size; j++) {
        for (uint32_t i = 0; j && i < x.size; i++)
            members[i] = cofactor(b, &x, j, i);
        const burin_ref column =
            burin_construct_array(b, burin_arg(b->m, type, 0), members, x.size);
        columns[j] = by_scalar(b, BURIN_OP_FDIV, column, det);
    }
    return burin_construct_array(b, type, columns, x.size);
}

burin_ref burin_expand_geometry(burin_module *m, burin_ref inst)
{
    burin_builder builder = burin_builder_for(m, inst), *b = &builder;
    const burin_inst old = *burin_at(m, inst);
    const burin_ref x = old.args[0];
    const burin_ref y = old.args[1];
    /* Squares and determinants leave the range of relaxed precision long before the results do. */
    burin_builder wide = *b;
    wide.flags &= ~(unsigned)BURIN_RELAXED;
    switch (old.op) {
    case BURIN_OP_ANY:
        return burin_reduce(b, BURIN_OP_OR, x);
    case BURIN_OP_ALL:
        return burin_reduce(b, BURIN_OP_AND, x);
    case BURIN_OP_VECTOR_TIMES_SCALAR:
        return scale(b, x, y);
    case BURIN_OP_DOT:
    case BURIN_OP_DOT_REPLICATED:
        return burin_splat(b, dot(b, x, y), rows_of(b, inst));
    case BURIN_OP_DPH:
    case BURIN_OP_DPH_REPLICATED:
        return burin_splat(b, homogeneous_dot(b, x, y), rows_of(b, inst));
    case BURIN_OP_LENGTH:
        return length(&wide, x);
    case BURIN_OP_DISTANCE:
        return length(&wide, burin_fsub(&wide, x, y));
    case BURIN_OP_NORMALIZE:
        return by_scalar(b, BURIN_OP_FDIV, x, length(&wide, x));
    case BURIN_OP_CROSS:
        return cross(b, x, y);
    case BURIN_OP_FACE_FORWARD:
        return face_forward(&wide, x, y, old.args[2]);
    case BURIN_OP_REFLECT:
        return reflect(b, x, y);
    case BURIN_OP_REFRACT:
        return refract(&wide, x, y, old.args[2]);
    case BURIN_OP_MATRIX_TIMES_VECTOR:
        return transform(b, x, y);
    case BURIN_OP_MATRIX_TIMES_SCALAR:
    case BURIN_OP_VECTOR_TIMES_MATRIX:
    case BURIN_OP_MATRIX_TIMES_MATRIX:
    case BURIN_OP_OUTER_PRODUCT:
    case BURIN_OP_TRANSPOSE:
        return member_by_member(b, old.type, x, y);
    case BURIN_OP_DETERMINANT:
    case BURIN_OP_MATRIX_INVERSE:
        return determinant_or_inverse(&wide, old.type, x);
    default:
        return 0;
    }
}
