/* Specialization: replaces specialization constants by values, and folds everything that depends on
 * them, including array lengths.
 *
 * A constant that gets a value forwards to it. Interned nodes must not change, so each that refers
 * to one, directly or not, is created again and forwards to its new version. Other nodes change in
 * place. */
#include "passes/opt/specialize.h"

#include "ir/side_table.h"
#include "ir/validate.h"
#include "passes/opt/simplify/simplify.h"

enum { UNSEEN, WAITING, DONE, CHANGED /* Done, and a type that changed. */ };

typedef struct specializer {
    burin_pass_context *c;
    burin_module *m;
    burin_refs stack;
    burin_side_table states;  /* How far the search has got with each global. */
    burin_refs changed_types; /* Includes the types that contain them. */
} specializer;

static void forward(burin_module *m, burin_ref old, burin_ref value)
{
    if (burin_has_flag(m, old, BURIN_DECLARED))
        burin_undeclare(m, old);
    if (!burin_failed(m))
        burin_make_forward(m, old, value);
}

static bool resolve_field(const burin_module *m, burin_ref *field)
{
    const burin_ref old = *field;
    *field = burin_resolve(m, old);
    return *field != old;
}

static bool resolve_fields(const burin_module *m, burin_ref ref)
{
    burin_inst *inst = burin_at(m, ref);
    bool changed = resolve_field(m, &inst->decorations);
    changed |= resolve_field(m, &inst->location);
    changed |= burin_is(m, ref, BURIN_HAS_TYPE) && resolve_field(m, &inst->type);
    burin_for_args(arg, m, ref)
        changed |= resolve_field(m, arg);
    return changed;
}

static bool has_only_constants(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_is(m, *arg, BURIN_IS_CONSTANT) && !burin_is_undef(m, *arg))
            return false;
    return true;
}

static bool check_specialized(burin_module *m, burin_ref ref)
{
    if (burin_failed(m) || burin_check_types(m, ref))
        return !burin_failed(m);
    const burin_report fault = *m->report;
    burin_report_clear(m->report);
    burin_fail_specialization(m, "%s", fault.message);
    return false;
}

/* Returns the constant that a spec_op folds to, or 0. */
static burin_ref fold(burin_pass_context *c, burin_ref spec_op)
{
    burin_module *m = c->m;
    burin_ref inst =
        burin_create(m, (burin_op)burin_literal_arg(m, spec_op, 0), burin_type_of(m, spec_op));
    burin_append_from(m, inst, spec_op, 1);
    if (!check_specialized(m, inst))
        return 0;
    burin_ref value = inst;
    while (value == inst && !burin_failed(m)) {
        value = burin_use_constants(c, inst);
        value = value ? value : burin_forward_copies(m, inst);
    }
    return value && burin_has_flag(m, value, BURIN_GLOBAL) ? value : 0;
}

/* An array cannot be empty. Where no layout depends on it, one element that is never used will do.
 */
static void pad_empty_array(burin_module *m, burin_ref type)
{
    const burin_ref length = burin_arg(m, type, 1);
    if (burin_op_of(m, length) == BURIN_OP_CONST && !burin_const_bits(m, length) &&
        !burin_at(m, type)->decorations)
        burin_set_arg(m, type, 1, burin_const(m, burin_type_of(m, length), 1));
}

/* A struct changes in place, so a type that contains it has changed although its operands have
 * not. */
static bool holds_changed_type(const specializer *s, burin_ref type)
{
    burin_for_args(arg, s->m, type)
        if (burin_side_get(&s->states, *arg) == CHANGED)
            return true;
    return false;
}

/* Updates a global whose operands are all done. */
static void update(specializer *s, burin_ref ref)
{
    burin_module *m = s->m;
    const bool is_type = burin_is(m, ref, BURIN_IS_TYPE);
    const bool changed = resolve_fields(m, ref);
    burin_ref value = burin_op_of(m, ref) == BURIN_OP_SPEC_OP ? fold(s->c, ref) : 0;
    if (value) {
        forward(m, ref, value);
        return;
    }
    if (burin_op_of(m, ref) == BURIN_OP_TYPE_ARRAY)
        pad_empty_array(m, ref);
    const bool is_fixed =
        burin_op_of(m, ref) == BURIN_OP_SPEC_COMPOSITE && has_only_constants(m, ref);
    if (is_fixed)
        burin_change_op(m, ref, BURIN_OP_CONST_COMPOSITE);
    else if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT &&
             has_only_constants(m, ref))
        burin_change_op(m, ref, BURIN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT);

    if ((changed || is_fixed) && burin_has_flag(m, ref, BURIN_INTERNED)) {
        value = burin_duplicate(m, ref);
        burin_morph(m, ref, BURIN_OP_NONE);
        value = is_type ? burin_finish_type(m, value) : burin_intern(m, value);
        forward(m, ref, value);
        burin_side_set(m, &s->states, value, DONE);
    } else if (is_type && !burin_has_flag(m, ref, BURIN_INTERNED | BURIN_RECURSIVE)) {
        burin_finish_type(m, ref);
    }
    ref = value ? value : ref;
    if (is_type && (changed || holds_changed_type(s, ref)) &&
        burin_push(m->scratch, s->changed_types, ref))
        burin_side_set(m, &s->states, ref, CHANGED);
    if (changed)
        check_specialized(m, ref);
}

static bool is_reached(const specializer *s, burin_ref ref)
{
    const burin_constant_reach *reach = s->c->reach;
    return !reach || ref >= reach->original->count || reach->of[ref] == BURIN_REACHED;
}

static inline void await(specializer *s, burin_ref ref)
{
    const burin_module *m = s->m;
    if (ref > BURIN_DECLARATIONS && is_reached(s, ref) && burin_has_flag(m, ref, BURIN_GLOBAL) &&
        burin_side_get(&s->states, ref) == UNSEEN && burin_op_of(m, ref) != BURIN_OP_FORWARD)
        burin_push(m->scratch, s->stack, ref);
}

static void await_fields(specializer *s, burin_ref ref)
{
    const burin_module *m = s->m;
    await(s, burin_at(m, ref)->decorations);
    await(s, burin_at(m, ref)->location);
    if (burin_is(m, ref, BURIN_HAS_TYPE))
        await(s, burin_type_of(m, ref));
    burin_for_args(arg, m, ref)
        await(s, *arg);
}

static void drain(specializer *s)
{
    burin_module *m = s->m;
    while (s->stack.count && !burin_failed(m)) {
        const burin_ref ref = burin_top(s->stack);
        const uint32_t state = burin_side_get(&s->states, ref);
        if (state < DONE)
            burin_side_set(m, &s->states, ref, state == UNSEEN ? WAITING : DONE);
        if (state == UNSEEN) {
            await_fields(s, ref);
            continue;
        }
        s->stack.count--;
        if (state == WAITING)
            update(s, ref);
    }
}

static bool has_out_of_bounds_index(const burin_module *m, burin_ref ref, uint32_t composite)
{
    burin_ref type = burin_type_of(m, burin_arg(m, ref, composite));
    for (uint32_t i = composite + 1; i < burin_arg_count(m, ref); i++) {
        const uint64_t count = burin_known_length(m, type);
        if (count && burin_literal_arg(m, ref, i) >= count)
            return true;
        type = burin_member_type(m, type, burin_literal_arg(m, ref, i));
    }
    return false;
}

/* Repairs an instruction that was valid only while a length was unknown. That can happen in code
 * that these values disable. */
static void repair(burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    burin_ref same = 0;
    if (op == BURIN_OP_EXTRACT && has_out_of_bounds_index(m, ref, 0))
        same = burin_undef(m, burin_type_of(m, ref));
    else if (op == BURIN_OP_INSERT && has_out_of_bounds_index(m, ref, 1))
        same = burin_arg(m, ref, 1);
    else if (op == BURIN_OP_BITCAST &&
             burin_type_of(m, burin_arg(m, ref, 0)) == burin_type_of(m, ref))
        same = burin_arg(m, ref, 0);
    else if (op == BURIN_OP_CONSTRUCT)
        check_specialized(m, ref);
    if (same) {
        burin_morph(m, ref, BURIN_OP_COPY);
        burin_append(m, ref, same);
    }
}

static void fix_constants(burin_module *m, const burin_refs *declarations,
                          const burin_side_table *values, bool freezes)
{
    burin_for_items(i, *declarations) {
        const burin_ref ref = declarations->items[i];
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST)
            continue;
        burin_ref value = burin_side_get(values, ref);
        if (!value && freezes)
            value = burin_const(m, burin_type_of(m, ref), burin_const_bits(m, ref));
        if (value && !burin_failed(m))
            forward(m, ref, value);
    }
}

static void update_instruction(specializer *s, burin_ref ref)
{
    await_fields(s, ref);
    drain(s);
    resolve_fields(s->m, ref);
    if (s->changed_types.count && !burin_failed(s->m))
        repair(s->m, ref);
}

static void update_code(specializer *s)
{
    const burin_constant_reach *reach = s->c->reach;
    if (reach) {
        for (uint32_t i = 0; i < reach->users.count && !burin_failed(s->m); i++)
            update_instruction(s, reach->users.items[i]);
        return;
    }
    burin_for_functions(func, s->m)
        burin_for_body(ref, s->m, func)
            update_instruction(s, ref);
}

burin_refs burin_list_specializable(const burin_pass_context *c)
{
    if (c->reach)
        return c->reach->declarations;
    burin_refs declarations = {0};
    burin_for_declarations(ref, c->m)
        burin_push(c->m->scratch, declarations, ref);
    return declarations;
}

void burin_set_spec_constants(burin_pass_context *c, const burin_setting *settings, size_t count,
                              bool freezes)
{
    burin_module *m = c->m;
    specializer s = {.c = c, .m = m};
    const burin_side_table values = burin_match_settings(c, settings, count);
    if (burin_failed(m) || !burin_may_contain(m, BURIN_OP_SPEC_CONST))
        return;

    /* This is a copy of the list, since updating one declaration may remove others. */
    const burin_refs declarations = burin_list_specializable(c);
    fix_constants(m, &declarations, &values, freezes);
    burin_for_items(i, declarations) {
        await(&s, declarations.items[i]);
        drain(&s);
    }
    update_code(&s);
    /* In a cycle of types, some node was updated before one of its operands. */
    burin_for_items(i, declarations)
        if (burin_has_flag(m, declarations.items[i], BURIN_DECLARED))
            resolve_fields(m, declarations.items[i]);
    if (!burin_failed(m))
        burin_specialize_modes(m);
    if (!burin_failed(m) && s.changed_types.count)
        burin_check_interface(m, &s.changed_types);
}
