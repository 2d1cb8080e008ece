/* SPIR-V's atomics as intrinsics, which have one row for each kind of memory. */
#include "passes/machine/machine.h"

enum { SCOPE = 1, SEMANTICS = 2, VALUE = 3, SWAP_VALUE = 4, SWAP_EXPECTED = 5, MAX_SOURCES = 5 };

static const struct form {
    burin_op op;
    burin_atomic operation;
} forms[] = {
    {BURIN_OP_ATOMIC_IADD, BURIN_ATOMIC_IADD},
    {BURIN_OP_ATOMIC_ISUB, BURIN_ATOMIC_IADD},
    {BURIN_OP_ATOMIC_IINCREMENT, BURIN_ATOMIC_IADD},
    {BURIN_OP_ATOMIC_IDECREMENT, BURIN_ATOMIC_IADD},
    {BURIN_OP_ATOMIC_SMIN, BURIN_ATOMIC_SMIN},
    {BURIN_OP_ATOMIC_UMIN, BURIN_ATOMIC_UMIN},
    {BURIN_OP_ATOMIC_SMAX, BURIN_ATOMIC_SMAX},
    {BURIN_OP_ATOMIC_UMAX, BURIN_ATOMIC_UMAX},
    {BURIN_OP_ATOMIC_AND, BURIN_ATOMIC_IAND},
    {BURIN_OP_ATOMIC_OR, BURIN_ATOMIC_IOR},
    {BURIN_OP_ATOMIC_XOR, BURIN_ATOMIC_IXOR},
    {BURIN_OP_ATOMIC_FADD_EXT, BURIN_ATOMIC_FADD},
    {BURIN_OP_ATOMIC_FMIN_EXT, BURIN_ATOMIC_FMIN},
    {BURIN_OP_ATOMIC_FMAX_EXT, BURIN_ATOMIC_FMAX},
    {BURIN_OP_ATOMIC_EXCHANGE, BURIN_ATOMIC_EXCHANGE},
    {BURIN_OP_ATOMIC_COMPARE_EXCHANGE, BURIN_ATOMIC_EXCHANGE},
    {BURIN_OP_ATOMIC_LOAD, BURIN_ATOMIC_LOAD},
    {BURIN_OP_ATOMIC_STORE, BURIN_ATOMIC_STORE},
};

static const struct form *form_of(burin_op op)
{
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (forms[i].op == op)
            return &forms[i];
    return NULL;
}

bool burin_has_atomic_intrinsic(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_ATOMIC && form_of(op);
}

static burin_ref data_of(burin_builder *b, burin_ref atomic, burin_ref type)
{
    burin_module *m = b->m;
    switch (burin_op_of(m, atomic)) {
    case BURIN_OP_ATOMIC_LOAD:
        return burin_undef(m, type);
    case BURIN_OP_ATOMIC_IINCREMENT:
        return burin_const(m, type, 1);
    case BURIN_OP_ATOMIC_IDECREMENT:
        return burin_const(m, type, UINT64_MAX);
    case BURIN_OP_ATOMIC_ISUB:
        return burin_ineg(b, burin_arg(m, atomic, VALUE));
    case BURIN_OP_ATOMIC_COMPARE_EXCHANGE:
        return burin_arg(m, atomic, SWAP_VALUE);
    default:
        return burin_arg(m, atomic, VALUE);
    }
}

static uint32_t constant_operand(burin_module *m, burin_ref atomic, uint32_t index)
{
    const burin_ref operand = burin_arg(m, atomic, index);
    if (!burin_is(m, operand, BURIN_IS_CONSTANT))
        burin_fail_unsupported(m,
                               "the scope and semantics of %s must be constants; freeze the module",
                               burin_op_name(m, atomic));
    return burin_at(m, operand)->bits.low;
}

burin_ref burin_build_atomic(burin_builder *b, burin_ref atomic, burin_op op,
                             const burin_ref *place, uint32_t count)
{
    burin_module *m = b->m;
    const burin_op old = burin_op_of(m, atomic);
    const bool swaps = old == BURIN_OP_ATOMIC_COMPARE_EXCHANGE;
    const burin_ref type =
        burin_type_of(m, old == BURIN_OP_ATOMIC_STORE ? burin_arg(m, atomic, VALUE) : atomic);
    burin_ref sources[MAX_SOURCES] = {0};
    for (uint32_t i = 0; i < count; i++)
        sources[i] = place[i];
    sources[count] = data_of(b, atomic, type);
    sources[count + 1] = swaps ? burin_arg(m, atomic, SWAP_EXPECTED) : 0;
    const burin_ref ref =
        burin_intrinsic(b, swaps ? (burin_op)burin_intrinsic_row_of(op)->swap : op, type, sources);
    burin_set_index(m, ref, BURIN_KIND_SCOPE, constant_operand(m, atomic, SCOPE));
    burin_set_index(m, ref, BURIN_KIND_MEMORY_SEMANTICS, constant_operand(m, atomic, SEMANTICS));
    burin_set_index(m, ref, BURIN_INDEX_OPERATION, form_of(old)->operation);
    if (!burin_failed(m) && burin_intrinsic_fault(m, ref))
        burin_fail_invalid(m, "ill-typed %s: %s", burin_op_name(m, atomic),
                           burin_intrinsic_fault(m, ref));
    return ref;
}
