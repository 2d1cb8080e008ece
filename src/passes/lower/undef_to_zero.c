/* undef-to-zero: an undefined value may be anything, so it may be zero. Handles and logical
 * pointers have no zero, and stay undefined. */
#include "passes/lower/undef_to_zero.h"

#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/passes.h"

typedef struct zeroes {
    burin_module *m;
    burin_side_table constants; /* For a composite constant: the same, without undefined parts. */
} zeroes;

static bool has_zero(const burin_module *m, burin_ref type)
{
    return burin_is_plain_data(m, type) &&
           !(burin_info(m, type).traits & BURIN_HOLDS_UNKNOWN_SIZE) &&
           (burin_info(m, type).rows || burin_is_aggregate(m, type));
}

static bool is_undefined(const burin_module *m, burin_ref operand)
{
    return burin_is_ref(operand) && burin_is_undef(m, operand) &&
           has_zero(m, burin_type_of(m, operand));
}

bool burin_takes_undefined_value(const burin_module *m, burin_ref inst)
{
    burin_for_args(arg, m, inst)
        if (is_undefined(m, *arg) && !burin_is(m, inst, BURIN_IS_DEBUG))
            return true;
    return false;
}

static burin_ref defined(zeroes *self, burin_ref operand)
{
    burin_module *m = self->m;
    if (is_undefined(m, operand))
        return burin_const_null(m, burin_type_of(m, operand));
    if (!burin_is_ref(operand) || burin_op_of(m, operand) != BURIN_OP_CONST_COMPOSITE ||
        burin_at(m, operand)->decorations)
        return operand;
    burin_ref result = burin_side_get(&self->constants, operand);
    if (result)
        return result;
    const uint32_t count = burin_arg_count(m, operand);
    burin_ref *members = burin_arena_allocate(m->scratch, count + 1, sizeof *members);
    bool differs = false;
    for (uint32_t i = 0; members && i < count; i++) {
        members[i] = defined(self, burin_arg(m, operand, i));
        differs |= members[i] != burin_arg(m, operand, i);
    }
    result =
        differs ? burin_const_composite(m, burin_type_of(m, operand), members, count) : operand;
    burin_side_set(m, &self->constants, operand, result);
    return result;
}

/* Returns 0 if the shuffle chooses every component. */
static burin_ref define_shuffle(burin_builder *b, burin_ref shuffle)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, shuffle);
    const uint32_t count = burin_arg_count(m, shuffle) - 2;
    const uint32_t first_count = burin_value_info(m, burin_arg(m, shuffle, 0)).rows;
    bool has_gap = false;
    for (uint32_t k = 0; k < count; k++)
        has_gap |= burin_literal_arg(m, shuffle, 2 + k) == UINT32_MAX;
    if (!has_gap || count > BURIN_MAX_COMPONENTS || !has_zero(m, type))
        return 0;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t index = burin_literal_arg(m, shuffle, 2 + k);
        const bool is_second = index >= first_count;
        components[k] = index == UINT32_MAX ? burin_undef(m, burin_arg(m, type, 0))
                                            : burin_extract(b, burin_arg(m, shuffle, is_second),
                                                            index - is_second * first_count);
        if (burin_is_undef(m, components[k]))
            components[k] = burin_const_null(m, burin_arg(m, type, 0));
    }
    return burin_construct_array(b, type, components, count);
}

static bool define_operands(zeroes *self, burin_ref inst)
{
    burin_module *m = self->m;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, inst); i++) {
        const burin_ref operand = defined(self, burin_arg(m, inst, i));
        if (operand == burin_arg(m, inst, i))
            continue;
        burin_set_arg(m, inst, i, operand);
        changed = true;
    }
    return changed;
}

static burin_ref define(burin_builder *b, burin_ref inst, void *self)
{
    if (burin_is(b->m, inst, BURIN_IS_DEBUG))
        return 0;
    const bool changed = define_operands(self, inst);
    const burin_ref built =
        burin_op_of(b->m, inst) == BURIN_OP_SHUFFLE ? define_shuffle(b, inst) : 0;
    return built ? built : changed ? inst : 0;
}

bool burin_undef_to_zero(burin_pass_context *c)
{
    burin_module *m = c->m;
    zeroes self = {.m = m};
    bool changed = false;
    burin_for_declarations(ref, m)
        changed |= burin_op_of(m, ref) == BURIN_OP_VAR && define_operands(&self, ref);
    return burin_replace_each(m, define, &self, 0) || changed;
}
