/* Makes each interpolation name the input itself. HLSL's EvaluateAttribute functions take a
 * parameter, so its front ends give them the input's value, or a pointer to a copy of it. */
#include "passes/lower/hlsl/hlsl.h"

enum { MAX_STEPS = 256 };

static bool is_input(const burin_module *m, burin_ref value)
{
    return burin_is_pointer(m, value) && burin_storage_of(m, value) == BURIN_STORAGE_CLASS_INPUT;
}

static bool is_illegal(const burin_module *m, burin_ref inst)
{
    return burin_category_of(burin_op_of(m, inst)) == BURIN_CATEGORY_INTERPOLATION &&
           !is_input(m, burin_arg(m, inst, 0));
}

/* Returns a pointer to the part of an input that `value` was read from, or 0. If that is a
 * component, it returns the vector, and stores the component's number. */
static burin_ref locate(burin_builder *b, burin_ref value, uint32_t *component, unsigned steps)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, value);
    if (op == BURIN_OP_LOAD)
        return is_input(m, burin_arg(m, value, 0)) ? burin_arg(m, value, 0) : 0;
    burin_ref pointer = op == BURIN_OP_EXTRACT && steps
                            ? locate(b, burin_arg(m, value, 0), component, steps - 1)
                            : 0;
    for (uint32_t i = 1; pointer && i < burin_arg_count(m, value) && !burin_failed(m); i++) {
        if (burin_is_vector(burin_info(m, burin_pointee_of(m, pointer))))
            *component = burin_literal_arg(m, value, i);
        else
            pointer = burin_deref_member(b, pointer, burin_literal_arg(m, value, i));
    }
    return pointer;
}

/* Returns `value` with `inst` applied to each input that it is made of; or 0 if it is computed. */
static burin_ref interpolate(burin_builder *b, burin_ref inst, burin_ref value, unsigned *steps)
{
    burin_module *m = b->m;
    if (burin_has_flag(m, value, BURIN_GLOBAL))
        return value;
    const burin_type_info info = burin_value_info(m, value);
    if (!*steps || info.kind != BURIN_CLASS_FLOAT || info.columns)
        return 0;
    --*steps;
    uint32_t component = UINT32_MAX;
    const burin_ref pointer = locate(b, value, &component, MAX_STEPS);
    if (pointer) {
        const burin_ref result =
            burin_build(b, burin_op_of(m, inst), burin_pointee_of(m, pointer), pointer);
        burin_append_from(m, result, inst, 1);
        return component == UINT32_MAX ? result : burin_extract(b, result, component);
    }
    if (!burin_is(m, value, BURIN_MOVES_DATA))
        return 0;
    const burin_ref copy = burin_duplicate(m, value);
    for (uint32_t i = burin_op_of(m, value) == BURIN_OP_SELECT; i < burin_arg_count(m, copy); i++) {
        const burin_ref arg = burin_arg(m, value, i);
        const burin_ref moved = burin_is_ref(arg) ? interpolate(b, inst, arg, steps) : arg;
        if (!moved)
            return 0;
        burin_set_arg(m, copy, i, moved);
    }
    burin_insert_before(m, copy, b->before);
    return copy;
}

/* Leaves alone what it cannot trace, and stores that in `*untraced`. */
static burin_ref fix(burin_builder *b, burin_ref inst, void *untraced)
{
    burin_module *m = b->m;
    if (!is_illegal(m, inst))
        return 0;
    if (burin_is_pointer(m, burin_arg(m, inst, 0)) && burin_pointee_of(m, burin_arg(m, inst, 0)))
        burin_set_arg(m, inst, 0, burin_load(b, burin_arg(m, inst, 0)));
    unsigned steps = MAX_STEPS;
    const burin_ref value = burin_arg(m, inst, 0);
    const burin_ref result =
        burin_type_of(m, value) == burin_type_of(m, inst) ? interpolate(b, inst, value, &steps) : 0;
    if (!result)
        *(burin_ref *)untraced = inst;
    return result ? result : inst;
}

bool burin_fix_interpolation(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_ref untraced = 0;
    const bool changed = burin_replace_each(m, fix, &untraced, 0);
    if (!untraced || burin_failed(m))
        return changed;
    burin_promote_locals(c);
    burin_forward_read_only_copies(m, BURIN_STORAGE_CLASS_INPUT);
    untraced = 0;
    burin_replace_each(m, fix, &untraced, 0);
    return !untraced || burin_cannot_legalize(m, untraced, "what it interpolates is not an input");
}
