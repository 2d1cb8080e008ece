/* The built-in inputs of subgroups: reads those that a target has, and derives the others. */
#include "ir/built_ins.h"
#include "analysis/alias.h"
#include "analysis/refusal.h"
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/lower/subgroups/subgroups.h"
#include "passes/lower/variables.h"

/* `var` remembers the variable, whose search walks the declarations. */
static burin_ref read_word(burin_builder *b, uint32_t built_in, burin_ref *var)
{
    burin_module *m = b->m;
    const burin_ref word = burin_uint_type(m, 32, 1);
    if (burin_steps_done(m) & BURIN_DID_IO)
        return burin_system_value(b, word, .built_in = built_in);
    if (!*var) {
        *var = burin_require_stage_input(m, BURIN_ANY_MODEL, built_in, word);
        burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP);
    }
    return *var ? burin_cast(b, word, burin_load(b, *var)) : burin_undef(m, word);
}

burin_ref burin_own_lane(burin_subgroup_lowering *l)
{
    return read_word(l->b, BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID, &l->own_variable);
}

burin_ref burin_lane_count(burin_subgroup_lowering *l)
{
    return l->size ? burin_u32(l->b, l->size)
                   : read_word(l->b, BURIN_BUILT_IN_SUBGROUP_SIZE, &l->size_variable);
}

static burin_ref local_index(burin_builder *b)
{
    burin_ref var = 0;
    return read_word(b, BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX, &var);
}

static bool is_component(const burin_module *m, burin_ref pointer)
{
    return burin_op_of(m, pointer) == BURIN_OP_DEREF && burin_arg_count(m, pointer) == 2;
}

uint32_t burin_built_in_read_by(const burin_module *m, burin_ref inst)
{
    if (burin_op_of(m, inst) == BURIN_OP_SYSTEM_VALUE)
        return burin_literal_arg(m, inst, 0);
    if (burin_op_of(m, inst) != BURIN_OP_LOAD)
        return BURIN_NO_DECORATION;
    const burin_ref pointer = burin_arg(m, inst, 0);
    return burin_built_in_of(m, is_component(m, pointer) ? burin_arg(m, pointer, 0) : pointer);
}

static burin_ref compute_mask(burin_subgroup_lowering *l, uint32_t built_in)
{
    burin_builder *b = l->b;
    const bool is_above =
        built_in == BURIN_BUILT_IN_SUBGROUP_GE_MASK || built_in == BURIN_BUILT_IN_SUBGROUP_GT_MASK;
    const bool is_through =
        built_in == BURIN_BUILT_IN_SUBGROUP_LE_MASK || built_in == BURIN_BUILT_IN_SUBGROUP_GT_MASK;
    burin_ref outer = 0;
    if (is_above || built_in == BURIN_BUILT_IN_SUBGROUP_EQ_MASK)
        outer = burin_mask_of_operation(
            l, is_above ? BURIN_GROUP_REDUCE : BURIN_GROUP_INCLUSIVE_SCAN, 0);
    const burin_ref inner = burin_mask_of_operation(
        l, is_through ? BURIN_GROUP_INCLUSIVE_SCAN : BURIN_GROUP_EXCLUSIVE_SCAN, 0);
    return burin_ballot_of_mask(l, outer ? burin_ixor(b, outer, inner) : inner);
}

/* The size is a power of two. */
static burin_ref in_subgroups(burin_subgroup_lowering *l, burin_ref invocations)
{
    return burin_ushr(l->b, invocations, burin_find_umsb(l->b, burin_lane_count(l)));
}

static burin_ref count_subgroups(burin_subgroup_lowering *l)
{
    burin_builder *b = l->b;
    const burin_ref entry = burin_single_entry_point(b->m, BURIN_ANY_MODEL);
    burin_ref sides[3];
    if (!entry || !burin_workgroup_size(b->m, entry, sides))
        return 0;
    const burin_ref one = burin_u32(b, 1);
    burin_ref invocations = one;
    for (unsigned i = 0; i < 3; i++)
        invocations = burin_imul(b, invocations, sides[i]);
    return burin_iadd(b, in_subgroups(l, burin_isub(b, invocations, one)), one);
}

burin_ref burin_lower_subgroup_built_in(burin_subgroup_lowering *l, burin_ref read)
{
    burin_builder *b = l->b;
    burin_module *m = b->m;
    const uint32_t built_in = burin_built_in_read_by(m, read);
    const burin_type_info info = burin_value_info(m, read);
    const burin_ref pointer = burin_op_of(m, read) == BURIN_OP_LOAD ? burin_arg(m, read, 0) : 0;
    const bool is_part = pointer && is_component(m, pointer);
    const bool is_mask = burin_subgroup_classes_of(m, read) & BURIN_SUBGROUP_MASKS;
    if (!burin_is_integer(info) || info.bits != 32 || info.rows != (is_mask && !is_part ? 4 : 1))
        return 0;
    if (built_in == BURIN_BUILT_IN_NUM_SUBGROUPS)
        return count_subgroups(l);
    if (!is_mask)
        return l->id_variable ? burin_load(b, l->id_variable) : in_subgroups(l, local_index(b));
    const burin_ref mask = compute_mask(l, built_in);
    return is_part ? burin_extract_dynamic(b, mask, burin_arg(m, pointer, 1)) : mask;
}

static burin_ref first_read_of_id(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_built_in_read_by(m, ref) == BURIN_BUILT_IN_SUBGROUP_ID)
                return ref;
    return 0;
}

static bool is_one_row(const burin_module *m, const burin_ref sides[3])
{
    uint32_t height = 0;
    uint32_t depth = 0;
    return burin_known_index(m, sides[1], &height) && burin_known_index(m, sides[2], &depth) &&
           height == 1 && depth == 1;
}

burin_ref burin_read_of_tiled_id(burin_module *m)
{
    if (!burin_may_use_subgroups(m))
        return 0;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    burin_ref sides[3];
    if (entry && burin_workgroup_size(m, entry, sides) && is_one_row(m, sides))
        return 0;
    return first_read_of_id(m);
}

/* Hardware may fill a subgroup with a tile of the workgroup, so that no formula gives its id. One
 * invocation of each subgroup then draws a number, at the start, where all of them are active. */
bool burin_number_subgroups(burin_subgroup_lowering *l)
{
    burin_module *m = l->c->m;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    const burin_ref read = burin_read_of_tiled_id(m);
    if (!read)
        return false;
    if (!entry || burin_steps_done(m) & (BURIN_DID_IO | BURIN_DID_EXPLICIT_IO) ||
        burin_find_capability(m, BURIN_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR))
        return burin_refuse_to(m, "lower", read,
                               "there is no room for a counter of subgroups; use one entry point, "
                               "and shared memory without an explicit layout");
    const burin_ref word = burin_uint_type(m, 32, 1);
    const burin_ref counter =
        burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_WORKGROUP, word);
    l->id_variable = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_PRIVATE, word);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    burin_builder builder = burin_builder_at_start(m, burin_entry_function(m, entry)),
                  *b = &builder;
    const burin_ref zero = burin_u32(b, 0);
    const burin_ref workgroup = burin_u32(b, BURIN_SCOPE_WORKGROUP);
    const burin_ref subgroup = burin_u32(b, BURIN_SCOPE_SUBGROUP);
    burin_begin_if(b, burin_ieq(b, local_index(b), zero));
    burin_atomic_store(b, counter, workgroup, zero, zero);
    burin_end_if(b);
    burin_control_barrier(
        b, workgroup, workgroup,
        burin_u32(b, BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_WORKGROUP));
    burin_begin_if(b, burin_subgroup_elect(b, burin_bool_type(m, 1), subgroup));
    burin_yield(
        b, burin_build(b, BURIN_OP_ATOMIC_IADD, word, counter, workgroup, zero, burin_u32(b, 1)));
    burin_else(b);
    burin_yield(b, zero);
    const burin_ref drawn = burin_end_if(b);
    burin_store(b, l->id_variable, burin_subgroup_broadcast_first(b, subgroup, drawn));
    return true;
}
