/* Integers in a recipe all have unsigned types, which every operation accepts. Floats are exact,
 * since a recipe counts on each rounding. */
#include "passes/lower/numeric/expansions.h"

#include <string.h>

enum { MAX_PARAMETERS = 4, MAX_STEPS = 400 };

static const struct {
    uint8_t kind, bits;
    uint8_t widths; /* That it accepts from outside. */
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

static const burin_step *steps_of(const burin_expansion *recipe)
{
    return burin_expansion_steps + recipe->first_step;
}

static burin_ref result_type(const burin_module *m, const burin_expansion *recipe, burin_ref ref,
                             unsigned index)
{
    const burin_ref type = burin_type_of(m, ref);
    return recipe->result_count > 1 ? burin_arg(m, type, index) : type;
}

static bool accepts(const burin_module *m, unsigned step_type, burin_ref type)
{
    return step_type == BURIN_STEP_BOOL || step_types[step_type].widths & burin_width_of(m, type);
}

static bool suits(const burin_module *m, const burin_expansion *recipe, burin_ref ref)
{
    for (unsigned i = 0; i < recipe->parameter_count; i++)
        if (!accepts(m, steps_of(recipe)[i].type, burin_type_of(m, burin_arg(m, ref, i))))
            return false;
    for (unsigned i = 0; i < recipe->result_count; i++)
        if (!accepts(m, recipe->result_types[i], result_type(m, recipe, ref, i)))
            return false;
    return true;
}

const burin_expansion *burin_find_expansion(const burin_module *m, const burin_expansion *recipe,
                                            burin_ref ref)
{
    for (; recipe->name; recipe++)
        if (recipe->op == burin_op_of(m, ref) && suits(m, recipe, ref))
            return recipe;
    return NULL;
}

bool burin_expansion_is_in(const burin_expansion *recipe, const char *kind, uint32_t set)
{
    uint32_t member = 0;
    return burin_parse_option_value(kind, recipe->name, &member) && set & member;
}

static burin_ref scalar_type(burin_expander *cook, unsigned step_type)
{
    if (!cook->scalars[step_type])
        cook->scalars[step_type] = burin_scalar_type(
            cook->m, (burin_class)step_types[step_type].kind, step_types[step_type].bits);
    return cook->scalars[step_type];
}

static burin_ref function_for(burin_expander *cook, unsigned index);

/* Halves go through a vector, so that taking apart what was just joined costs nothing. */
static burin_ref emit_step(burin_expander *cook, const burin_step *step, burin_ref type,
                           burin_ref before, const burin_ref *operands)
{
    burin_module *m = cook->m;
    switch (step->op) {
    case BURIN_OP_CONST:
        return burin_repeated_const(m, type, burin_expansion_constants[step->detail]);
    case BURIN_OP_BITCAST:
        return burin_cast_to(cook->c, before, operands[0], type);
    case BURIN_OP_PACK64:
        return burin_cast_to(
            cook->c, before,
            burin_composite_of(m, before, burin_unsigned_type(m, 32, 2), operands, 2), type);
    case BURIN_OP_LOW32:
    case BURIN_OP_HIGH32:
        return burin_member_of(
            m, before, burin_cast_to(cook->c, before, operands[0], burin_unsigned_type(m, 32, 2)),
            step->op == BURIN_OP_HIGH32);
    default:
        break;
    }
    const burin_ref callee = step->op == BURIN_OP_CALL ? function_for(cook, step->detail) : 0;
    const burin_ref ref = burin_emit(m, before, (burin_op)step->op, type, callee, 0);
    for (unsigned i = 0; i < step->operand_count; i++)
        burin_append(m, ref, operands[i]);
    if (burin_info(m, type).kind == BURIN_CLASS_FLOAT && burin_is_arithmetic((burin_op)step->op))
        burin_make_exact(m, ref);
    return ref;
}

/* `values` starts with the parameters, and gets a value for each step. */
static void emit_steps(burin_expander *cook, const burin_expansion *recipe, burin_ref before,
                       burin_ref *values)
{
    burin_module *m = cook->m;
    const burin_ref first = burin_type_of(m, values[0]);
    const unsigned lanes = burin_info(m, first).rows;
    assert(recipe->step_count <= MAX_STEPS);
    for (unsigned i = recipe->parameter_count; i < recipe->step_count; i++) {
        const burin_step *step = &steps_of(recipe)[i];
        const burin_ref operands[] = {values[step->operands[0]], values[step->operands[1]],
                                      values[step->operands[2]]};
        const burin_ref type = step->type == BURIN_STEP_FIRST
                                   ? first
                                   : burin_vector_type(m, scalar_type(cook, step->type), lanes);
        values[i] = burin_failed(m) ? BURIN_POISON : emit_step(cook, step, type, before, operands);
    }
}

burin_ref burin_emit_expansion(burin_expander *cook, const burin_expansion *recipe,
                               burin_ref before, const burin_ref *operands)
{
    burin_ref values[MAX_STEPS];
    memcpy(values, operands, recipe->parameter_count * sizeof *values);
    emit_steps(cook, recipe, before, values);
    return values[recipe->results[0]];
}

/* It is declared last, so the walk that asked for it will come to it. */
static burin_ref function_for(burin_expander *cook, unsigned index)
{
    burin_module *m = cook->m;
    const burin_expansion *recipe = &burin_shared_expansions[index];
    if (cook->functions[index])
        return cook->functions[index];
    const burin_ref signature = burin_create(m, BURIN_OP_TYPE_FUNCTION, 0);
    burin_append(m, signature, scalar_type(cook, recipe->result_types[0]));
    for (unsigned i = 0; i < recipe->parameter_count; i++)
        burin_append(m, signature, scalar_type(cook, steps_of(recipe)[i].type));
    const burin_ref func = burin_create_function(m, burin_finish_type(m, signature), 0);
    const burin_ref name = burin_text(m, recipe->name, strlen(recipe->name));
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, func)->name = name;
    burin_declare(m, func, BURIN_DECLARATIONS);

    const burin_ref body = burin_body(m, func);
    burin_ref parameters[MAX_PARAMETERS] = {0};
    for (unsigned i = 0; i < recipe->parameter_count; i++)
        parameters[i] = burin_add_param(m, body, scalar_type(cook, steps_of(recipe)[i].type));
    const burin_ref end = burin_peer(m, body);
    burin_emit(m, end, BURIN_OP_RETURN, 0, burin_emit_expansion(cook, recipe, end, parameters), 0);
    return cook->functions[index] = func;
}

static burin_ref as_parameter(burin_pass_context *c, burin_ref before, burin_ref value,
                              unsigned step_type)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_value_info(m, value);
    if (!burin_is_integer(info))
        return value;
    const unsigned bits = step_type == BURIN_STEP_FIRST ? info.bits : step_types[step_type].bits;
    return burin_resize_integer(c, before, value, bits, step_type == BURIN_STEP_I32);
}

/* A count of -1 must stay that at any width. */
static burin_ref as_result(burin_pass_context *c, burin_ref before, burin_ref value, burin_ref type)
{
    burin_module *m = c->m;
    const burin_type_info info = burin_info(m, type);
    if (burin_is_integer(info))
        value = burin_resize_integer(c, before, value, info.bits, true);
    return burin_cast_to(c, before, value, type);
}

burin_ref burin_expand_instruction(burin_expander *cook, const burin_expansion *recipe,
                                   burin_ref ref)
{
    burin_module *m = cook->m;
    const unsigned lanes = burin_info(m, result_type(m, recipe, ref, 0)).rows;
    burin_ref values[MAX_STEPS] = {0};
    burin_ref results[BURIN_MAX_EXPANSION_RESULTS][BURIN_MAX_COMPONENTS] = {{0}};
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (unsigned i = 0; i < recipe->parameter_count; i++)
            values[i] =
                as_parameter(cook->c, ref, burin_member_of(m, ref, burin_arg(m, ref, i), lane),
                             steps_of(recipe)[i].type);
        emit_steps(cook, recipe, ref, values);
        for (unsigned i = 0; i < recipe->result_count; i++) {
            const burin_ref type = result_type(m, recipe, ref, i);
            results[i][lane] = as_result(cook->c, ref, values[recipe->results[i]],
                                         lanes > 1 ? burin_arg(m, type, 0) : type);
        }
    }
    burin_ref wholes[BURIN_MAX_EXPANSION_RESULTS] = {0};
    for (unsigned i = 0; i < recipe->result_count; i++)
        wholes[i] = burin_composite_of(m, ref, result_type(m, recipe, ref, i), results[i], lanes);
    return recipe->result_count == 1
               ? wholes[0]
               : burin_composite_of(m, ref, burin_type_of(m, ref), wholes, recipe->result_count);
}
