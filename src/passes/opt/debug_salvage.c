/* Salvages debug values during dead code elimination. Many dead instructions only assemble values
 * that are still live. A DebugValue of such a composite becomes one that says "unknown", followed
 * by one for each member that survives. Nothing is computed only for the debugger.
 *
 * A DebugValue that says "unknown" is then removed, if later ones overwrite all of it before a
 * debugger can stop. */
#include "passes/opt/debug_salvage.h"

#include "analysis/demand.h"
#include "ir/components.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/algebra/view.h"

enum {
    /* These keep debug info, and the work, in proportion to the code. */
    MAX_PARTS = 64,
    MAX_LOOKAHEAD = 2 * MAX_PARTS,
    MAX_FOLLOWED = 256,
    MAX_PATH = 8,
};

bool burin_survives(const burin_module *m, burin_ref ref)
{
    if (burin_has_flag(m, ref, BURIN_GLOBAL) && burin_op_of(m, ref) != BURIN_OP_VAR)
        return true;
    return burin_op_of(m, ref) != BURIN_OP_FORWARD && burin_demanded_components(m, ref);
}

/* True if every component keeps its value. In an operation that treats components separately, the
 * sweep may leave garbage in those that nothing demands. */
static bool survives_whole(const burin_module *m, burin_ref value)
{
    if (!burin_survives(m, value) || burin_has_flag(m, value, BURIN_GLOBAL))
        return burin_survives(m, value);
    const burin_op op = burin_op_of(m, value);
    const burin_type_info info = burin_value_info(m, value);
    const bool is_per_component = burin_is(m, value, BURIN_COMPONENTWISE) || op == BURIN_OP_PARAM ||
                                  op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT ||
                                  op == BURIN_OP_SHUFFLE || op == BURIN_OP_BITCAST;
    const unsigned components =
        burin_is_vector(info) && is_per_component ? (1U << info.rows) - 1 : 0;
    return (burin_demanded_components(m, value) & components) == components;
}

typedef struct salvager {
    burin_module *m;
    burin_ref before; /* Where new bindings go. */
    unsigned budget;
    bool is_overwritten; /* A later binding may overwrite part of the current one. */
} salvager;

/* True if the value has the bits of its operand. That is enough, because a debugger displays them
 * by the variable's type. */
static bool is_only_retyped(const burin_module *m, burin_ref value)
{
    const burin_op op = burin_op_of(m, value);
    return op == BURIN_OP_COPY || op == BURIN_OP_COPY_LOGICAL || burin_only_changes_sign(m, value);
}

/* True if a debugger cannot stop at `ref`. It stops where the line changes, and at instructions
 * with effects. */
static bool is_passed_over(const burin_module *m, burin_ref ref, burin_ref binding)
{
    const burin_ref location = burin_at(m, binding)->location;
    if (burin_is_control(burin_op_of(m, ref)) || burin_is(m, ref, BURIN_IS_TERMINATOR))
        return false;
    return !burin_survives(m, ref) ||
           (burin_is(m, ref, BURIN_ELIMINABLE) && burin_at(m, ref)->location == location &&
            burin_debug_arg(m, location, BURIN_LOCATION_DEBUG_LINE));
}

static void salvage(salvager *s, burin_ref binding);

/* Adds and returns a binding of `value` to the member of `whole` at `index`; or to all of it, if
 * `index` is 0. */
static burin_ref add_binding(salvager *s, burin_ref whole, burin_ref value, burin_ref index)
{
    const burin_ref part = burin_rebind(s->m, whole, BURIN_DEBUG_VALUE, value, s->before);
    if (index)
        burin_append(s->m, part, index);
    s->budget -= s->budget > 0;
    return part;
}

static bool is_in_place(const burin_module *m, burin_ref vector, burin_component_source component,
                        uint32_t index)
{
    return component.vector && component.index == index && survives_whole(m, component.vector) &&
           burin_type_of(m, component.vector) == burin_type_of(m, vector);
}

static bool is_same_component(burin_component_source a, burin_component_source b)
{
    return a.vector ? a.vector == b.vector && a.index == b.index : a.scalar == b.scalar;
}

/* Returns a surviving vector that holds some of the components of `vector` in the same positions,
 * or 0. */
static burin_ref find_base(const burin_module *m, burin_ref vector,
                           const burin_component_source *components)
{
    const burin_op op = burin_op_of(m, vector);
    if (op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE)
        burin_for_args(arg, m, vector)
            if (burin_type_of(m, *arg) == burin_type_of(m, vector) && survives_whole(m, *arg) &&
                !burin_is_undef(m, *arg))
                return *arg;
    for (uint32_t i = 0; i < burin_value_info(m, vector).rows; i++)
        if (is_in_place(m, vector, components[i], i))
            return components[i].vector;
    return 0;
}

static bool extracts(const burin_module *m, burin_ref ref, burin_component_source component)
{
    return burin_op_of(m, ref) == BURIN_OP_EXTRACT && burin_survives(m, ref) &&
           burin_arg(m, ref, 0) == component.vector &&
           burin_literal_arg(m, ref, 1) == component.index;
}

/* Returns a scalar that holds the component and is defined before `binding`, or 0. */
static burin_ref find_scalar(const burin_module *m, burin_ref binding,
                             burin_component_source component)
{
    if (component.scalar &&
        (burin_survives(m, component.scalar) || is_only_retyped(m, component.scalar)))
        return component.scalar;
    burin_ref ref = binding;
    for (unsigned i = 0; component.vector && i < MAX_LOOKAHEAD && ref != component.vector &&
                         !burin_is(m, ref, BURIN_IS_MARKER);
         i++, ref = burin_prev(m, ref))
        if (extracts(m, ref, component))
            return ref;
    return 0;
}

/* True if `other` certainly binds a different component of the same vector. */
static bool is_other_component(const burin_module *m, burin_ref other, burin_ref binding,
                               uint32_t index)
{
    uint32_t last = 0;
    const uint32_t count = burin_arg_count(m, binding);
    return burin_arg_count(m, other) == count + 1 &&
           burin_known_index(m, burin_debug_arg(m, other, count), &last) && last != index;
}

/* The code may extract the component later on the same line. */
static void bind_when_extracted(salvager *s, burin_ref binding, burin_component_source component,
                                uint32_t index)
{
    burin_module *m = s->m;
    burin_ref ref = s->before;
    for (unsigned i = 0; component.vector && i < MAX_LOOKAHEAD && is_passed_over(m, ref, binding);
         i++, ref = burin_next(m, ref)) {
        if (extracts(m, ref, component)) {
            add_binding(&(salvager){.m = m, .before = burin_next(m, ref)}, binding, ref,
                        burin_const_u32(m, index));
            return;
        }
        if (burin_is_binding(m, ref) && burin_are_same_variable(m, ref, binding) &&
            !is_other_component(m, ref, binding, index))
            return;
    }
}

static void salvage_vector(salvager *s, burin_ref binding, burin_ref vector)
{
    burin_module *m = s->m;
    const uint32_t count = burin_value_info(m, vector).rows;
    burin_component_source components[BURIN_MAX_COMPONENTS] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        components[i] = burin_trace_component(m, vector, i);
    const bool is_its_own_base = burin_survives(m, vector);
    const burin_ref base = is_its_own_base ? vector : find_base(m, vector, components);
    unsigned in_base = is_its_own_base ? burin_demanded_components(m, vector) : 0;
    for (uint32_t i = 0; base && !is_its_own_base && i < count; i++)
        in_base |= (unsigned)is_same_component(components[i], burin_trace_component(m, base, i))
                   << i;
    if (in_base)
        burin_set_arg(m, binding, BURIN_BINDING_BOUND, base);
    const burin_ref unknown = burin_undef(m, burin_arg(m, burin_type_of(m, vector), 0));
    for (uint32_t i = 0; i < count; i++) {
        if (in_base >> i & 1)
            continue;
        const burin_ref scalar = find_scalar(m, binding, components[i]);
        if (scalar || in_base)
            salvage(s, add_binding(s, binding, scalar ? scalar : unknown, burin_const_u32(m, i)));
        if (!scalar && !s->is_overwritten)
            bind_when_extracted(s, binding, components[i], i);
    }
}

static void salvage_aggregate(salvager *s, burin_ref binding, burin_ref whole)
{
    burin_module *m = s->m;
    if (burin_op_of(m, whole) == BURIN_OP_INSERT) {
        const bool was_overwritten = s->is_overwritten;
        s->is_overwritten = true;
        salvage(s, add_binding(s, binding, burin_arg(m, whole, 1), 0));
        s->is_overwritten = was_overwritten;
        const burin_ref part = add_binding(s, binding, burin_arg(m, whole, 0), 0);
        for (uint32_t i = 2; i < burin_arg_count(m, whole); i++)
            burin_append(m, part, burin_const_u32(m, burin_literal_arg(m, whole, i)));
        salvage(s, part);
    } else if (burin_op_of(m, whole) == BURIN_OP_CONSTRUCT) {
        for (uint32_t i = 0; i < burin_arg_count(m, whole) && s->budget; i++) {
            const burin_ref part =
                add_binding(s, binding, burin_arg(m, whole, i), burin_const_u32(m, i));
            salvage(s, part);
            /* The whole says that already. */
            if (!burin_failed(m) && burin_is_undef(m, burin_arg(m, part, BURIN_BINDING_BOUND)))
                burin_remove(m, part);
        }
    }
}

static void salvage(salvager *s, burin_ref binding)
{
    burin_module *m = s->m;
    if (burin_failed(m))
        return;
    burin_ref value = burin_arg(m, binding, BURIN_BINDING_BOUND);
    for (; s->budget && !survives_whole(m, value) && is_only_retyped(m, value); s->budget--)
        value = burin_arg(m, value, 0);
    burin_set_arg(m, binding, BURIN_BINDING_BOUND, value);
    if (survives_whole(m, value))
        return;
    const burin_ref type = burin_type_of(m, value);
    burin_set_arg(m, binding, BURIN_BINDING_BOUND, burin_undef(m, type));
    if (s->budget && burin_is_vector(burin_info(m, type)))
        salvage_vector(s, binding, value);
    else if (s->budget && burin_is_aggregate(m, type))
        salvage_aggregate(s, binding, value);
}

/* The later bindings of one variable. */
typedef struct successors {
    const burin_module *m;
    burin_ref items[MAX_LOOKAHEAD];
    uint32_t count;
    uint32_t path[MAX_PATH]; /* The indices of the member being tested. */
} successors;

static uint32_t path_length(const burin_module *m, burin_ref binding)
{
    return burin_arg_count(m, binding) - BURIN_BINDING_INDICES;
}

static bool read_index(const burin_module *m, burin_ref binding, uint32_t step, uint32_t *index)
{
    return burin_known_index(m, burin_debug_arg(m, binding, BURIN_BINDING_INDICES + step), index);
}

static bool follows_path(const successors *later, burin_ref binding, uint32_t length)
{
    for (uint32_t i = 0, index = 0; i < length && i < path_length(later->m, binding); i++)
        if (!read_index(later->m, binding, i, &index) || index != later->path[i])
            return false;
    return true;
}

static bool is_covered(successors *later, uint32_t length, burin_ref type)
{
    const burin_module *m = later->m;
    uint32_t inner = 0;
    for (uint32_t i = 0; i < later->count; i++) {
        if (!follows_path(later, later->items[i], length))
            continue;
        if (path_length(m, later->items[i]) <= length)
            return true;
        inner++;
    }
    const uint32_t count = burin_member_count(m, type);
    if (!count || inner < count || length == MAX_PATH)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        later->path[length] = i;
        if (!is_covered(later, length + 1, burin_member_type(m, type, i)))
            return false;
    }
    return true;
}

/* True if later bindings overwrite this one before a debugger can stop. For a vector, only these
 * components need be overwritten. */
static bool is_never_seen(const burin_module *m, burin_ref binding, burin_ref type,
                          unsigned components)
{
    successors later = {.m = m};
    const uint32_t length = path_length(m, binding);
    if (length >= MAX_PATH)
        return false;
    for (uint32_t i = 0; i < length; i++)
        if (!read_index(m, binding, i, &later.path[i]))
            return false;
    burin_ref ref = burin_next(m, binding);
    for (unsigned i = 0; i < MAX_LOOKAHEAD && is_passed_over(m, ref, binding); i++) {
        if (burin_bound_by(m, ref, BURIN_DEBUG_VALUE) && burin_are_same_variable(m, ref, binding))
            later.items[later.count++] = ref;
        ref = burin_next(m, ref);
    }
    if (!burin_is_vector(burin_info(m, type)))
        return is_covered(&later, length, type);
    for (uint32_t i = 0; i < burin_info(m, type).rows; i++) {
        later.path[length] = i;
        if (components >> i & 1 && !is_covered(&later, length + 1, burin_arg(m, type, 0)))
            return false;
    }
    return true;
}

bool burin_stays_true(const burin_module *m, burin_ref binding, burin_ref value)
{
    return survives_whole(m, value) ||
           (burin_survives(m, value) && is_never_seen(m, binding, burin_type_of(m, value),
                                                      ~burin_demanded_components(m, value)));
}

/* Returns what a DebugValue binds, if it has no expression and an undef can replace the value; or
 * 0. */
static burin_ref plain_value(const burin_module *m, burin_ref ref)
{
    const burin_ref value = burin_bound_by(m, ref, BURIN_DEBUG_VALUE);
    if (!value || !burin_is_value(m, value) || !burin_is_plain_data(m, burin_type_of(m, value)))
        return 0;
    return value;
}

bool burin_salvage_debug(burin_module *m, burin_ref first)
{
    bool changed = false;
    burin_for_insts(ref, m, first, 0) {
        const burin_ref value = plain_value(m, ref);
        const bool is_lost = value && !burin_stays_true(m, ref, value);
        if (is_lost)
            salvage(&(salvager){m, burin_next(m, ref), MAX_PARTS, false}, ref);
        changed |= is_lost;
        if ((is_lost || burin_is_undef(m, value)) &&
            is_never_seen(m, ref, burin_type_of(m, value), BURIN_ALL_COMPONENTS)) {
            burin_remove(m, ref);
            changed = true;
        }
    }
    return changed;
}

burin_ref burin_follow_bound_value(burin_module *m, burin_ref binding)
{
    const burin_ref value = burin_debug_arg(m, binding, BURIN_BINDING_BOUND);
    if (!burin_is_binding(m, binding))
        return 0;
    burin_for_args(arg, m, binding)
        if (*arg != value && !burin_has_flag(m, *arg, BURIN_GLOBAL))
            return 0;
    uint32_t depth = 0;
    burin_ref ref = burin_next(m, binding);
    for (unsigned steps = 0; ref != value; ref = burin_next(m, ref)) {
        const burin_op op = burin_op_of(m, ref);
        depth += burin_opens_construct(op);
        if (++steps > MAX_FOLLOWED || (burin_is(m, ref, BURIN_IS_MARKER) && !depth) ||
            (burin_is_binding(m, ref) && burin_are_same_variable(m, ref, binding)))
            return 0;
        depth -= op == BURIN_OP_END;
    }
    return burin_rebind(m, binding, burin_literal_arg(m, binding, 1), value, burin_next(m, value));
}
