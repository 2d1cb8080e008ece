/* Zero initialization of workgroup memory. The invocations zero each array in a strided loop, and
 * invocation 0 zeroes everything else, including blocks that overlap. A barrier follows, so that
 * none continues until all have finished. */
#include "passes/lower/zero_shared.h"

#include "ir/built_ins.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"

enum { VULKAN_MODEL = 3 };

typedef struct zeroing {
    burin_builder *b; /* At the start of the entry point. */
    burin_ref index, stride;
    bool has_vulkan_model;
    burin_ref input;        /* The LocalInvocationIndex variable that the last entry point used. */
    const burin_ref *sizes; /* From burin_workgroup_size_declarations(). */
} zeroing;

static bool is_zeroed(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_arg_count(m, ref) &&
           burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_WORKGROUP;
}

/* Older modules do not say which entry point uses which memory. */
static bool uses_any(const burin_module *m, burin_ref entry)
{
    burin_for_args(var, m, entry)
        if (is_zeroed(m, *var))
            return true;
    return m->version < BURIN_LISTS_ALL_GLOBALS;
}

static bool is_null(const burin_module *m, burin_ref constant)
{
    switch (burin_op_of(m, constant)) {
    case BURIN_OP_CONST:
        return !burin_const_bits(m, constant);
    case BURIN_OP_CONST_COMPOSITE:
        /* Only vectors and matrices of zeros are spelled out. */
        burin_for_args(member, m, constant)
            if (!burin_value_info(m, constant).rows || !is_null(m, *member))
                return false;
        return true;
    default:
        return burin_op_of(m, constant) == BURIN_OP_CONST_NULL;
    }
}

static bool can_zero_in(burin_module *m, const burin_ref *sizes, burin_ref entry)
{
    burin_ref size[3];
    const burin_ref index = burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT,
                                                    BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX);
    const burin_type_info info = burin_info(m, index ? burin_pointee_of(m, index) : 0);
    return burin_workgroup_size_from(m, sizes[entry], size) &&
           (!index || (burin_is_integer(info) && burin_is_scalar(info) && info.bits == 32));
}

bool burin_can_add_prologues(const burin_module *m)
{
    const burin_ref *first_entries = burin_entry_points_by_function(m);
    burin_for_entry_points(entry, m)
        if (!first_entries || first_entries[burin_entry_function(m, entry)] != entry)
            return false;
    return !burin_may_be_decorated(m, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static bool can_zero_all(burin_module *m, const burin_ref *sizes, const burin_refs *vars)
{
    burin_for_items(i, *vars)
        if (!is_null(m, burin_arg(m, vars->items[i], 0)) ||
            !burin_is_plain_data(m, burin_pointee_of(m, vars->items[i])))
            return false;
    burin_for_entry_points(entry, m)
        if (uses_any(m, entry) && !can_zero_in(m, sizes, entry))
            return false;
    return m->stages_seen &&
           (m->version >= BURIN_LISTS_ALL_GLOBALS ||
            burin_single_entry_point(m, BURIN_ANY_MODEL)) &&
           burin_can_add_prologues(m);
}

static void store_zero(const zeroing *z, burin_ref pointer)
{
    burin_module *m = z->b->m;
    const burin_ref zero = burin_const_null(m, burin_pointee_of(m, pointer));
    if (z->has_vulkan_model)
        burin_store(z->b, pointer, zero, BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER);
    else
        burin_store(z->b, pointer, zero);
}

static void zero_array(const zeroing *z, burin_ref var)
{
    burin_builder *b = z->b;
    const burin_ref length = burin_arg(b->m, burin_pointee_of(b->m, var), 1);
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref i = burin_loop_param(b, loop, z->index);
    burin_break_if(b, loop, burin_uge(b, i, length));
    store_zero(z, burin_deref(b, var, i));
    burin_begin_continue(b);
    burin_end_loop(b, burin_iadd(b, i, z->stride));
}

static void zero_once(const zeroing *z, burin_ref var)
{
    burin_builder *b = z->b;
    burin_begin_if(b, burin_ieq(b, z->index, burin_int_like(b, z->index, 0)));
    store_zero(z, var);
    burin_end_if(b);
}

static bool has_vulkan_model(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_MEMORY_MODEL)
            return burin_literal_arg(m, ref, 1) == VULKAN_MODEL;
    return false;
}

static void build_barrier(const zeroing *z)
{
    burin_module *m = z->b->m;
    uint32_t semantics = BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_WORKGROUP;
    semantics |=
        z->has_vulkan_model ? BURIN_SEMANTICS_MAKE_AVAILABLE | BURIN_SEMANTICS_MAKE_VISIBLE : 0;
    const burin_ref scope = burin_const_u32(m, BURIN_SCOPE_WORKGROUP);
    burin_control_barrier(z->b, scope, scope, burin_u32(z->b, semantics));
}

static void zero(const zeroing *z, burin_ref var)
{
    const burin_module *m = z->b->m;
    const burin_ref type = burin_pointee_of(m, var);
    const bool is_array = burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY &&
                          burin_value_info(m, burin_arg(m, type, 1)).bits == 32;
    (is_array ? zero_array : zero_once)(z, var);
}

static void load_index(zeroing *z, burin_ref entry)
{
    burin_module *m = z->b->m;
    const uint32_t built_in = BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX;
    /* Listing the known variable spares a search of the whole module. */
    if (z->input && !burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in))
        burin_add_to_interface(m, entry, z->input);
    z->input = burin_require_built_in_input(m, entry, built_in, burin_uint_type(m, 32, 1));
    z->index = burin_load(z->b, z->input);
}

static void zero_in_entry(burin_module *m, zeroing *z, burin_ref entry, const burin_refs *vars)
{
    *z->b = burin_builder_at_start(m, burin_entry_function(m, entry));
    burin_ref size[3];
    burin_workgroup_size_from(m, z->sizes[entry], size);
    load_index(z, entry);
    z->stride = burin_imul(z->b, size[0], size[1]);
    z->stride = burin_imul(z->b, z->stride, size[2]);
    const bool is_listed = m->version >= BURIN_LISTS_ALL_GLOBALS;
    const uint32_t count = is_listed ? burin_arg_count(m, entry) : vars->count;
    for (uint32_t i = is_listed ? BURIN_ENTRY_INTERFACE : 0; i < count && !burin_failed(m); i++) {
        const burin_ref var = is_listed ? burin_arg(m, entry, i) : vars->items[i];
        if (is_zeroed(m, var))
            zero(z, var);
    }
    build_barrier(z);
}

bool burin_zero_shared_memory(burin_module *m)
{
    burin_refs vars = {0};
    burin_for_declarations(ref, m)
        if (is_zeroed(m, ref))
            burin_push(m->scratch, vars, ref);
    const burin_ref *sizes = vars.count ? burin_workgroup_size_declarations(m) : NULL;
    if (!sizes || !can_zero_all(m, sizes, &vars))
        return false;
    burin_builder builder;
    zeroing z = {.b = &builder, .has_vulkan_model = has_vulkan_model(m), .sizes = sizes};
    burin_for_entry_points(entry, m)
        if (uses_any(m, entry) && !burin_failed(m))
            zero_in_entry(m, &z, entry, &vars);
    burin_for_items(i, vars)
        burin_truncate(m, vars.items[i], 0);
    return true;
}
