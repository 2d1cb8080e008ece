/* Keeps debug info correct while code is moved, copied and removed. */
#include "ir/debug_info.h"

#include "ir/ir.h"

/* Bounds the search, so that a long run of bindings does not take quadratic time. */
enum { MAX_STEPS = 32 };

burin_ref burin_bound_by(const burin_module *m, burin_ref ref, uint32_t instruction)
{
    if (!burin_is_debug(m, ref, instruction))
        return 0;
    const burin_ref expression = burin_debug_arg(m, ref, BURIN_BINDING_EXPRESSION);
    const bool is_plain = burin_is_debug(m, expression, BURIN_DEBUG_EXPRESSION) &&
                          burin_arg_count(m, expression) == 2;
    return is_plain ? burin_debug_arg(m, ref, BURIN_BINDING_BOUND) : 0;
}

burin_ref burin_scope_of(const burin_module *m, burin_ref ref)
{
    return burin_debug_arg(m, burin_at(m, ref)->location, BURIN_LOCATION_DEBUG_SCOPE);
}

burin_ref burin_inlined_at(const burin_module *m, burin_ref ref)
{
    return burin_debug_arg(m, burin_scope_of(m, ref), BURIN_SCOPE_INLINED_AT);
}

bool burin_are_same_variable(const burin_module *m, burin_ref a, burin_ref b)
{
    return burin_arg(m, a, BURIN_BINDING_VARIABLE) == burin_arg(m, b, BURIN_BINDING_VARIABLE) &&
           burin_inlined_at(m, a) == burin_inlined_at(m, b);
}

burin_ref burin_debug_definition(const burin_module *m, burin_ref func)
{
    enum { DEFINED_FUNCTION = 3 };
    burin_for_body(ref, m, func)
        if (burin_is_debug(m, ref, BURIN_DEBUG_FUNCTION_DEFINITION) &&
            burin_debug_arg(m, ref, DEFINED_FUNCTION) == func)
            return ref;
    return 0;
}

static burin_ref start_like(burin_module *m, burin_op op, burin_ref type, burin_ref model,
                            uint32_t instruction)
{
    const burin_ref ref = burin_create(m, op, type);
    burin_append(m, ref, burin_arg(m, model, 0));
    burin_append(m, ref, burin_literal(m, instruction));
    return ref;
}

burin_ref burin_start_debug(burin_module *m, burin_ref model, uint32_t instruction)
{
    return start_like(m, BURIN_OP_DEBUG, burin_void_type(m), model, instruction);
}

burin_ref burin_debug_scope(burin_module *m, burin_ref model, burin_ref lexical,
                            burin_ref inlined_at)
{
    const burin_ref scope = start_like(m, BURIN_OP_DEBUG_SCOPE, 0, model, BURIN_DEBUG_SCOPE);
    burin_append(m, scope, lexical);
    if (inlined_at)
        burin_append(m, scope, inlined_at);
    return burin_intern(m, scope);
}

burin_ref burin_location_in(burin_module *m, burin_ref lines, burin_ref scope)
{
    const burin_ref location = burin_create(m, BURIN_OP_LOCATION, 0);
    burin_append(m, location, burin_debug_arg(m, lines, BURIN_LOCATION_LINE));
    burin_append(m, location, burin_debug_arg(m, lines, BURIN_LOCATION_DEBUG_LINE));
    burin_append(m, location, scope);
    return burin_intern(m, location);
}

burin_ref burin_rebind(burin_module *m, burin_ref binding, uint32_t instruction, burin_ref bound,
                       burin_ref before)
{
    const burin_ref copy = burin_duplicate(m, binding);
    burin_set_arg(m, copy, 1, burin_literal(m, instruction));
    burin_set_arg(m, copy, BURIN_BINDING_BOUND, bound);
    burin_insert_before(m, copy, before);
    return copy;
}

/* Does `later` give a value to all that `earlier` did? */
static bool covers(const burin_module *m, burin_ref later, burin_ref earlier)
{
    const uint32_t count = burin_arg_count(m, later);
    if (!burin_is_debug(m, later, BURIN_DEBUG_VALUE) || count < BURIN_BINDING_INDICES ||
        count > burin_arg_count(m, earlier) || !burin_are_same_variable(m, later, earlier))
        return false;
    for (uint32_t i = BURIN_BINDING_INDICES; i < count; i++)
        if (burin_arg(m, later, i) != burin_arg(m, earlier, i))
            return false;
    return true;
}

bool burin_is_rebound(const burin_module *m, burin_ref binding, burin_ref first)
{
    burin_ref ref = first;
    for (unsigned i = 0; i < MAX_STEPS && burin_op_of(m, ref) == BURIN_OP_DEBUG; i++) {
        if (covers(m, ref, binding))
            return true;
        ref = burin_next(m, ref);
    }
    return false;
}

/* Returns false if debug info cannot express this. */
static bool make_unknown(burin_module *m, burin_ref debug)
{
    const burin_ref value = burin_resolve(m, burin_bound_by(m, debug, BURIN_DEBUG_VALUE));
    if (!value || !burin_is_value(m, value) || !burin_is_plain_data(m, burin_type_of(m, value)))
        return false;
    burin_set_arg(m, debug, BURIN_BINDING_BOUND, burin_undef(m, burin_type_of(m, value)));
    /* If it is not known which part was assigned, then none is known. */
    for (uint32_t i = BURIN_BINDING_INDICES; i < burin_arg_count(m, debug); i++)
        if (!burin_has_flag(m, burin_debug_arg(m, debug, i), BURIN_GLOBAL))
            burin_truncate(m, debug, i);
    return burin_has_flag(m, burin_debug_arg(m, debug, BURIN_BINDING_VARIABLE), BURIN_GLOBAL) &&
           burin_has_flag(m, burin_debug_arg(m, debug, BURIN_BINDING_EXPRESSION), BURIN_GLOBAL);
}

void burin_forget_debug(burin_module *m, burin_ref debug)
{
    if (!make_unknown(m, debug))
        burin_remove(m, debug);
}

void burin_evict_debug(burin_module *m, burin_ref first, burin_ref stop, burin_ref before)
{
    if (!burin_has_debug_info(m))
        return;
    for (burin_ref ref = first, next = 0; ref != stop && !burin_failed(m); ref = next) {
        next = burin_next(m, ref);
        if (!burin_is_binding(m, ref))
            continue;
        burin_remove(m, ref);
        if (!burin_is_rebound(m, ref, before) && make_unknown(m, ref)) {
            burin_insert_before(m, ref, before);
            before = ref;
        }
    }
}

void burin_evict_debug_before_jump(burin_module *m, burin_ref jump)
{
    const burin_ref code = burin_prev_code(m, jump);
    if (burin_next(m, code) == jump)
        return;
    burin_evict_debug(m, burin_next(m, code), jump, burin_after_params(m, burin_arg(m, jump, 0)));
    burin_remove_between(m, code, jump);
}
