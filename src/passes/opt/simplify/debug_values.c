/* Debug info for mem2reg. The forward walk turns a promoted variable's DebugDeclare into a
 * DebugValue at each store and each new param, and dead code elimination corrects those whose
 * values it removes.
 *
 * A variable may be declared several times: once by its function, and once by each inlined callee
 * that was given its address. Those declarations form a stack, as the calls did. */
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

/* True if `ref` is inside the inlined call that made the declaration, or if that is unknown. */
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

/* The walk overwrites the marks of pointers that stay in memory, so at a use only promoted ones
 * still map to a variable. */
static bool names_promoted(const burin_walk *w, burin_ref debug)
{
    burin_for_args(arg, w->m, debug)
        if (burin_variable_of(w, *arg))
            return true;
    return false;
}

/* Copies of the declaration go where only globals are certain to be in scope. */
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
        /* The walk stops tracking a variable's value once it is dead. */
        const bool is_current = variable->dies >= w->clock || variable->stored_at == w->clock;
        burin_rebind(m, debug, BURIN_DEBUG_VALUE,
                     is_current ? burin_resolve(m, variable->value)
                                : burin_undef(m, burin_pointee_of(m, pointer)),
                     debug);
    }
    burin_remove(m, debug);
    return true;
}

/* Gives a binding the location of its cause. The scope identifies the variable's call frame, so a
 * location in another inlined call cannot be used. */
static void locate(burin_module *m, burin_ref binding, burin_ref cause)
{
    const burin_ref scope = burin_scope_of(m, binding);
    burin_ref location = burin_at(m, cause)->location;
    if (scope &&
        (!burin_scope_of(m, cause) || burin_inlined_at(m, cause) != burin_inlined_at(m, binding)))
        location = burin_location_in(m, 0, scope);
    burin_at(m, binding)->location = location;
}

static bool is_borrowed(const burin_module *m, burin_ref vector, burin_component_source component,
                        uint32_t index)
{
    return component.vector && (component.scalar || component.index != index ||
                                burin_type_of(m, component.vector) != burin_type_of(m, vector));
}

/* True if a component store is best described by binding the whole vector. A component taken from
 * another vector seldom survives as a scalar, because a shuffle moves it. */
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
        const burin_component_source component =
            i == stored ? burin_source_of_scalar(m, burin_arg(m, store, 1))
                        : burin_trace_component(m, old, i);
        if (!component.scalar && !component.vector)
            return false;
        borrows |= is_borrowed(m, old, component, i);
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
    /* A DebugFunctionDefinition starts its function, so the sweep has not yet changed what later
     * bindings refer to. */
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
