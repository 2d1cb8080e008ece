/* Tells a debugger what promoted variables hold. The forward walk turns a variable's DebugDeclare
 * into a DebugValue at each store and each param that it gets, and the sweep corrects those whose
 * values it drops.
 *
 * A variable may be declared several times over, once by its owner and once by each inlined
 * function that was given its address. Those declarations make a stack, as the calls did. */
#include "opt/debug_values.h"

#include "analysis/demand.h"
#include "ir/debug_info.h"

enum {
    /* These keep debug info in proportion to the code. */
    MOST_DECLARATIONS = 8,
    MOST_CALLS_SEARCHED = 64,
    MOST_PARTS = 16,
    DEEPEST_PART = 2,
};

static burin_declaration *declaration_at(const burin_walk *w, uint32_t index)
{
    return &w->declarations.items[index - 1];
}

/* Is `ref` within the inlined call that made the declaration? True if there is no telling. */
static bool is_under(const burin_module *m, burin_ref ref, burin_ref declare)
{
    const burin_ref call = burin_inlined_at(m, declare);
    burin_ref outer = burin_inlined_at(m, ref);
    for (unsigned i = 0; i < MOST_CALLS_SEARCHED; i++) {
        if (outer == call || !outer)
            return outer == call || !burin_scope_of(m, ref);
        outer = burin_debug_arg(m, outer, BURIN_INLINED_AT_OUTER);
    }
    return true;
}

static void leave_calls(const burin_walk *w, burin_variable *variable, burin_ref here)
{
    while (variable->declared && declaration_at(w, variable->declared)->previous &&
           !is_under(w->m, here, declaration_at(w, variable->declared)->ref))
        variable->declared = declaration_at(w, variable->declared)->previous;
}

/* Unrolling repeats a declaration. */
static bool are_same_variable(const burin_module *m, burin_ref a, burin_ref b)
{
    return burin_arg(m, a, BURIN_BINDING_VARIABLE) == burin_arg(m, b, BURIN_BINDING_VARIABLE) &&
           burin_inlined_at(m, a) == burin_inlined_at(m, b);
}

static bool add_declaration(burin_walk *w, burin_variable *variable, burin_ref declare)
{
    leave_calls(w, variable, declare);
    unsigned count = 0;
    for (uint32_t i = variable->declared; i; i = declaration_at(w, i)->previous, count++)
        if (are_same_variable(w->m, declaration_at(w, i)->ref, declare))
            return true;
    if (count == MOST_DECLARATIONS || !burin_push(w->m->scratch, w->declarations,
                                                  (burin_declaration){declare, variable->declared}))
        return false;
    variable->declared = w->declarations.count;
    return true;
}

/* The walk gives new marks to the pointers that stay, so by their uses only the others have one. */
static bool names_promoted(const burin_walk *w, burin_ref debug)
{
    burin_for_args(arg, w->m, debug)
        if (burin_variable_of(w, *arg))
            return true;
    return false;
}

/* Its copies will stand where only globals are sure to be in scope. */
static bool names_only_globals(const burin_module *m, burin_ref declare, burin_ref pointer)
{
    burin_for_args(arg, m, declare)
        if (!burin_has_flag(m, *arg, BURIN_GLOBAL) &&
            arg != burin_args(m, declare) + BURIN_BINDING_BOUND)
            return false;
    return burin_op_of(m, pointer) == BURIN_OP_VAR;
}

bool burin_promote_debug(burin_walk *w, burin_ref debug)
{
    burin_module *m = w->m;
    if (!names_promoted(w, debug))
        return false;
    const burin_ref pointer = burin_bound_by(m, debug, BURIN_DEBUG_DECLARE);
    burin_variable *variable = pointer ? burin_variable_of(w, pointer) : NULL;
    if (variable && names_only_globals(m, debug, pointer) && add_declaration(w, variable, debug) &&
        variable->value) {
        /* The walk does not keep up with what will never be read. */
        const bool is_current = variable->dies >= w->clock || variable->stored_at == w->clock;
        burin_rebind(m, debug, BURIN_DEBUG_VALUE,
                     is_current ? burin_resolve(m, variable->value)
                                : burin_undef(m, burin_pointee_of(m, pointer)),
                     debug);
    }
    burin_remove(m, debug);
    return true;
}

/* The scope says whose variable it is, so another call's scope will not do. */
static void locate(burin_module *m, burin_ref binding, burin_ref cause)
{
    const burin_ref scope = burin_scope_of(m, binding);
    burin_ref location = burin_at(m, cause)->location;
    if (scope &&
        (!burin_scope_of(m, cause) || burin_inlined_at(m, cause) != burin_inlined_at(m, binding)))
        location = burin_location_in(m, 0, scope);
    burin_at(m, binding)->location = location;
}

void burin_describe_store(burin_walk *w, burin_variable *variable, burin_ref store)
{
    burin_module *m = w->m;
    const burin_ref pointer = burin_arg(m, store, 0);
    leave_calls(w, variable, store);
    for (uint32_t i = variable->declared; i; i = declaration_at(w, i)->previous) {
        const burin_ref binding = burin_rebind(m, declaration_at(w, i)->ref, BURIN_DEBUG_VALUE,
                                               burin_arg(m, store, 1), store);
        for (uint32_t j = 1; pointer != variable->var && j < burin_arg_count(m, pointer); j++)
            burin_append(m, binding,
                         burin_const_u32(m, burin_at(m, burin_arg(m, pointer, j))->bits.low));
        locate(m, binding, store);
    }
}

burin_ref burin_describe_param(burin_walk *w, const burin_variable *variable, burin_ref param,
                               burin_ref before)
{
    for (uint32_t i = variable->declared; i; i = declaration_at(w, i)->previous) {
        before = burin_rebind(w->m, declaration_at(w, i)->ref, BURIN_DEBUG_VALUE, param, before);
        locate(w->m, before, param);
    }
    return before;
}

static bool survives(const burin_module *m, burin_ref ref)
{
    if (burin_has_flag(m, ref, BURIN_GLOBAL) && burin_op_of(m, ref) != BURIN_OP_VAR)
        return true;
    return burin_op_of(m, ref) != BURIN_OP_FORWARD && burin_demanded_lanes(m, ref);
}

/* The sweep leaves anything at all in a lane that nothing demands, unless lanes are mixed. */
static bool survives_whole(const burin_module *m, burin_ref value)
{
    if (!survives(m, value) || burin_has_flag(m, value, BURIN_GLOBAL))
        return survives(m, value);
    const burin_op op = burin_op_of(m, value);
    const burin_type_info info = burin_value_info(m, value);
    const bool has_own_lanes = burin_is(m, value, BURIN_COMPONENTWISE) || op == BURIN_OP_PARAM ||
                               op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT ||
                               op == BURIN_OP_SHUFFLE || op == BURIN_OP_BITCAST;
    const unsigned lanes = burin_is_vector(info) && has_own_lanes ? (1U << info.rows) - 1 : 0;
    return (burin_demanded_lanes(m, value) & lanes) == lanes;
}

/* Follows the binding with one for each part of a construct that outlives the whole. The sweep
 * comes to those next. */
static void salvage_parts(burin_module *m, burin_ref binding, burin_ref whole)
{
    if (burin_op_of(m, whole) != BURIN_OP_CONSTRUCT || burin_arg_count(m, whole) > MOST_PARTS ||
        burin_arg_count(m, binding) >= BURIN_BINDING_INDICES + DEEPEST_PART ||
        !burin_is_plain_data(m, burin_type_of(m, whole)))
        return;
    const bool is_vector = burin_op_of(m, burin_type_of(m, whole)) == BURIN_OP_TYPE_VECTOR;
    if (!burin_is_vector(burin_value_info(m, whole)) &&
        !burin_is_aggregate(m, burin_type_of(m, whole)))
        return;
    const unsigned trusted = survives(m, whole) ? burin_demanded_lanes(m, whole) : UINT16_MAX;
    const burin_ref before = burin_next(m, binding);
    for (uint32_t i = 0, index = 0; i < burin_arg_count(m, whole) && !burin_failed(m); i++) {
        const burin_ref part = burin_arg(m, whole, i);
        const uint32_t width = is_vector ? burin_value_info(m, burin_resolve(m, part)).rows : 1;
        if (width == 1 && trusted >> index & 1 && !burin_is_undef(m, part) &&
            (survives_whole(m, part) || burin_op_of(m, part) == BURIN_OP_CONSTRUCT))
            burin_append(m, burin_rebind(m, binding, BURIN_DEBUG_VALUE, part, before),
                         burin_const_u32(m, index));
        index += width;
    }
}

bool burin_sweep_debug(burin_module *m, burin_ref debug)
{
    const burin_ref value = burin_bound_by(m, debug, BURIN_DEBUG_VALUE);
    if (value && burin_is_rebound(m, debug, burin_next(m, debug))) {
        burin_remove(m, debug);
        return true;
    }
    bool is_true =
        !value || !burin_is_value(m, burin_resolve(m, value)) || survives_whole(m, value);
    burin_for_args(arg, m, debug)
        is_true &= survives(m, *arg);
    if (is_true) {
        burin_at(m, debug)->mark |= BURIN_ALL_LANES;
        return false;
    }
    if (value && !survives_whole(m, value))
        salvage_parts(m, debug, value);
    burin_forget_debug(m, debug);
    return true;
}
