/* Matrix and geometric operations, by the formulas that define them. Every sum runs from its first
 * term to its last, whatever the target's width, so exact results agree between shaders. */
#include "passes/lower/formulas.h"
#include "passes/lower/site.h"

typedef struct matrix {
    uint32_t size;
    burin_ref at[BURIN_MAX_COMPONENTS][BURIN_MAX_COMPONENTS]; /* By row, then column. */
} matrix;

static uint32_t rows_of(const burin_site *s, burin_ref value)
{
    return burin_value_info(s->m, value).rows;
}

static burin_ref constant_like(const burin_site *s, burin_ref scalar, float value)
{
    return burin_float_constant(s->m, burin_type_of(s->m, scalar), value);
}

static burin_ref times(const burin_site *s, burin_ref a, burin_ref b)
{
    return burin_site_math(s, BURIN_OP_FMUL, a, b);
}

static burin_ref minus(const burin_site *s, burin_ref a, burin_ref b)
{
    return burin_site_math(s, BURIN_OP_FSUB, a, b);
}

/* `total` is 0 for the first term. */
static burin_ref plus(const burin_site *s, burin_ref total, burin_ref term)
{
    return total ? burin_site_math(s, BURIN_OP_FADD, total, term) : term;
}

static burin_ref by_scalar(const burin_site *s, burin_op op, burin_ref vector, burin_ref scalar)
{
    return burin_site_math(s, op, vector, burin_site_splat(s, scalar, rows_of(s, vector)));
}

static burin_ref scale(const burin_site *s, burin_ref vector, burin_ref scalar)
{
    return by_scalar(s, BURIN_OP_FMUL, vector, scalar);
}

static burin_ref dot(const burin_site *s, burin_ref u, burin_ref v)
{
    return burin_site_reduce(s, BURIN_OP_FADD, times(s, u, v));
}

static burin_ref length(const burin_site *s, burin_ref v)
{
    return burin_site_math(s, BURIN_OP_SQRT, dot(s, v, v), 0);
}

static burin_ref homogeneous_dot(const burin_site *s, burin_ref u, burin_ref v)
{
    const burin_ref sum = dot(s, u, burin_site_slice(s, v, 0, 3));
    return plus(s, sum, burin_site_part(s, v, 3));
}

/* a * b - c * d */
static burin_ref cross_term(const burin_site *s, burin_ref a, burin_ref b, burin_ref c, burin_ref d)
{
    const burin_ref first = times(s, a, b);
    return minus(s, first, times(s, c, d));
}

static burin_ref cross(const burin_site *s, burin_ref u, burin_ref v)
{
    static const uint32_t turned[] = {1, 2, 0, 1};
    burin_ref factors[4];
    for (unsigned i = 0; i < 4; i++)
        factors[i] = burin_emit_swizzle(s->m, s->before, i < 2 ? u : v, turned + i % 2, 3);
    return cross_term(s, factors[0], factors[3], factors[2], factors[1]);
}

static burin_ref is_negative(const burin_site *s, burin_ref scalar)
{
    return burin_site_test(s, BURIN_OP_FLT, scalar, constant_like(s, scalar, 0));
}

static burin_ref face_forward(const burin_site *s, burin_ref normal, burin_ref incident,
                              burin_ref reference)
{
    const burin_ref faces = is_negative(s, dot(s, reference, incident));
    return burin_site_select(s, faces, normal, burin_site_math(s, BURIN_OP_FNEG, normal, 0));
}

static burin_ref reflect(const burin_site *s, burin_ref incident, burin_ref normal)
{
    const burin_ref d = dot(s, normal, incident);
    return minus(s, incident, scale(s, normal, times(s, constant_like(s, d, 2), d)));
}

static burin_ref refract(const burin_site *s, burin_ref incident, burin_ref normal, burin_ref eta)
{
    burin_module *m = s->m;
    const burin_ref d = dot(s, normal, incident);
    const burin_ref one = constant_like(s, d, 1);
    if (burin_type_of(m, eta) != burin_type_of(m, d))
        eta = burin_site_op(s, BURIN_OP_F2F, burin_type_of(m, d), eta, 0);
    const burin_ref square = times(s, eta, eta);
    const burin_ref k = minus(s, one, times(s, square, minus(s, one, times(s, d, d))));
    const burin_ref root = burin_site_math(s, BURIN_OP_SQRT, k, 0);
    const burin_ref bend = scale(s, normal, plus(s, times(s, eta, d), root));
    const burin_ref ray = minus(s, scale(s, incident, eta), bend);
    const burin_ref none = burin_const_null(m, burin_type_of(m, ray));
    return burin_site_select(s, is_negative(s, k), none, ray);
}

static burin_ref transform(const burin_site *s, burin_ref a, burin_ref vector)
{
    burin_ref total = 0;
    for (uint32_t k = 0; k < burin_value_info(s->m, a).columns; k++) {
        const burin_ref column = burin_site_part(s, a, k);
        total = plus(s, total, scale(s, column, burin_site_part(s, vector, k)));
    }
    return total;
}

static burin_ref row_of(const burin_site *s, burin_ref type, burin_ref a, uint32_t row)
{
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_value_info(s->m, a).columns;
    for (uint32_t k = 0; k < count; k++)
        parts[k] = burin_site_part(s, burin_site_part(s, a, k), row);
    return burin_site_join(s, type, parts, count);
}

/* One column, or one component, of the result. */
static burin_ref member_of_product(const burin_site *s, burin_ref a, burin_ref b, uint32_t index)
{
    switch (burin_op_of(s->m, s->before)) {
    case BURIN_OP_MATRIX_TIMES_SCALAR:
        return scale(s, burin_site_part(s, a, index), b);
    case BURIN_OP_VECTOR_TIMES_MATRIX:
        return dot(s, a, burin_site_part(s, b, index));
    case BURIN_OP_MATRIX_TIMES_MATRIX:
        return transform(s, a, burin_site_part(s, b, index));
    case BURIN_OP_OUTER_PRODUCT:
        return scale(s, a, burin_site_part(s, b, index));
    default:
        return row_of(s, burin_arg(s->m, burin_type_of(s->m, s->before), 0), a, index);
    }
}

static burin_ref member_by_member(const burin_site *s, burin_ref type, burin_ref a, burin_ref b)
{
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_member_count(s->m, type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = member_of_product(s, a, b, i);
    return burin_site_join(s, type, parts, count);
}

static matrix take_apart(const burin_site *s, burin_ref value)
{
    matrix a = {.size = rows_of(s, value)};
    for (uint32_t j = 0; j < a.size; j++) {
        const burin_ref column = burin_site_part(s, value, j);
        for (uint32_t i = 0; i < a.size; i++)
            a.at[i][j] = burin_site_part(s, column, i);
    }
    return a;
}

static matrix without(const matrix *a, uint32_t row, uint32_t column)
{
    matrix rest = {.size = a->size - 1};
    for (uint32_t i = 0; i < rest.size; i++)
        for (uint32_t j = 0; j < rest.size; j++)
            rest.at[i][j] = a->at[i + (i >= row)][j + (j >= column)];
    return rest;
}

static burin_ref minor(const burin_site *s, const matrix *a, uint32_t top, uint32_t left,
                       uint32_t right)
{
    return cross_term(s, a->at[top][left], a->at[top + 1][right], a->at[top][right],
                      a->at[top + 1][left]);
}

static burin_ref cofactor(const burin_site *s, const matrix *a, uint32_t row, uint32_t column)
{
    const matrix rest = without(a, row, column);
    burin_ref volume = rest.size == 1 ? rest.at[0][0] : 0;
    if (rest.size == 2)
        volume = minor(s, &rest, 0, 0, 1);
    for (uint32_t k = 0; rest.size == 3 && k < 3; k++) {
        const burin_ref area = minor(s, &rest, 1, (k + 1) % 3, (k + 2) % 3);
        volume = plus(s, volume, times(s, rest.at[0][k], area));
    }
    return (row + column) % 2 ? burin_site_math(s, BURIN_OP_FNEG, volume, 0) : volume;
}

/* Leaves the cofactors of the top row in `top`. */
static burin_ref determinant(const burin_site *s, const matrix *a, burin_ref *top)
{
    burin_ref total = 0;
    for (uint32_t k = 0; k < a->size; k++) {
        top[k] = cofactor(s, a, 0, k);
        total = plus(s, total, times(s, a->at[0][k], top[k]));
    }
    return total;
}

static burin_ref determinant_or_inverse(const burin_site *s, burin_ref type, burin_ref value)
{
    const matrix a = take_apart(s, value);
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    burin_ref columns[BURIN_MAX_COMPONENTS] = {0};
    const burin_ref volume = determinant(s, &a, parts);
    if (!burin_info(s->m, type).columns)
        return volume;
    for (uint32_t j = 0; j < a.size; j++) {
        for (uint32_t i = 0; j && i < a.size; i++)
            parts[i] = cofactor(s, &a, j, i);
        const burin_ref column = burin_site_join(s, burin_arg(s->m, type, 0), parts, a.size);
        columns[j] = by_scalar(s, BURIN_OP_FDIV, column, volume);
    }
    return burin_site_join(s, type, columns, a.size);
}

burin_ref burin_expand_geometry(burin_module *m, burin_ref ref)
{
    const burin_inst inst = *burin_at(m, ref);
    const burin_ref a = inst.args[0];
    const burin_ref b = inst.args[1];
    const burin_site site = burin_site_of(m, ref);
    /* Squares and volumes leave the range of relaxed precision long before the results do. */
    burin_site wide = site;
    wide.flags &= ~(unsigned)BURIN_RELAXED;
    switch (inst.op) {
    case BURIN_OP_ANY:
        return burin_site_reduce(&site, BURIN_OP_OR, a);
    case BURIN_OP_ALL:
        return burin_site_reduce(&site, BURIN_OP_AND, a);
    case BURIN_OP_VECTOR_TIMES_SCALAR:
        return scale(&site, a, b);
    case BURIN_OP_DOT:
    case BURIN_OP_DOT_REPLICATED:
        return burin_site_splat(&site, dot(&site, a, b), rows_of(&site, ref));
    case BURIN_OP_DPH:
    case BURIN_OP_DPH_REPLICATED:
        return burin_site_splat(&site, homogeneous_dot(&site, a, b), rows_of(&site, ref));
    case BURIN_OP_LENGTH:
        return length(&wide, a);
    case BURIN_OP_DISTANCE:
        return length(&wide, minus(&wide, a, b));
    case BURIN_OP_NORMALIZE:
        return by_scalar(&site, BURIN_OP_FDIV, a, length(&wide, a));
    case BURIN_OP_CROSS:
        return cross(&site, a, b);
    case BURIN_OP_FACE_FORWARD:
        return face_forward(&wide, a, b, inst.args[2]);
    case BURIN_OP_REFLECT:
        return reflect(&site, a, b);
    case BURIN_OP_REFRACT:
        return refract(&wide, a, b, inst.args[2]);
    case BURIN_OP_MATRIX_TIMES_VECTOR:
        return transform(&site, a, b);
    case BURIN_OP_MATRIX_TIMES_SCALAR:
    case BURIN_OP_VECTOR_TIMES_MATRIX:
    case BURIN_OP_MATRIX_TIMES_MATRIX:
    case BURIN_OP_OUTER_PRODUCT:
    case BURIN_OP_TRANSPOSE:
        return member_by_member(&site, inst.type, a, b);
    case BURIN_OP_DETERMINANT:
    case BURIN_OP_MATRIX_INVERSE:
        return determinant_or_inverse(&wide, inst.type, a);
    default:
        return 0;
    }
}
