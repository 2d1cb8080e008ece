/* System value lowering: derives the built-in inputs that a target lacks from those that it has. A
 * load of one becomes its formula, which may load another that a later row of the table derives. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "analysis/workgroup_sizes.h"
#include "ir/built_ins.h"
#include "ir/capabilities.h"
#include "ir/side_table.h"
#include "passes/lower/access.h"
#include "passes/lower/copies.h"
#include "passes/lower/supplied.h"
#include "passes/passes.h"
#include "target/target.h"

/* As BURIN_DERIVED_BUILT_IN_NAMES, and then what an option of its own asks for. */
enum {
    GLOBAL_ID = 1 << 0,
    LOCAL_INDEX = BURIN_LACKS_LOCAL_INDEX,
    LOCAL_ID = 1 << 2,
    WORKGROUP_SIZE = 1 << 3,
    VERTEX_INDEX = 1 << 4,
    INSTANCE_INDEX = 1 << 5,
    HELPER = BURIN_LACKS_HELPER,
    WORKGROUP_ID = 1 << 7,

    NEEDS_SIZE = GLOBAL_ID | LOCAL_INDEX | LOCAL_ID | WORKGROUP_SIZE,
    /* The target has these, but counts them from 0. */
    NEEDS_BASE = VERTEX_INDEX | INSTANCE_INDEX | WORKGROUP_ID,
};

enum { NO_SOURCE = BURIN_BUILT_IN_POSITION, HAS_DRAW_PARAMETERS = 0x10300 };

typedef struct plan {
    burin_ref var;
    burin_ref sources[2];
} plan;

/* An entry point that lists some variable. */
typedef struct listing {
    burin_ref entry;
    uint32_t next;
} listing;

typedef struct derivation derivation;

typedef struct lowering {
    burin_pass_context *c;
    burin_module *m;
    const derivation *row;
    BURIN_VECTOR(plan) plans;
    BURIN_VECTOR(listing) listings; /* From 1. */
    uint32_t *first_listings;       /* By ref, for this row's variables. */
    burin_ref unlisted_sources[2];  /* For this row, in entry points that list none. */
    burin_function_sizes functions;
    const burin_ref *size; /* For the function that is being lowered. */
    burin_supplied base[3];
    burin_side_table plan_numbers;    /* By variable that is being derived, from 1. */
    burin_side_table has_unsized_use; /* By variable. */
    burin_ref demoted;                /* A variable, if the module demotes. */
} lowering;

struct derivation {
    unsigned lack;
    uint32_t built_in, sources[2];
    burin_ref (*derive)(const lowering *l, burin_builder *b, const plan *p);
};

static burin_ref load_unsigned(burin_builder *b, burin_ref var)
{
    const burin_ref value = burin_load(b, var);
    return burin_cast(b, burin_uint_type(b->m, 32, burin_value_info(b->m, value).rows), value);
}

static burin_ref size_along(const lowering *l, burin_builder *b, unsigned axis)
{
    return burin_cast(b, burin_uint_type(b->m, 32, 1), l->size[axis]);
}

static burin_ref workgroup_size(const lowering *l, burin_builder *b, const plan *p)
{
    (void)p;
    burin_ref sizes[3];
    for (unsigned axis = 0; axis < 3; axis++)
        sizes[axis] = size_along(l, b, axis);
    return burin_construct_array(b, burin_uint_type(l->m, 32, 3), sizes, 3);
}

static burin_ref global_id(const lowering *l, burin_builder *b, const plan *p)
{
    const burin_ref group = load_unsigned(b, p->sources[0]);
    const burin_ref first = burin_imul(b, group, workgroup_size(l, b, p));
    return burin_iadd(b, first, load_unsigned(b, p->sources[1]));
}

static burin_ref local_index(const lowering *l, burin_builder *b, const plan *p)
{
    const burin_ref id = load_unsigned(b, p->sources[0]);
    burin_ref index = burin_extract(b, id, 2);
    for (unsigned axis = 2; axis-- > 0;) {
        index = burin_imul(b, index, size_along(l, b, axis));
        index = burin_iadd(b, index, burin_extract(b, id, axis));
    }
    return index;
}

static burin_ref local_id(const lowering *l, burin_builder *b, const plan *p)
{
    burin_ref id[3];
    id[2] = load_unsigned(b, p->sources[0]);
    for (unsigned axis = 0; axis < 2; axis++) {
        const burin_ref length = size_along(l, b, axis);
        id[axis] = burin_umod(b, id[2], length);
        id[2] = burin_udiv(b, id[2], length);
    }
    return burin_construct_array(b, burin_uint_type(l->m, 32, 3), id, 3);
}

static burin_ref workgroup_id(const lowering *l, burin_builder *b, const plan *p)
{
    burin_ref base[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        const burin_ref given = burin_read_supplied(b, l->base[axis]);
        base[axis] = burin_cast(b, burin_uint_type(l->m, 32, 1), given);
    }
    const burin_ref first = burin_construct_array(b, burin_uint_type(l->m, 32, 3), base, 3);
    return burin_iadd(b, first, load_unsigned(b, p->var));
}

static burin_ref draw_index(const lowering *l, burin_builder *b, const plan *p)
{
    (void)l;
    return burin_iadd(b, burin_load(b, p->var), burin_load(b, p->sources[0]));
}

/* A helper covers no sample. Only a volatile load sees a demotion. */
static burin_ref helper(const lowering *l, burin_builder *b, const plan *p)
{
    const burin_ref mask = burin_load(b, burin_deref_member(b, p->sources[0], 0));
    const burin_ref is_uncovered = burin_ieq(b, mask, burin_int_like(b, mask, 0));
    if (!l->demoted || !burin_is_volatile(l->m, b->before))
        return is_uncovered;
    return burin_or(b, is_uncovered, burin_load(b, l->demoted));
}

#define NAMED(name) BURIN_BUILT_IN_##name

static const derivation derivations[] = {
    {GLOBAL_ID,
     NAMED(GLOBAL_INVOCATION_ID),
     {NAMED(WORKGROUP_ID), NAMED(LOCAL_INVOCATION_ID)},
     global_id},
    {LOCAL_INDEX, NAMED(LOCAL_INVOCATION_INDEX), {NAMED(LOCAL_INVOCATION_ID)}, local_index},
    {LOCAL_ID, NAMED(LOCAL_INVOCATION_ID), {NAMED(LOCAL_INVOCATION_INDEX)}, local_id},
    {WORKGROUP_SIZE, NAMED(WORKGROUP_SIZE), {NO_SOURCE}, workgroup_size},
    {WORKGROUP_ID, NAMED(WORKGROUP_ID), {NO_SOURCE}, workgroup_id},
    {VERTEX_INDEX, NAMED(VERTEX_INDEX), {NAMED(BASE_VERTEX)}, draw_index},
    {INSTANCE_INDEX, NAMED(INSTANCE_INDEX), {NAMED(BASE_INSTANCE)}, draw_index},
    {HELPER, NAMED(HELPER_INVOCATION), {NAMED(SAMPLE_MASK)}, helper},
};

static burin_ref standard_type(burin_module *m, uint32_t built_in)
{
    switch (built_in) {
    case BURIN_BUILT_IN_GLOBAL_INVOCATION_ID:
    case BURIN_BUILT_IN_LOCAL_INVOCATION_ID:
    case BURIN_BUILT_IN_WORKGROUP_ID:
    case BURIN_BUILT_IN_WORKGROUP_SIZE:
        return burin_uint_type(m, 32, 3);
    case BURIN_BUILT_IN_HELPER_INVOCATION:
        return burin_bool_type(m, 1);
    case BURIN_BUILT_IN_SAMPLE_MASK: {
        const burin_ref word = burin_uint_type(m, 32, 1);
        return burin_array_type(m, word, burin_const_u32(m, 1));
    }
    default:
        return burin_uint_type(m, 32, 1);
    }
}

/* Signedness is ignored. */
static bool has_standard_type(burin_module *m, burin_ref var)
{
    const burin_ref types[] = {burin_pointee_of(m, var),
                               standard_type(m, burin_built_in_of(m, var))};
    const burin_type_info found = burin_info(m, burin_without_arrays(m, types[0]));
    const burin_type_info wanted = burin_info(m, burin_without_arrays(m, types[1]));
    return burin_op_of(m, types[0]) == burin_op_of(m, types[1]) && found.depth == wanted.depth &&
           burin_info(m, types[0]).depth == burin_info(m, types[1]).depth &&
           found.rows == wanted.rows && found.bits == wanted.bits &&
           burin_is_integer(found) == burin_is_integer(wanted);
}

static bool agree(burin_ref *agreed, burin_ref value)
{
    *agreed = *agreed ? *agreed : value;
    return *agreed == value;
}

/* A function may serve several entry points, so all that list the variable must agree. */
static bool plan_for_entry(const lowering *l, plan *p, burin_ref entry)
{
    burin_module *m = l->m;
    bool fits = true;
    for (unsigned i = 0; i < 2 && l->row->sources[i] != NO_SOURCE; i++) {
        const burin_ref listed =
            burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, l->row->sources[i]);
        fits &= !listed || (agree(&p->sources[i], listed) && has_standard_type(m, listed));
    }
    return fits;
}

static void declare_sources(lowering *l, plan *p, burin_ref entry)
{
    burin_module *m = l->m;
    for (unsigned i = 0; i < 2 && l->row->sources[i] != NO_SOURCE && !burin_failed(m); i++) {
        const uint32_t source = l->row->sources[i];
        p->sources[i] = p->sources[i] ? p->sources[i] : l->unlisted_sources[i];
        if (p->sources[i])
            burin_add_to_interface(m, entry, p->sources[i]);
        else
            p->sources[i] = l->unlisted_sources[i] =
                burin_require_built_in_input(m, entry, source, standard_type(m, source));
    }
}

static void make_plan(lowering *l, burin_ref var)
{
    burin_module *m = l->m;
    plan p = {.var = var};
    const uint32_t first = l->first_listings[var];
    bool fits = !burin_side_get(&l->has_unsized_use, var) && has_standard_type(m, var);
    for (uint32_t i = first; i; i = l->listings.items[i].next)
        fits &= plan_for_entry(l, &p, l->listings.items[i].entry);
    if (first && !fits)
        burin_pass_needs(l->c, "entry points that agree on their built-ins, and on the workgroup's "
                               "size where they share a function");
    if (!first || !fits)
        return;
    for (uint32_t i = first; i; i = l->listings.items[i].next)
        declare_sources(l, &p, l->listings.items[i].entry);
    if (burin_push(m->scratch, l->plans, p))
        burin_side_set(m, &l->plan_numbers, var, l->plans.count);
}

static const plan *plan_of(const lowering *l, burin_ref pointer)
{
    const uint32_t number = burin_side_get(&l->plan_numbers, burin_root_of(l->m, pointer));
    return number ? &l->plans.items[number - 1] : NULL;
}

static bool is_to_derive(const lowering *l, burin_ref ref)
{
    return burin_op_of(l->m, ref) == BURIN_OP_VAR &&
           burin_storage_of(l->m, ref) == BURIN_STORAGE_CLASS_INPUT &&
           burin_built_in_of(l->m, ref) == l->row->built_in;
}

static burin_ref split_copy(burin_builder *b, burin_ref copy, void *state)
{
    return plan_of(state, burin_arg(b->m, copy, 1)) && burin_split_copy(b->m, copy) ? copy : 0;
}

static void lower_load(const lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    const plan *p = burin_op_of(m, ref) == BURIN_OP_LOAD ? plan_of(l, burin_arg(m, ref, 0)) : NULL;
    if (!p)
        return;
    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    burin_path path;
    burin_find_path(m, burin_arg(m, ref, 0), &path);
    burin_ref value = l->row->derive(l, b, p);
    value = burin_cast(b, burin_pointee_of(m, p->var), value);
    uint32_t axis = 0;
    if (path.length && burin_known_index(m, path.indices[0], &axis) && axis < 3)
        value = burin_extract(b, value, axis);
    else if (path.length)
        value = burin_extract_dynamic(b, value, path.indices[0]);
    burin_replace_with_name(m, ref, value);
}

/* Finds this row's variables that are used by a function without a single workgroup size. */
static void find_unsized_uses(lowering *l)
{
    const burin_module *m = l->m;
    burin_for_items(i, l->functions)
        if (!l->functions.items[i].size[0])
            burin_for_body(ref, m, l->functions.items[i].func)
                burin_for_args(arg, m, ref)
                    if (is_to_derive(l, *arg))
                        burin_side_set(m, &l->has_unsized_use, *arg, true);
}

static void lower_loads(lowering *l)
{
    burin_for_items(i, l->functions) {
        l->size = l->functions.items[i].size;
        burin_for_body(ref, l->m, l->functions.items[i].func) {
            burin_resolve_args(l->m, ref);
            lower_load(l, ref);
        }
    }
}

static bool has_built_in_input(const burin_module *m)
{
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_INPUT &&
            burin_built_in_of(m, var) != BURIN_NO_DECORATION)
            return true;
    return false;
}

static bool has_any_to_derive(const lowering *l)
{
    burin_for_declarations(var, l->m)
        if (is_to_derive(l, var))
            return true;
    return false;
}

static bool find_listings(lowering *l)
{
    burin_module *m = l->m;
    l->first_listings = burin_arena_zeroed(m->scratch, m->count, sizeof *l->first_listings);
    l->listings.count = 0;
    if (!l->first_listings || !burin_push(m->scratch, l->listings, (listing){0}))
        return false;
    burin_for_entry_points(entry, m)
        burin_for_args(var, m, entry)
            if (is_to_derive(l, *var) &&
                burin_push(m->scratch, l->listings, (listing){entry, l->first_listings[*var]}))
                l->first_listings[*var] = l->listings.count - 1;
    return !burin_failed(m);
}

static bool derive_all(lowering *l)
{
    burin_module *m = l->m;
    if (!l->functions.count)
        l->functions = burin_workgroup_sizes_by_function(m);
    l->plans.count = l->unlisted_sources[0] = l->unlisted_sources[1] = 0;
    if (!find_listings(l))
        return false;
    l->plan_numbers.count = 0;
    if (l->row->lack & NEEDS_SIZE)
        find_unsized_uses(l);
    burin_for_declarations(var, m)
        if (is_to_derive(l, var) && !burin_failed(m))
            make_plan(l, var);
    if (!l->plans.count || burin_failed(m))
        return false;
    burin_replace_each_op(m, BURIN_OP_COPY_MEMORY, split_copy, l);
    lower_loads(l);
    if (l->row->lack & (VERTEX_INDEX | INSTANCE_INDEX)) {
        burin_require_capability(m, BURIN_CAPABILITY_DRAW_PARAMETERS);
        if (m->version < HAS_DRAW_PARAMETERS)
            burin_require_extension(m, "SPV_KHR_shader_draw_parameters");
    }
    burin_refs replaced = {0};
    for (uint32_t i = 0; !(l->row->lack & NEEDS_BASE) && i < l->plans.count; i++)
        burin_push(m->scratch, replaced, l->plans.items[i].var);
    burin_remove_unused_variables(l->c, &replaced);
    return true;
}

/* Records each demotion in a variable, and turns is_helper_invocation into a volatile load of the
 * built-in. */
static burin_ref track_demotion(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    const lowering *l = state;
    if (burin_op_of(m, ref) == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION)
        burin_store(b, l->demoted, burin_const_bool(m, true));
    const burin_ref entry = burin_op_of(m, ref) == BURIN_OP_IS_HELPER_INVOCATION_EXT
                                ? burin_single_entry_point(m, BURIN_EXECUTION_MODEL_FRAGMENT)
                                : 0;
    if (!entry)
        return 0;
    const burin_ref var = burin_require_built_in_input(m, entry, BURIN_BUILT_IN_HELPER_INVOCATION,
                                                       burin_type_of(m, ref));
    burin_morph(m, ref, BURIN_OP_LOAD);
    burin_append(m, ref, var);
    burin_append(m, ref, burin_literal(m, BURIN_MEMORY_ACCESS_VOLATILE));
    return ref;
}

static bool prepare_helper(lowering *l)
{
    burin_module *m = l->m;
    if (burin_may_contain(m, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION)) {
        const burin_ref no = burin_const_bool(m, false);
        l->demoted =
            burin_create(m, BURIN_OP_VAR,
                         burin_pointer_type(m, BURIN_STORAGE_CLASS_PRIVATE, burin_type_of(m, no)));
        burin_append(m, l->demoted, no);
        burin_declare(m, l->demoted, burin_first_function(m));
        if (m->version >= BURIN_LISTS_ALL_GLOBALS)
            burin_list_beside(m, l->demoted, 0);
    }
    return burin_replace_each(m, track_demotion, l, 0) || l->demoted;
}

/* True if it changed the module, even where the last of the three found no room. */
static bool prepare_base(lowering *l, uint32_t offset)
{
    burin_module *m = l->m;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    if (!entry)
        return burin_pass_needs(l->c, "a module with just one entry point, for dispatch-base");
    for (uint32_t axis = 0; axis < 3 && (!axis || l->base[axis - 1].source); axis++)
        l->base[axis] =
            burin_supply_push_constant(l->c, entry, burin_uint_type(m, 32, 1), offset + 4 * axis);
    return l->base[0].source;
}

bool burin_lower_system_values(burin_pass_context *c,
                               const burin_lower_system_values_options *options)
{
    burin_module *m = c->m;
    lowering l = {.c = c, .m = m};
    unsigned lacks = options->lacks;
    const uint32_t base = options->dispatch_base;
    if (lacks & LOCAL_ID && lacks & LOCAL_INDEX)
        return burin_pass_needs(c, "either local-id or local-index, to derive the other from");
    if (!lacks && base == BURIN_OMITTED)
        return false;
    bool changed = lacks & HELPER && prepare_helper(&l);
    if (base != BURIN_OMITTED && m->stages_seen &&
        burin_may_be_stage(m, BURIN_EXECUTION_MODEL_GL_COMPUTE))
        changed |= prepare_base(&l, base);
    lacks |= l.base[2].source ? WORKGROUP_ID | GLOBAL_ID : 0;
    if (!has_built_in_input(m))
        return changed;
    for (size_t i = 0; i < sizeof derivations / sizeof *derivations && !burin_failed(m); i++) {
        l.row = &derivations[i];
        changed |= lacks & l.row->lack && has_any_to_derive(&l) && derive_all(&l);
    }
    return changed;
}
