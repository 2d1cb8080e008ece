/* Replaces whole classes of arithmetic with simpler operations. Componentwise ones become those of
 * expansions/math.expansions, and what a replacement uses is replaced in turn. */
#include "passes/driver_hooks.h"
#include "passes/lower/formulas.h"
#include "passes/lower/math/math.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/opt/algebra/internal_arithmetic.h"

/* In the order of BURIN_MATH_CLASS_NAMES. */
typedef enum math_class {
    NO_CLASS,
    TAN,
    INVERSE_TRIG,
    ATAN2,
    HYPERBOLIC,
    INVERSE_HYPERBOLIC,
    ANGLES,
    EXP,
    POW,
    SQRT,
    DIVIDE,
    MOD,
    FMA,
    EXPONENT,
    MODF,
    ROUND,
    NEGATE,
    SIGN,
    BOUNDS,
    CLAMP,
    UNORDERED,
    FLOAT_TESTS,
    CARRY,
    BIT_COUNT,
    FIND_BITS,
    BIT_FIELDS,
    PACKING,
    HALF_PACKING,
    INTEGER_DOT,
    MATRIX,
    GEOMETRY,
    DYNAMIC_INDEX
} math_class;

static const uint8_t class_of[BURIN_OP_COUNT] = {
#define IN(class, op) [BURIN_OP_##op] = (class),
#include "passes/lower/math/classes.def"
#undef IN
};

typedef struct lowering {
    burin_expander expander;
    uint32_t classes;
    burin_ref first_new;
} lowering;

/* For an optional operation: 1 more than the feature that says that a target lacks it or, for an
 * internal operation, has it. */
static const uint8_t feature_of[BURIN_OP_COUNT] = {
#define DEPENDS(op, feature) [BURIN_OP_##op] = 1 + BURIN_FEATURE_##feature,
#include "passes/machine/optional.def"
#undef DEPENDS
};

bool burin_lacks_feature_for(const burin_pass_context *c, burin_op op)
{
    return feature_of[op] &&
           (c->target->features >> (feature_of[op] - 1) & 1) != burin_is_internal_arithmetic(op);
}

static bool has_high_products(const burin_pass_context *c)
{
    return c->target->features & BURIN_FEATURE_BIT(MUL_HIGH);
}

/* Encoded floats and cooperative matrices take some of these operations too. */
static bool has_plain_operand(const burin_module *m, burin_ref inst)
{
    const burin_ref type = burin_type_of(m, burin_arg(m, inst, 0));
    return burin_info(m, type).kind == BURIN_CLASS_BOOL ||
           (burin_width_of(m, type) && !burin_is_storage_only(m, type));
}

static bool is_in(const burin_pass_context *c, burin_ref inst, uint32_t classes)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, inst);
    if (!class_of[op] || !(classes >> (class_of[op] - 1) & 1) || !has_plain_operand(m, inst))
        return false;
    if ((op == BURIN_OP_SDOT || op == BURIN_OP_UDOT) &&
        c->target->features & BURIN_FEATURE_BIT(PACKED_DOT))
        return burin_value_info(m, burin_arg(m, inst, 0)).rows > 1 ||
               burin_value_info(m, inst).bits != 32;
    if (op == BURIN_OP_DOT && c->target->features & BURIN_FEATURE_BIT(FLOAT_DOT))
        return burin_value_info(m, inst).bits == 64;
    if (op == BURIN_OP_FDIV)
        return !burin_is_reciprocal(m, inst);
    return (op != BURIN_OP_UMUL_HIGH && op != BURIN_OP_SMUL_HIGH) || !has_high_products(c);
}

bool burin_math_is_lacking(const burin_pass_context *c, burin_ref inst)
{
    return is_in(c, inst, c->target->lacks_math);
}

static bool is_half(const burin_module *m, burin_ref type)
{
    return burin_width_of(m, type) == BURIN_HALF;
}

static burin_ref widened(burin_module *m, burin_ref type)
{
    return is_half(m, type) ? burin_float_type_like(m, type) : type;
}

/* Builds an operation on halves as the same one on floats, whose result is then rounded once. */
static burin_ref compute_as_floats(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, inst);
    const bool is_pair = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
    const uint32_t count = burin_arg_count(m, inst);
    burin_ref values[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const burin_ref operand = burin_arg(m, inst, i);
        values[i] = burin_resize_float(b, widened(m, burin_type_of(m, operand)), operand);
    }
    burin_ref wide = is_pair ? burin_create(m, BURIN_OP_TYPE_STRUCT, 0) : widened(m, type);
    for (uint32_t i = 0; is_pair && i < 2; i++)
        burin_append(m, wide, widened(m, burin_arg(m, type, i)));
    wide = is_pair ? burin_finish_type(m, wide) : wide;
    const burin_ref result = burin_build_array(b, burin_op_of(m, inst), wide, values, count);
    if (!is_pair)
        return burin_resize_float(b, type, result);
    for (uint32_t i = 0; i < 2; i++)
        values[i] = burin_resize_float(b, burin_arg(m, type, i), burin_extract(b, result, i));
    return burin_construct_array(b, type, values, 2);
}

static burin_ref expand_componentwise(lowering *self, burin_builder *b, burin_ref inst)
{
    static const burin_expansion *const tables[] = {burin_math_expansions, burin_fp64_expansions,
                                                    burin_int64_expansions, burin_idiv_expansions,
                                                    NULL};
    burin_module *m = b->m;
    for (size_t i = 0; tables[i]; i++) {
        const burin_expansion *expansion = burin_find_expansion(m, tables[i], inst);
        if (expansion)
            return burin_expand_instruction(&self->expander, b, expansion, inst);
    }
    return is_half(m, burin_type_of(m, burin_arg(m, inst, 0))) ? compute_as_floats(b, inst) : 0;
}

static burin_ref reverse_narrow(burin_builder *b, burin_ref type, burin_ref x)
{
    const burin_type_info info = burin_info(b->m, type);
    const burin_ref word =
        burin_bit_reverse(b, burin_u2u(b, burin_uint_type(b->m, 32, info.rows), x));
    return burin_s2s(b, type, burin_ushr(b, word, burin_int_like(b, word, 32U - info.bits)));
}

/* The operations that are built in C. Returns 0 for any other. */
static burin_ref expand_specially(burin_pass_context *c, burin_builder *b, burin_ref inst)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref type = burin_type_of(m, inst);
    const burin_ref x = burin_arg(m, inst, 0);
    const burin_ref y = burin_arg_count(m, inst) > 1 ? burin_arg(m, inst, 1) : 0;
    const unsigned bits = burin_value_info(m, x).bits;
    switch (op) {
    case BURIN_OP_MODF_STORE:
        return burin_expand_stored_part(b, BURIN_OP_MODF, x, y);
    case BURIN_OP_FREXP_STORE:
        return burin_expand_stored_part(b, BURIN_OP_FREXP, x, y);
    case BURIN_OP_UMUL_HIGH:
    case BURIN_OP_SMUL_HIGH:
        return burin_cast(b, type, burin_expand_high_product(b, x, y, op == BURIN_OP_SMUL_HIGH));
    case BURIN_OP_ISUB:
        return burin_build(b, BURIN_OP_IADD, type, x,
                           burin_iadd(b, burin_inot(b, y), burin_int_like(b, y, 1)));
    case BURIN_OP_BIT_REVERSE:
        return bits < 32 ? reverse_narrow(b, type, x) : 0;
    case BURIN_OP_PACK_DOUBLE2X32:
    case BURIN_OP_UNPACK_DOUBLE2X32:
        return burin_cast(b, type, x);
    case BURIN_OP_PACK_HALF2X16:
    case BURIN_OP_UNPACK_HALF2X16:
        return burin_split_halves(b, type, x);
    default:
        break;
    }
    switch (class_of[op]) {
    case FLOAT_TESTS:
        return bits <= 32 ? burin_expand_comparison(b, op, x, y) : 0;
    case UNORDERED:
        return burin_expand_comparison(b, op, x, y);
    case CARRY:
        return burin_expand_double_width(b, inst, has_high_products(c) && bits <= 32);
    case PACKING:
    case INTEGER_DOT:
        return burin_expand_packing(c, inst);
    case DYNAMIC_INDEX:
        return burin_expand_dynamic_index(b, inst);
    case MATRIX:
    case GEOMETRY:
        return burin_expand_geometry(m, inst);
    default:
        return 0;
    }
}

/* The rules have lowered what the target's features take away, but a replacement may use it again.
 */
static bool is_taken_away(const lowering *self, burin_ref inst)
{
    const burin_pass_context *c = self->expander.c;
    const burin_op op = burin_op_of(c->m, inst);
    return inst >= self->first_new && !burin_is_internal_arithmetic(op) &&
           burin_lacks_feature_for(c, op) && has_plain_operand(c->m, inst);
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    lowering *self = state;
    burin_pass_context *c = self->expander.c;
    if (!(is_in(c, inst, self->classes) || is_taken_away(self, inst)) ||
        !burin_may_lower(c, "lower-math", inst))
        return 0;
    const burin_ref value = expand_specially(c, b, inst);
    return value ? value : expand_componentwise(self, b, inst);
}

bool burin_lower_math_classes(burin_pass_context *c, uint32_t classes)
{
    lowering self = {.expander = {.c = c, .m = c->m}, .classes = classes, .first_new = c->m->count};
    return burin_replace_each(c->m, lower, &self, BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS);
}
