/* The invocations of a workgroup take turns at the elements of each array, and the first of them
 * zeroes all else, blocks that overlap included. None goes on until all have finished. */
#include "passes/lower/zero_shared.h"

#include "ir/scopes.h"
#include "passes/link/entry.h"
#include "passes/lower/invocation.h"
#include "passes/lower/site.h"

enum { VULKAN_MODEL = 3 };

typedef struct zeroing {
    burin_site site; /* At the start of the entry point. */
    burin_ref index, stride;
    bool is_explicit; /* The memory model is Vulkan's. */
    burin_ref input;  /* The index that the last entry point used. */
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
        /* Only vectors and matrices of zeros are spelt out. */
        burin_for_args(member, m, constant)
            if (!burin_value_info(m, constant).rows || !is_null(m, *member))
                return false;
        return true;
    default:
        return burin_op_of(m, constant) == BURIN_OP_CONST_NULL;
    }
}

static bool can_zero_in(burin_module *m, burin_ref entry)
{
    burin_ref size[3];
    const burin_ref index = burin_listed_built_in(m, entry, BURIN_STORAGE_CLASS_INPUT,
                                                  BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX);
    const burin_type_info info = burin_info(m, index ? burin_pointee_of(m, index) : 0);
    return burin_group_size_in(m, burin_at(m, entry)->mark, size) &&
           (!index || (burin_is_integer(info) && burin_is_scalar(info) && info.bits == 32));
}

/* Marks each entry point with what gives its size. False if some memory cannot be. */
static bool choose_entries(burin_module *m, const burin_refs *vars)
{
    burin_for_items(i, *vars)
        if (!is_null(m, burin_arg(m, vars->items[i], 0)) ||
            !burin_is_plain_data(m, burin_pointee_of(m, vars->items[i])))
            return false;
    burin_mark_size_declarations(m);
    burin_for_functions(func, m)
        burin_at(m, func)->mark = 0;
    burin_for_declarations(entry, m) {
        if (burin_op_of(m, entry) != BURIN_OP_ENTRY_POINT)
            continue;
        if (burin_at(m, burin_function_of(m, entry))->mark++ ||
            (uses_any(m, entry) && !can_zero_in(m, entry)))
            return false;
    }
    return m->stages_seen && (m->version >= BURIN_LISTS_ALL_GLOBALS || burin_only_entry(m)) &&
           !burin_may_be_decorated(m, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static void store_zero(const zeroing *z, burin_ref before, burin_ref pointer)
{
    burin_module *m = z->site.m;
    const burin_ref zero = burin_const_null(m, burin_pointee_of(m, pointer));
    const burin_ref store = burin_emit(m, before, BURIN_OP_STORE, 0, pointer, zero);
    if (z->is_explicit)
        burin_append(m, store, burin_literal(m, BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER));
}

static void zero_in_turns(const zeroing *z, burin_ref var)
{
    burin_module *m = z->site.m;
    const burin_ref loop = burin_emit_construct(m, z->site.before, BURIN_OP_LOOP, z->index);
    if (burin_failed(m))
        return;
    const burin_site body = burin_site_before(m, burin_peer(m, loop));
    const burin_site step = burin_site_before(m, burin_end_of(m, loop));
    const burin_ref at = burin_add_param(m, loop, burin_type_of(m, z->index));
    const burin_ref length = burin_arg(m, burin_pointee_of(m, var), 1);
    const burin_ref is_done = burin_site_test(&body, BURIN_OP_UGE, at, length);
    burin_site_op(&body, BURIN_OP_JUMP_IF, 0, step.before, is_done);
    const burin_ref element = burin_emit_member_pointer(m, body.before, var, 0);
    if (burin_failed(m))
        return;
    burin_set_arg(m, element, 1, at);
    store_zero(z, body.before, element);
    burin_site_op(&body, BURIN_OP_JUMP, 0, body.before, 0);
    burin_site_op(&step, BURIN_OP_JUMP, 0, loop,
                  burin_site_math(&step, BURIN_OP_IADD, at, z->stride));
}

static void zero_once(const zeroing *z, burin_ref var)
{
    burin_module *m = z->site.m;
    const burin_ref is_first = burin_site_test(&z->site, BURIN_OP_IEQ, z->index,
                                               burin_const(m, burin_type_of(m, z->index), 0));
    const burin_ref branch = burin_emit_construct(m, z->site.before, BURIN_OP_IF, is_first);
    if (burin_failed(m))
        return;
    store_zero(z, burin_peer(m, branch), var);
    burin_for_parts(part, m, branch)
        burin_emit(m, part, BURIN_OP_JUMP, 0, burin_end_of(m, branch), 0);
}

static bool has_vulkan_model(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_MEMORY_MODEL)
            return burin_literal_arg(m, ref, 1) == VULKAN_MODEL;
    return false;
}

static void meet(const zeroing *z)
{
    burin_module *m = z->site.m;
    uint32_t semantics = BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_WORKGROUP;
    semantics |= z->is_explicit ? BURIN_SEMANTICS_MAKE_AVAILABLE | BURIN_SEMANTICS_MAKE_VISIBLE : 0;
    const burin_ref scope = burin_const_u32(m, BURIN_SCOPE_WORKGROUP);
    const burin_ref barrier = burin_site_op(&z->site, BURIN_OP_CONTROL_BARRIER, 0, scope, scope);
    burin_append(m, barrier, burin_const_u32(m, semantics));
}

static void zero(const zeroing *z, burin_ref var)
{
    const burin_module *m = z->site.m;
    const burin_ref type = burin_pointee_of(m, var);
    const bool is_array = burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY &&
                          burin_value_info(m, burin_arg(m, type, 1)).bits == 32;
    (is_array ? zero_in_turns : zero_once)(z, var);
}

static void load_index(zeroing *z, burin_ref entry)
{
    burin_module *m = z->site.m;
    const uint32_t built_in = BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX;
    /* That spares a search of the whole module. */
    if (z->input && !burin_listed_built_in(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in))
        burin_list_global(m, entry, z->input);
    z->input = burin_require_input(m, entry, built_in, burin_scalar_type(m, BURIN_CLASS_UINT, 32));
    z->index = burin_site_load(&z->site, z->input);
}

static void zero_in_entry(burin_module *m, zeroing *z, burin_ref entry, const burin_refs *vars)
{
    z->site =
        burin_site_before(m, burin_after_params(m, burin_body(m, burin_function_of(m, entry))));
    burin_ref size[3];
    burin_group_size_in(m, burin_at(m, entry)->mark, size);
    load_index(z, entry);
    z->stride = burin_site_math(&z->site, BURIN_OP_IMUL, size[0], size[1]);
    z->stride = burin_site_math(&z->site, BURIN_OP_IMUL, z->stride, size[2]);
    const bool is_listed = m->version >= BURIN_LISTS_ALL_GLOBALS;
    const uint32_t count = is_listed ? burin_arg_count(m, entry) : vars->count;
    for (uint32_t i = is_listed ? BURIN_ENTRY_INTERFACE : 0; i < count && !burin_failed(m); i++) {
        const burin_ref var = is_listed ? burin_arg(m, entry, i) : vars->items[i];
        if (is_zeroed(m, var))
            zero(z, var);
    }
    meet(z);
}

bool burin_zero_shared_memory(burin_module *m)
{
    burin_refs vars = {0};
    burin_for_declarations(ref, m)
        if (is_zeroed(m, ref))
            burin_push(m->scratch, vars, ref);
    if (!vars.count || !choose_entries(m, &vars))
        return false;
    zeroing z = {.is_explicit = has_vulkan_model(m)};
    burin_for_declarations(entry, m)
        if (burin_op_of(m, entry) == BURIN_OP_ENTRY_POINT && uses_any(m, entry) && !burin_failed(m))
            zero_in_entry(m, &z, entry, &vars);
    burin_for_items(i, vars)
        burin_truncate(m, vars.items[i], 0);
    return true;
}
