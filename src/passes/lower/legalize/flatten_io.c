/* Leaves each location of an interface one variable that is a scalar or vector of 32-bit numbers,
 * and each built-in a variable of its own, which only an entry point's own function accesses. Any
 * other input or output becomes a private variable, which is filled on entry or emptied at each
 * return; -O's walks then take that away.
 *
 * Given the fragment stage that follows, a vertex stage's outputs take the types and the
 * interpolation of its inputs. */
#include "analysis/pointers.h"
#include "ir/edit_decorations.h"
#include "passes/lower/legalize/legalize.h"
#include "passes/lower/variables.h"

#include <inttypes.h>
#include <stdio.h>

/* A location has a second slot for the other source of blending. */
enum { LOCATION_COUNT = 64, SLOT_COUNT = 2 * LOCATION_COUNT, NAME_SIZE = 128 };

static const uint32_t qualifiers[] = {
    BURIN_DECORATION_FLAT,   BURIN_DECORATION_NO_PERSPECTIVE, BURIN_DECORATION_CENTROID,
    BURIN_DECORATION_SAMPLE, BURIN_DECORATION_PER_VERTEX_KHR, BURIN_DECORATION_INVARIANT,
};
enum { QUALIFIER_COUNT = sizeof qualifiers / sizeof *qualifiers, INTERPOLATION = 15 };

typedef struct slot {
    burin_class kind;
    uint32_t count;
    unsigned qualifiers;
    burin_ref name, var;
    burin_ref values[BURIN_MAX_COMPONENTS];
} slot;

typedef struct shadow {
    burin_ref var;
    uint32_t members; /* Those that are accessed. Any after the 31st count as that. */
    bool is_used_by_callee;
} shadow;

typedef struct flattening {
    burin_module *m;
    shadow *shadows;
    uint32_t shadow_count;
    const slot *wanted; /* By the next stage, or NULL. */

    burin_ref entry;
    uint32_t storage;
    slot *slots;
    burin_builder *b; /* NULL while the slots are being planned. */
    burin_refs built_ins;
    uint32_t next_built_in;
} flattening;

/* A part of a variable, in a walk over its type. */
typedef struct part {
    burin_ref var, type, pointer;
    uint32_t component, index;
    unsigned qualifiers;
    const char *name;
} part;

static unsigned qualifiers_of(const burin_module *m, burin_ref ref, uint32_t member)
{
    unsigned found = 0;
    for (unsigned i = 0; i < QUALIFIER_COUNT; i++)
        if (burin_may_be_decorated(m, qualifiers[i]) &&
            burin_find_member_decoration(m, ref, member, qualifiers[i]))
            found |= 1U << i;
    return found;
}

static bool is_interface(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR &&
           (burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_INPUT ||
            burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_OUTPUT);
}

static burin_ref declare(const flattening *f, burin_ref type, burin_ref name, unsigned qualified)
{
    burin_module *m = f->m;
    const burin_ref var = burin_add_global_variable(m, f->entry, f->storage, type);
    burin_at(m, var)->name = name;
    if (f->storage == BURIN_STORAGE_CLASS_INPUT &&
        burin_entry_model(m, f->entry) == BURIN_EXECUTION_MODEL_FRAGMENT)
        qualified |= burin_is_integer(burin_info(m, burin_without_arrays(m, type)));
    for (unsigned i = 0; i < QUALIFIER_COUNT; i++)
        if (qualified >> i & 1)
            burin_decorate(m, var, qualifiers[i]);
    return var;
}

static burin_ref convert(burin_builder *b, burin_ref type, burin_ref value, bool is_signed)
{
    const burin_type_info to = burin_info(b->m, type);
    if (to.bits == burin_value_info(b->m, value).bits)
        return burin_cast(b, type, value);
    if (to.kind == BURIN_CLASS_FLOAT)
        return burin_f2f(b, type, value);
    if (is_signed || to.kind == BURIN_CLASS_SINT)
        return burin_s2s(b, type, value);
    return burin_u2u(b, type, value);
}

static void plan_leaf(flattening *f, const part *p, slot *s)
{
    const burin_type_info info = burin_info(f->m, p->type);
    if (s->count && s->kind != info.kind &&
        !(burin_is_integer(info) && s->kind != BURIN_CLASS_FLOAT))
        burin_refuse(f->m, p->var, "a location holds floats or integers, but not both; move one");
    s->kind = (burin_class)info.kind;
    s->count = p->component + info.rows > s->count ? p->component + info.rows : s->count;
    s->qualifiers |= p->qualifiers;
    if (!s->name && *p->name)
        s->name = burin_name_text(f->m, p->name);
}

static void visit_leaf(flattening *f, const part *p, uint32_t location)
{
    burin_module *m = f->m;
    burin_builder *b = f->b;
    const burin_type_info info = burin_info(m, p->type);
    if (location >= LOCATION_COUNT || info.bits > 32 || info.bits < 16 || p->index > 1 ||
        p->component + info.rows > BURIN_MAX_COMPONENTS) {
        burin_refuse(m, p->var,
                     "an input or output needs a location below 64, a known size, and numbers of "
                     "16 or 32 bits; declare it so");
        return;
    }
    slot *s = &f->slots[2 * location + p->index];
    const bool is_signed = info.kind == BURIN_CLASS_SINT;
    if (!b) {
        plan_leaf(f, p, s);
    } else if (f->storage == BURIN_STORAGE_CLASS_INPUT) {
        burin_store(b, p->pointer,
                    convert(b, p->type,
                            burin_slice(b, burin_load(b, s->var), p->component, info.rows),
                            is_signed));
    } else {
        const burin_ref type =
            burin_vector_type(m, burin_scalar_type(m, (burin_class)info.kind, 32), info.rows);
        const burin_ref value = convert(b, type, burin_load(b, p->pointer), is_signed);
        for (uint32_t i = 0; i < info.rows; i++)
            s->values[p->component + i] = burin_extract(b, value, i);
    }
}

/* Integer built-ins are unsigned, and the sample mask has one word. */
static void visit_built_in(flattening *f, const part *p, uint32_t built_in)
{
    burin_module *m = f->m;
    burin_builder *b = f->b;
    const bool is_mask = built_in == BURIN_BUILT_IN_SAMPLE_MASK;
    const burin_ref own = is_mask ? burin_without_arrays(m, p->type) : p->type;
    const burin_type_info info = burin_info(m, own);
    const burin_ref type = burin_is_integer(info) ? burin_uint_type(m, info.bits, info.rows) : own;
    if (!b) {
        const burin_ref name = *p->name ? burin_name_text(m, p->name) : 0;
        const burin_ref var =
            declare(f, is_mask ? burin_array_type(m, type, burin_const_u32(m, 1)) : type, name,
                    p->qualifiers);
        burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, built_in);
        burin_push(m->scratch, f->built_ins, var);
        return;
    }
    burin_ref outer = f->built_ins.items[f->next_built_in++];
    burin_ref inner = p->pointer;
    if (is_mask) {
        outer = burin_deref_member(b, outer, 0);
        inner = burin_deref_member(b, inner, 0);
    }
    if (f->storage == BURIN_STORAGE_CLASS_INPUT)
        burin_store(b, inner, burin_cast(b, own, burin_load(b, outer)));
    else
        burin_store(b, outer, burin_cast(b, type, burin_load(b, inner)));
}

/* Returns the location after its last. */
static uint32_t visit(flattening *f, const part *p, uint32_t location)
{
    const burin_module *m = f->m;
    const uint32_t count = burin_is_aggregate(m, p->type) ? burin_member_count(m, p->type) : 0;
    const bool is_struct = burin_op_of(m, p->type) == BURIN_OP_TYPE_STRUCT;
    if (!count) {
        visit_leaf(f, p, location);
        return location + 1;
    }
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        const uint32_t built_in =
            is_struct ? burin_get_member_decoration(m, p->type, i, BURIN_DECORATION_BUILT_IN,
                                                    BURIN_NO_DECORATION)
                      : BURIN_NO_DECORATION;
        if (built_in != BURIN_NO_DECORATION &&
            !(f->shadows[p->var].members >> (i < 31 ? i : 31) & 1))
            continue;
        char name[NAME_SIZE] = "";
        part inner = *p;
        inner.type = burin_member_type(m, p->type, i);
        inner.pointer = f->b ? burin_deref_member(f->b, p->pointer, i) : 0;
        inner.name = name;
        if (is_struct) {
            snprintf(name, sizeof name, "%.60s%s%.60s", p->name, *p->name ? "_" : "",
                     burin_member_name(m, p->type, i));
            inner.qualifiers |= qualifiers_of(m, p->type, i);
            inner.component =
                burin_get_member_decoration(m, p->type, i, BURIN_DECORATION_COMPONENT, 0);
            location =
                burin_get_member_decoration(m, p->type, i, BURIN_DECORATION_LOCATION, location);
        } else if (*p->name) {
            snprintf(name, sizeof name, "%.100s_%" PRIu32, p->name, i);
        }
        if (built_in != BURIN_NO_DECORATION)
            visit_built_in(f, &inner, built_in);
        else
            location = visit(f, &inner, location);
    }
    return location;
}

static void visit_interface(flattening *f, const burin_refs *vars)
{
    const burin_module *m = f->m;
    f->next_built_in = 0;
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++) {
        const burin_ref var = vars->items[i];
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s",
                 burin_at(m, var)->name ? burin_text_of(m, burin_at(m, var)->name) : "");
        const part whole = {var,
                            burin_pointee_of(m, var),
                            f->shadows[var].var,
                            burin_get_decoration(m, var, BURIN_DECORATION_COMPONENT, 0),
                            burin_get_decoration(m, var, BURIN_DECORATION_INDEX, 0),
                            qualifiers_of(m, var, BURIN_NO_MEMBER),
                            name};
        if (burin_built_in_of(m, var) == BURIN_NO_DECORATION)
            visit(f, &whole,
                  burin_get_decoration(m, var, BURIN_DECORATION_LOCATION, LOCATION_COUNT));
        else if (f->shadows[var].members)
            visit_built_in(f, &whole, burin_built_in_of(m, var));
    }
}

static bool feeds_next_stage(const flattening *f, uint32_t storage)
{
    return f->wanted && storage == BURIN_STORAGE_CLASS_OUTPUT;
}

static void declare_slots(flattening *f)
{
    burin_module *m = f->m;
    for (uint32_t i = 0; i < SLOT_COUNT && !burin_failed(m); i++) {
        slot *s = &f->slots[i];
        if (feeds_next_stage(f, f->storage) && f->wanted[i].count) {
            s->kind = f->wanted[i].kind;
            s->count = f->wanted[i].count;
            s->qualifiers = f->wanted[i].qualifiers & INTERPOLATION;
        }
        if (!s->count)
            continue;
        s->var = declare(f, burin_vector_type(m, burin_scalar_type(m, s->kind, 32), s->count),
                         s->name, s->qualifiers);
        burin_decorate_with(m, s->var, BURIN_DECORATION_LOCATION, i / 2);
        if (i % 2)
            burin_decorate_with(m, s->var, BURIN_DECORATION_INDEX, 1);
    }
}

static void store_slots(flattening *f)
{
    for (slot *s = f->slots; s < f->slots + SLOT_COUNT; s++) {
        if (!s->count || burin_failed(f->m))
            continue;
        const burin_ref scalar = burin_scalar_type(f->m, s->kind, 32);
        burin_ref values[BURIN_MAX_COMPONENTS];
        for (uint32_t i = 0; i < s->count; i++)
            values[i] = s->values[i] ? burin_cast(f->b, scalar, s->values[i])
                                     : burin_const(f->m, scalar, 0);
        burin_store(f->b, s->var, burin_construct_array(f->b, 0, values, s->count));
    }
}

static void connect_shadows(flattening *f, burin_ref entry, uint32_t storage)
{
    burin_module *m = f->m;
    const burin_ref func = burin_entry_function(m, entry);
    burin_refs vars = {0};
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        const burin_ref var = burin_arg(m, entry, i);
        if (var < f->shadow_count && f->shadows[var].var && burin_storage_of(m, var) == storage)
            burin_push(m->scratch, vars, var);
    }
    if (!vars.count && !feeds_next_stage(f, storage))
        return;
    for (uint32_t i = 0; i < SLOT_COUNT; i++)
        f->slots[i] = (slot){0};
    f->entry = entry;
    f->storage = storage;
    f->built_ins.count = 0;
    f->b = NULL;
    visit_interface(f, &vars);
    declare_slots(f);

    burin_builder builder = burin_builder_at_start(m, func);
    f->b = &builder;
    if (storage == BURIN_STORAGE_CLASS_INPUT)
        visit_interface(f, &vars);
    else
        burin_for_control(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_RETURN) {
                builder = burin_builder_before(m, ref);
                visit_interface(f, &vars);
                store_slots(f);
            }
    f->b = NULL;
}

static void note_accesses(flattening *f)
{
    burin_module *m = f->m;
    const burin_ref *entries = burin_entry_points_by_function(m);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (burin_is_arithmetic(burin_op_of(m, ref)) || burin_is(m, ref, BURIN_IS_DEBUG))
                continue;
            burin_for_args(arg, m, ref) {
                uint32_t member = 0;
                if (!is_interface(m, *arg))
                    continue;
                const bool is_part = burin_op_of(m, ref) == BURIN_OP_DEREF &&
                                     burin_arg_count(m, ref) > 1 &&
                                     burin_known_index(m, burin_arg(m, ref, 1), &member);
                f->shadows[*arg].members |=
                    is_part ? 1U << (member < 31 ? member : 31) : UINT32_MAX;
                f->shadows[*arg].is_used_by_callee |= !entries[func];
            }
        }
}

static bool is_flat_already(const flattening *f, burin_ref var, const bool shares_locations[2])
{
    const burin_module *m = f->m;
    const burin_ref type = burin_pointee_of(m, var);
    const burin_type_info info = burin_info(m, type);
    const uint32_t built_in = burin_built_in_of(m, var);
    const uint32_t storage = burin_storage_of(m, var);
    if (f->shadows[var].is_used_by_callee || burin_arg_count(m, var))
        return false;
    if (built_in != BURIN_NO_DECORATION)
        return !f->shadows[var].members ||
               (info.kind != BURIN_CLASS_SINT && built_in != BURIN_BUILT_IN_SAMPLE_MASK);
    return !burin_is_aggregate(m, type) && info.bits == 32 &&
           !shares_locations[storage == BURIN_STORAGE_CLASS_OUTPUT] &&
           !feeds_next_stage(f, storage);
}

static burin_refs make_shadows(flattening *f)
{
    burin_module *m = f->m;
    burin_refs vars = {0};
    bool shares_locations[2] = {false, false};
    if (burin_may_be_decorated(m, BURIN_DECORATION_COMPONENT))
        burin_for_declarations(var, m)
            if (is_interface(m, var) &&
                burin_is_decorated_anywhere(m, var, BURIN_DECORATION_COMPONENT))
                shares_locations[burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT] = true;
    burin_for_declarations(var, m) {
        if (var >= f->shadow_count || !is_interface(m, var) ||
            is_flat_already(f, var, shares_locations))
            continue;
        const burin_ref private_var =
            burin_declare_beside(m, var, BURIN_STORAGE_CLASS_PRIVATE, burin_pointee_of(m, var));
        burin_append_from(m, private_var, var, 0);
        f->shadows[var].var = private_var;
        burin_push(m->scratch, vars, var);
    }
    return vars;
}

static void use_shadows(const flattening *f)
{
    burin_module *m = f->m;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            burin_for_args(arg, m, ref)
                if (*arg < f->shadow_count && f->shadows[*arg].var)
                    *arg = f->shadows[*arg].var;
            if (!burin_narrows_pointer(burin_op_of(m, ref)) || !burin_is_pointer(m, ref) ||
                burin_storage_of(m, ref) == burin_storage_of(m, burin_arg(m, ref, 0)))
                continue;
            const burin_ref type =
                burin_pointer_type(m, BURIN_STORAGE_CLASS_PRIVATE, burin_pointee_of(m, ref));
            burin_at(m, ref)->type = type;
        }
}

/* The fragment stage has been flattened. */
static const slot *read_next_stage(burin_module *m, const burin_module *next)
{
    slot *wanted = burin_arena_zeroed(m->scratch, SLOT_COUNT, sizeof *wanted);
    burin_for_declarations(var, next) {
        if (!wanted || !is_interface(next, var) ||
            burin_storage_of(next, var) != BURIN_STORAGE_CLASS_INPUT)
            continue;
        const uint32_t location =
            burin_get_decoration(next, var, BURIN_DECORATION_LOCATION, LOCATION_COUNT);
        const burin_type_info info = burin_info(next, burin_pointee_of(next, var));
        if (location < LOCATION_COUNT)
            wanted[2 * (size_t)location] =
                (slot){.kind = (burin_class)info.kind,
                       .count = info.rows,
                       .qualifiers = qualifiers_of(next, var, BURIN_NO_MEMBER)};
    }
    return wanted;
}

static bool can_flatten(burin_pass_context *c)
{
    const burin_module *m = c->m;
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        if (model != BURIN_EXECUTION_MODEL_VERTEX && model != BURIN_EXECUTION_MODEL_FRAGMENT &&
            model != BURIN_EXECUTION_MODEL_GL_COMPUTE)
            return false;
    }
    /* These need the input itself. */
    return burin_may_contain(m, BURIN_OP_ENTRY_POINT) &&
           !burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_CENTROID) &&
           !burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_SAMPLE) &&
           !burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_OFFSET);
}

/* Each entry point copies its own variables, in its own function. */
static void refuse_shared_functions(burin_module *m)
{
    const burin_ref *entries = burin_entry_points_by_function(m);
    burin_for_entry_points(entry, m)
        if (!burin_failed(m) && entries[burin_entry_function(m, entry)] != entry)
            burin_refuse(
                m, entry,
                "it shares its function with another entry point; pick one with FILE:ENTRY");
}

static bool suits_private_memory(burin_module *m, burin_ref decoration, const void *unused)
{
    (void)unused;
    const uint32_t kind = burin_decoration_kind(m, decoration);
    for (unsigned i = 0; i < QUALIFIER_COUNT; i++)
        if (kind == qualifiers[i])
            return false;
    return kind != BURIN_DECORATION_BUILT_IN && kind != BURIN_DECORATION_LOCATION &&
           kind != BURIN_DECORATION_COMPONENT;
}

/* Only private variables have these blocks now, and those may not have an interface's decorations.
 */
static void strip_interface_blocks(burin_module *m, const burin_refs *vars)
{
    burin_for_items(i, *vars) {
        const burin_ref type = burin_without_arrays(m, burin_pointee_of(m, vars->items[i]));
        if (!burin_failed(m) && burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
            burin_edit_decorations(m, type, suits_private_memory, NULL);
    }
}

bool burin_flatten_io(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!can_flatten(c))
        return false;
    flattening f = {.m = m, .shadow_count = m->count};
    f.shadows = burin_arena_zeroed(m->scratch, m->count, sizeof *f.shadows);
    if (c->next_stage && burin_single_entry_point(m, BURIN_ANY_MODEL))
        f.wanted = read_next_stage(m, c->next_stage);
    note_accesses(&f);
    if (burin_failed(m))
        return false;
    const burin_refs vars = make_shadows(&f);
    if (!vars.count && !f.wanted)
        return false;
    refuse_shared_functions(m);
    f.slots = burin_arena_allocate(m->scratch, SLOT_COUNT, sizeof *f.slots);
    use_shadows(&f);
    burin_for_entry_points(entry, m)
        if (!burin_failed(m)) {
            connect_shadows(&f, entry, BURIN_STORAGE_CLASS_INPUT);
            connect_shadows(&f, entry, BURIN_STORAGE_CLASS_OUTPUT);
        }
    strip_interface_blocks(m, &vars);
    burin_forget_variables(m, &vars);
    return true;
}
