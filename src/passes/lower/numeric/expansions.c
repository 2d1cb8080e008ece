/* Instantiates expansions. Their integers all have unsigned types, which every operation accepts.
 * Their float operations are exact, since an expansion relies on each rounding. */
#include "passes/lower/numeric/expansions.h"

#include <string.h>

enum { MAX_PARAMETERS = 4, MAX_STEPS = 400 };

static const struct {
    uint8_t kind, bits;
    uint8_t widths; /* Those that a parameter or result of this type matches. */
} step_types[BURIN_STEP_TYPE_COUNT] = {
    [BURIN_STEP_BOOL] = {BURIN_CLASS_BOOL, 1, 0},
    [BURIN_STEP_U32] = {BURIN_CLASS_UINT, 32, BURIN_INT8 | BURIN_INT16 | BURIN_INT32},
    [BURIN_STEP_I32] = {BURIN_CLASS_UINT, 32, BURIN_INT8 | BURIN_INT16 | BURIN_INT32},
    [BURIN_STEP_COUNT] = {BURIN_CLASS_UINT, 32,
                          BURIN_INT8 | BURIN_INT16 | BURIN_INT32 | BURIN_INT64},
    [BURIN_STEP_U64] = {BURIN_CLASS_UINT, 64, BURIN_INT64},
    [BURIN_STEP_F16] = {BURIN_CLASS_FLOAT, 16, BURIN_HALF},
    [BURIN_STEP_F32] = {BURIN_CLASS_FLOAT, 32, BURIN_FLOAT},
    [BURIN_STEP_F64] = {BURIN_CLASS_FLOAT, 64, BURIN_DOUBLE},
    [BURIN_STEP_FIRST] = {0, 0, UINT8_MAX},
};

static burin_ref result_type(const burin_module *m, const burin_expansion *expansion, burin_ref ref,
                             unsigned index)
{
    const burin_ref type = burin_type_of(m, ref);
    return expansion->result_count > 1 ? burin_arg(m, type, index) : type;
}

static bool accepts(const burin_module *m, unsigned step_type, burin_ref type)
{
    return step_type == BURIN_STEP_BOOL || step_types[step_type].widths & burin_width_of(m, type);
}

static bool matches(const burin_module *m, const burin_expansion *expansion, burin_ref ref)
{
    for (unsigned i = 0; i < expansion->parameter_count; i++)
        if (!accepts(m, expansion->steps[i].type, burin_type_of(m, burin_arg(m, ref, i))))
            return false;
    for (unsigned i = 0; i < expansion->result_count; i++)
        if (!accepts(m, expansion->result_types[i], result_type(m, expansion, ref, i)))
            return false;
    return true;
}

const burin_expansion *burin_find_expansion(const burin_module *m, const burin_expansion *expansion,
                                            burin_ref ref)
{
    for (; expansion->name; expansion++)
        if (expansion->op == burin_op_of(m, ref) && matches(m, expansion, ref))
            return expansion;
    return NULL;
}

bool burin_expansion_is_in(const burin_expansion *expansion, const char *kind, uint32_t set)
{
    uint32_t member = 0;
    return burin_parse_option_value(kind, expansion->name, &member) && set & member;
}

static burin_ref scalar_type(burin_expander *expander, unsigned step_type)
{
    if (!expander->scalars[step_type])
        expander->scalars[step_type] = burin_scalar_type(
            expander->m, (burin_class)step_types[step_type].kind, step_types[step_type].bits);
    return expander->scalars[step_type];
}

static burin_ref function_for(burin_expander *expander, unsigned index);

/* A float that is as wide as the first operand is stored as a double. */
static burin_ref constant_for(burin_module *m, const burin_step *step, burin_ref type)
{
    const uint64_t bits = burin_expansion_constants[step->detail];
    if (step->type != BURIN_STEP_FIRST || burin_info(m, type).kind != BURIN_CLASS_FLOAT)
        return burin_const_splat(m, type, bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return burin_const_float(m, type, value);
}

/* The words of a 64-bit value go through a vector, so that extracting from a construct costs
 * nothing. */
static burin_ref build_step(burin_expander *expander, burin_builder *b, const burin_step *step,
                            burin_ref type, const burin_ref *operands)
{
    burin_module *m = expander->m;
    switch (step->op) {
    case BURIN_OP_CONST:
        return constant_for(m, step, type);
    case BURIN_OP_BITCAST:
        return burin_cast_and_fold(expander->c, b, type, operands[0]);
    case BURIN_OP_PACK64:
        return burin_cast_and_fold(
            expander->c, b, type, burin_construct_array(b, burin_uint_type(m, 32, 2), operands, 2));
    case BURIN_OP_LOW32:
    case BURIN_OP_HIGH32:
        return burin_extract(
            b, burin_cast_and_fold(expander->c, b, burin_uint_type(m, 32, 2), operands[0]),
            step->op == BURIN_OP_HIGH32);
    default:
        break;
    }
    const burin_ref callee = step->op == BURIN_OP_CALL ? function_for(expander, step->detail) : 0;
    const burin_ref ref = burin_build(b, (burin_op)step->op, type, callee);
    for (unsigned i = 0; i < step->operand_count; i++)
        burin_append(m, ref, operands[i]);
    if (burin_info(m, type).kind == BURIN_CLASS_FLOAT && burin_is_arithmetic((burin_op)step->op))
        burin_make_exact(m, ref);
    return ref;
}

/* `values` starts with the parameters, and gets a value for each step. */
static void build_steps(burin_expander *expander, burin_builder *b,
                        const burin_expansion *expansion, burin_ref *values)
{
    burin_module *m = expander->m;
    const burin_ref first = burin_type_of(m, values[0]);
    const unsigned count = burin_info(m, first).rows;
    assert(expansion->step_count <= MAX_STEPS);
    for (unsigned i = expansion->parameter_count; i < expansion->step_count; i++) {
        const burin_step *step = &expansion->steps[i];
        const burin_ref operands[] = {values[step->operands[0]], values[step->operands[1]],
                                      values[step->operands[2]]};
        const burin_ref type = step->type == BURIN_STEP_FIRST
                                   ? first
                                   : burin_vector_type(m, scalar_type(expander, step->type), count);
        values[i] = burin_failed(m) ? BURIN_POISON : build_step(expander, b, step, type, operands);
    }
}

burin_ref burin_build_expansion(burin_expander *expander, burin_builder *b,
                                const burin_expansion *expansion, const burin_ref *operands)
{
    burin_ref values[MAX_STEPS];
    memcpy(values, operands, expansion->parameter_count * sizeof *values);
    build_steps(expander, b, expansion, values);
    return values[expansion->results[0]];
}

/* Returns the function for a shared expansion. It is declared last, so the current walk will visit
 * it. */
static burin_ref function_for(burin_expander *expander, unsigned index)
{
    burin_module *m = expander->m;
    const burin_expansion *expansion = &burin_shared_expansions[index];
    if (expander->functions[index])
        return expander->functions[index];
    const burin_ref signature = burin_create(m, BURIN_OP_TYPE_FUNCTION, 0);
    burin_append(m, signature, scalar_type(expander, expansion->result_types[0]));
    for (unsigned i = 0; i < expansion->parameter_count; i++)
        burin_append(m, signature, scalar_type(expander, expansion->steps[i].type));
    const burin_ref func = burin_create_function(m, burin_finish_type(m, signature), 0);
    const burin_ref name = burin_text(m, expansion->name, strlen(expansion->name));
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, func)->name = name;
    burin_declare(m, func, BURIN_DECLARATIONS);

    const burin_ref body = burin_body(m, func);
    burin_ref parameters[MAX_PARAMETERS] = {0};
    for (unsigned i = 0; i < expansion->parameter_count; i++)
        parameters[i] = burin_add_param(m, body, scalar_type(expander, expansion->steps[i].type));
    burin_builder b = burin_builder_at_start(m, func);
    burin_return(&b, burin_build_expansion(expander, &b, expansion, parameters));
    return expander->functions[index] = func;
}

static burin_ref as_parameter(burin_pass_context *c, burin_builder *b, burin_ref value,
                              unsigned step_type)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_value_info(m, value);
    if (!burin_is_integer(info))
        return value;
    const unsigned bits = step_type == BURIN_STEP_FIRST ? info.bits : step_types[step_type].bits;
    return burin_resize_integer(c, b, value, bits, step_type == BURIN_STEP_I32);
}

/* A count of -1 must stay that at any width. */
static burin_ref as_result(burin_pass_context *c, burin_builder *b, burin_ref value, burin_ref type)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_info(m, type);
    if (burin_is_integer(info))
        value = burin_resize_integer(c, b, value, info.bits, true);
    return burin_cast_and_fold(c, b, type, value);
}

burin_ref burin_expand_instruction(burin_expander *expander, burin_builder *b,
                                   const burin_expansion *expansion, burin_ref ref)
{
    burin_module *m = expander->m;
    const unsigned count = burin_info(m, result_type(m, expansion, ref, 0)).rows;
    burin_ref values[MAX_STEPS] = {0};
    burin_ref results[BURIN_MAX_EXPANSION_RESULTS][BURIN_MAX_COMPONENTS] = {{0}};
    for (unsigned component = 0; component < count; component++) {
        for (unsigned i = 0; i < expansion->parameter_count; i++)
            values[i] =
                as_parameter(expander->c, b, burin_extract(b, burin_arg(m, ref, i), component),
                             expansion->steps[i].type);
        build_steps(expander, b, expansion, values);
        for (unsigned i = 0; i < expansion->result_count; i++) {
            const burin_ref type = result_type(m, expansion, ref, i);
            results[i][component] = as_result(expander->c, b, values[expansion->results[i]],
                                              count > 1 ? burin_arg(m, type, 0) : type);
        }
    }
    burin_ref wholes[BURIN_MAX_EXPANSION_RESULTS] = {0};
    for (unsigned i = 0; i < expansion->result_count; i++)
        wholes[i] = burin_construct_array(b, result_type(m, expansion, ref, i), results[i], count);
    return expansion->result_count == 1
               ? wholes[0]
               : burin_construct_array(b, burin_type_of(m, ref), wholes, expansion->result_count);
}
