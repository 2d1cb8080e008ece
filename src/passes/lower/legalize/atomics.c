/* Atomics on memory whose type fixes what they mean: it is an integer, and its signedness is that
 * of the minimum and the maximum. Any other operation is a loop around a compare-exchange. */
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/legalize/memory.h"

enum { SCOPE = 1, SEMANTICS = 2, VALUE = 3 };

/* Vulkan's memory model needs a capability for the scope of the device. */
static burin_ref scope_for(burin_builder *b, burin_ref pointer)
{
    if (burin_storage_of(b->m, pointer) == BURIN_STORAGE_CLASS_WORKGROUP)
        return burin_u32(b, BURIN_SCOPE_WORKGROUP);
    const bool has_model = burin_find_capability(b->m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL);
    return burin_u32(b, has_model ? BURIN_SCOPE_QUEUE_FAMILY : BURIN_SCOPE_DEVICE);
}

burin_ref burin_load_atomically(burin_builder *b, burin_ref pointer)
{
    return burin_build(b, BURIN_OP_ATOMIC_LOAD, burin_pointee_of(b->m, pointer), pointer,
                       scope_for(b, pointer), burin_u32(b, 0));
}

void burin_write_atomically(burin_builder *b, burin_op op, burin_ref pointer, burin_ref value)
{
    const burin_ref type = burin_pointee_of(b->m, pointer);
    burin_build(b, op, op == BURIN_OP_ATOMIC_STORE ? 0 : type, pointer, scope_for(b, pointer),
                burin_u32(b, 0), burin_cast(b, type, value));
}

/* What the loop must compute, or BURIN_OP_NONE if the memory can do it. */
static burin_op arithmetic_of(burin_op op, bool is_signed)
{
    switch (op) {
    case BURIN_OP_ATOMIC_SMIN:
        return is_signed ? BURIN_OP_NONE : BURIN_OP_SMIN;
    case BURIN_OP_ATOMIC_SMAX:
        return is_signed ? BURIN_OP_NONE : BURIN_OP_SMAX;
    case BURIN_OP_ATOMIC_UMIN:
        return is_signed ? BURIN_OP_UMIN : BURIN_OP_NONE;
    case BURIN_OP_ATOMIC_UMAX:
        return is_signed ? BURIN_OP_UMAX : BURIN_OP_NONE;
    case BURIN_OP_ATOMIC_FADD_EXT:
        return BURIN_OP_FADD;
    case BURIN_OP_ATOMIC_FMIN_EXT:
        return BURIN_OP_NMIN;
    case BURIN_OP_ATOMIC_FMAX_EXT:
        return BURIN_OP_NMAX;
    default:
        return BURIN_OP_NONE;
    }
}

static burin_ref exchange_until_stored(burin_builder *b, burin_ref inst, burin_ref pointer,
                                       burin_op op)
{
    burin_module *m = b->m;
    const burin_ref held = burin_pointee_of(m, pointer);
    const burin_ref first = burin_load_atomically(b, pointer);
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref expected = burin_loop_param(b, loop, first);
    const burin_ref wanted = burin_alu(b, op, burin_cast(b, burin_type_of(m, inst), expected),
                                       burin_arg(m, inst, VALUE));
    const burin_ref found = burin_build(b, BURIN_OP_ATOMIC_COMPARE_EXCHANGE, held, pointer,
                                        burin_arg(m, inst, SCOPE), burin_arg(m, inst, SEMANTICS),
                                        burin_u32(b, 0), burin_cast(b, held, wanted), expected);
    burin_break_if(b, loop, burin_ieq(b, found, expected), expected);
    burin_continue(b, loop, found);
    return burin_end_loop(b, burin_begin_continue(b));
}

burin_ref burin_repeat_atomic(burin_builder *b, burin_ref inst, burin_ref pointer)
{
    burin_module *m = b->m;
    const burin_ref held = burin_pointee_of(m, pointer);
    burin_op op = burin_op_of(m, inst);
    op = op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE_WEAK ? BURIN_OP_ATOMIC_COMPARE_EXCHANGE : op;
    const burin_op arithmetic = arithmetic_of(op, burin_info(m, held).kind == BURIN_CLASS_SINT);
    if (arithmetic != BURIN_OP_NONE)
        return burin_cast(b, burin_type_of(m, inst),
                          exchange_until_stored(b, inst, pointer, arithmetic));

    burin_ref operands[6] = {pointer};
    const uint32_t count = burin_arg_count(m, inst);
    const uint32_t first_value = VALUE + (op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE);
    for (uint32_t i = 1; i < count && i < sizeof operands / sizeof *operands; i++)
        operands[i] =
            i < first_value ? burin_arg(m, inst, i) : burin_cast(b, held, burin_arg(m, inst, i));
    const bool has_value = burin_is(m, inst, BURIN_HAS_TYPE);
    const burin_ref result = burin_build_array(b, op, has_value ? held : 0, operands, count);
    return has_value ? burin_cast(b, burin_type_of(m, inst), result) : 0;
}
