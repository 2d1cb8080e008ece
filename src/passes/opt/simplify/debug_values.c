/* Tells a debugger what promoted variables hold. The forward walk turns a variable's DebugDeclare
 * into a DebugValue at each store and each param that it gets, and the sweep corrects those whose
 * values it drops.
 *
 * A variable may be declared several times over, once by its owner and once by each inlined
 * function that was given its address. Those declarations make a stack, as the calls did. */
#include "passes/opt/simplify/debug_values.h"

#include "analysis/demand.h"
#include "ir/components.h"
#include "ir/debug_info.h"
#include "passes/opt/debug_salvage.h"

enum {
    /* These keep debug info in proportion to the code. */
    MAX_DECLARATIONS = 8,
    MAX_CALLS_SEARCHED = 64,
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
    for (unsigned i = 0; i < MAX_CALLS_SEARCHED; i++) {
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

static bool add_declaration(burin_walk *w, burin_variable *variable, burin_ref declare)
{
    leave_calls(w, variable, declare);
    unsigned count = 0;
    for (uint32_t i = variable->declared; i; i = declaration_at(w, i)->previous, count++)
        /* Unrolling repeats a declaration. */
        if (burin_are_same_variable(w->m, declaration_at(w, i)->ref, declare))
            return true;
    if (count == MAX_DECLARATIONS || !burin_push(w->m->scratch, w->declarations,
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

static bool is_borrowed(const burin_module *m, burin_ref vector, burin_component_source lane,
                        uint32_t index)
{
    return lane.vector && (lane.scalar || lane.index != index ||
                           burin_type_of(m, lane.vector) != burin_type_of(m, vector));
}

/* A component that is taken from another vector seldom lives on as a scalar, since a shuffle moves
 * it. So once a vector with such a component is complete, it is the whole that is described. */
static bool is_better_whole(const burin_walk *w, const burin_variable *variable, burin_ref store)
{
    const burin_module *m = w->m;
    const burin_ref pointer = burin_arg(m, store, 0);
    const burin_ref old = burin_resolve(m, variable->value);
    if (pointer == variable->var || !old || variable->dies < w->clock ||
        !burin_is_vector(burin_value_info(m, old)))
        return false;
    const uint32_t stored = burin_at(m, burin_arg(m, pointer, 1))->bits.low;
    bool borrows = false;
    for (uint32_t i = 0; i < burin_value_info(m, old).rows; i++) {
        const burin_component_source lane = i == stored
                                                ? burin_lane_of_scalar(m, burin_arg(m, store, 1))
                                                : burin_trace_component(m, old, i);
        if (!lane.scalar && !lane.vector)
            return false;
        borrows |= is_borrowed(m, old, lane, i);
    }
    return borrows;
}

void burin_describe_store(burin_walk *w, burin_variable *variable, burin_ref store)
{
    burin_module *m = w->m;
    const burin_ref pointer = burin_arg(m, store, 0);
    /* A store to a part is about to become the insert that makes the new whole. */
    const bool binds_insert = is_better_whole(w, variable, store);
    const bool binds_part = pointer != variable->var && !binds_insert;
    const burin_ref value = binds_insert ? store : burin_arg(m, store, 1);
    const burin_ref before = binds_insert ? burin_next(m, store) : store;
    leave_calls(w, variable, store);
    for (uint32_t i = variable->declared; i; i = declaration_at(w, i)->previous) {
        const burin_ref binding =
            burin_rebind(m, declaration_at(w, i)->ref, BURIN_DEBUG_VALUE, value, before);
        for (uint32_t j = 1; binds_part && j < burin_arg_count(m, pointer); j++)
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

bool burin_sweep_debug(burin_module *m, burin_ref debug)
{
    /* A definition opens its function, so the sweep has not yet touched what the rest name. */
    const bool changed =
        burin_is_debug(m, debug, BURIN_DEBUG_FUNCTION_DEFINITION) && burin_salvage_debug(m, debug);
    const burin_ref value = burin_bound_by(m, debug, BURIN_DEBUG_VALUE);
    if (value && burin_is_rebound(m, debug, burin_next(m, debug))) {
        burin_remove(m, debug);
        return true;
    }
    bool is_true =
        !value || !burin_is_value(m, burin_resolve(m, value)) || burin_stays_true(m, debug, value);
    burin_for_args(arg, m, debug)
        is_true &= burin_survives(m, *arg);
    if (is_true) {
        burin_at(m, debug)->mark |= BURIN_ALL_COMPONENTS;
        return changed;
    }
    burin_forget_debug(m, debug);
    return true;
}
