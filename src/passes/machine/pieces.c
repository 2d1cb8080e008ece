/* Address arithmetic, workgroup loops and other helpers of the machine lowerings. */
#include "analysis/alias.h"
#include "analysis/type_layout.h"
#include "ir/built_ins.h"
#include "ir/scopes.h"
#include "passes/machine/machine.h"

burin_ref burin_to_word(burin_builder *b, burin_ref integer)
{
    return burin_value_info(b->m, integer).bits == 32
               ? integer
               : burin_s2s(b, burin_uint_type(b->m, 32, 1), integer);
}

burin_ref burin_add_scaled(burin_builder *b, burin_ref sum, burin_ref index, uint32_t stride)
{
    burin_module *m = b->m;
    if (!index)
        return sum;
    const burin_ref word = burin_uint_type(m, 32, 1);
    burin_ref term = burin_to_word(b, index);
    if (burin_op_of(m, term) == BURIN_OP_CONST)
        term = burin_const_u32(m, (uint32_t)burin_const_bits(m, term) * stride);
    else if (stride != 1)
        term = burin_build(b, BURIN_OP_IMUL, word, term, burin_const_u32(m, stride));
    return sum ? burin_build(b, BURIN_OP_IADD, word, sum, term) : burin_cast(b, word, term);
}

burin_ref burin_add_constant(burin_builder *b, burin_ref sum, uint32_t constant)
{
    burin_module *m = b->m;
    if (!sum || burin_op_of(m, sum) == BURIN_OP_CONST)
        return burin_const_u32(m, constant + (sum ? (uint32_t)burin_const_bits(m, sum) : 0));
    return constant ? burin_iadd(b, sum, burin_const_u32(m, constant)) : sum;
}

static burin_ref group_size(burin_builder *b, burin_ref entry)
{
    burin_module *m = b->m;
    burin_ref sides[3];
    if (!burin_workgroup_size(m, entry, sides))
        return burin_system_value(b, burin_uint_type(m, 32, 3),
                                  .built_in = BURIN_BUILT_IN_WORKGROUP_SIZE);
    for (unsigned axis = 0; axis < 3; axis++)
        sides[axis] = burin_cast(b, burin_uint_type(m, 32, 1), sides[axis]);
    return burin_construct_array(b, burin_uint_type(m, 32, 3), sides, 3);
}

/* It is too late for lower-system-values to derive what the target lacks. */
static burin_ref local_index(const burin_target *target, burin_builder *b, burin_ref size)
{
    burin_module *m = b->m;
    if (!(target->lacks_built_ins & BURIN_LACKS_LOCAL_INDEX))
        return burin_system_value(b, burin_uint_type(m, 32, 1),
                                  .built_in = BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX);
    const burin_ref id = burin_system_value(b, burin_uint_type(m, 32, 3),
                                            .built_in = BURIN_BUILT_IN_LOCAL_INVOCATION_ID);
    burin_ref index = burin_extract(b, id, 2);
    for (unsigned axis = 2; axis-- > 0;) {
        index = burin_imul(b, index, burin_extract(b, size, axis));
        index = burin_iadd(b, index, burin_extract(b, id, axis));
    }
    return index;
}

burin_ref burin_is_first_in_workgroup(burin_builder *b, const burin_target *target, burin_ref entry)
{
    const burin_ref index = local_index(target, b, group_size(b, entry));
    return burin_ieq(b, index, burin_u32(b, 0));
}

burin_workgroup_loop burin_begin_workgroup_loop(burin_builder *b, const burin_target *target,
                                                burin_ref entry, burin_ref count)
{
    const burin_ref size = group_size(b, entry);
    const burin_ref step = burin_reduce(b, BURIN_OP_IMUL, size);
    const burin_ref first = local_index(target, b, size);
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref number = burin_loop_param(b, loop, first);
    burin_break_if(b, loop, burin_uge(b, number, count));
    return (burin_workgroup_loop){number, step};
}

void burin_end_workgroup_loop(burin_builder *b, burin_workgroup_loop loop)
{
    burin_begin_continue(b);
    burin_end_loop(b, burin_iadd(b, loop.number, loop.step));
}

void burin_wait_for_workgroup(burin_builder *b)
{
    const burin_ref scope = burin_u32(b, BURIN_SCOPE_WORKGROUP);
    burin_control_barrier(
        b, scope, scope, burin_u32(b, BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_WORKGROUP));
}

burin_ref burin_place_of(const burin_module *m, burin_ref var)
{
    burin_for_decorations(decoration, m, var)
        if (burin_op_of(m, decoration) == BURIN_OP_PLACE)
            return decoration;
    return 0;
}

unsigned burin_access_of_variable(const burin_module *m, burin_ref var)
{
    unsigned access = 0;
    burin_for_decorations(decoration, m, var)
        access |= burin_access_of_decoration(burin_decoration_kind(m, decoration));
    /* What is otherwise fixed may then be written through another descriptor. */
    if (burin_is_decorated(m, var, BURIN_DECORATION_ALIASED) &&
        burin_mode_of(m, var) == BURIN_MODE_UNIFORM)
        access |= BURIN_ACCESS_NON_PRIVATE;
    /* NonWritable speaks only for this variable, and a back end would take it for the memory. */
    if (burin_is_decorated(m, var, BURIN_DECORATION_ALIASED) && !m->writes_no_buffer)
        access &= ~(unsigned)BURIN_ACCESS_NON_WRITABLE;
    return access;
}

uint32_t burin_largest_offset(const burin_target *target, unsigned mode)
{
    switch (mode) {
    case BURIN_MODE_LOCAL:
        return target->largest_scratch_offset;
    case BURIN_MODE_SHARED:
        return target->largest_shared_offset;
    case BURIN_MODE_GLOBAL:
        return target->largest_global_offset;
    default:
        return target->largest_buffer_offset;
    }
}

void burin_remove_all(burin_module *m, const burin_refs *refs)
{
    bool has_globals = false;
    for (uint32_t i = 0; i < refs->count && !burin_failed(m); i++) {
        has_globals |= burin_has_flag(m, refs->items[i], BURIN_DECLARED);
        burin_undeclare(m, refs->items[i]);
    }
    if (has_globals)
        burin_forget_undeclared(m);
}

const char *burin_name_of_variable(const burin_module *m, burin_ref var)
{
    const burin_ref name = burin_at(m, var)->name;
    return name && *burin_text_of(m, name) ? burin_text_of(m, name) : "(unnamed)";
}
