/* Executes the atomic operations that read, change and write through a pointer. */
#include "interp/memory.h"

enum { ATOMIC_VALUE = 3, SWAP_VALUE = 4, SWAP_COMPARAND = 5 };

static const struct {
    burin_op atomic, combines;
} atomics[] = {
    {BURIN_OP_ATOMIC_IADD, BURIN_OP_IADD},
    {BURIN_OP_ATOMIC_ISUB, BURIN_OP_ISUB},
    {BURIN_OP_ATOMIC_IINCREMENT, BURIN_OP_IADD},
    {BURIN_OP_ATOMIC_IDECREMENT, BURIN_OP_ISUB},
    {BURIN_OP_ATOMIC_SMIN, BURIN_OP_SMIN},
    {BURIN_OP_ATOMIC_UMIN, BURIN_OP_UMIN},
    {BURIN_OP_ATOMIC_SMAX, BURIN_OP_SMAX},
    {BURIN_OP_ATOMIC_UMAX, BURIN_OP_UMAX},
    {BURIN_OP_ATOMIC_AND, BURIN_OP_IAND},
    {BURIN_OP_ATOMIC_OR, BURIN_OP_IOR},
    {BURIN_OP_ATOMIC_XOR, BURIN_OP_IXOR},
    {BURIN_OP_ATOMIC_FADD_EXT, BURIN_OP_FADD},
    {BURIN_OP_ATOMIC_FMIN_EXT, BURIN_OP_NMIN},
    {BURIN_OP_ATOMIC_FMAX_EXT, BURIN_OP_NMAX},
    {BURIN_OP_ATOMIC_EXCHANGE, BURIN_OP_COPY},
    {BURIN_OP_ATOMIC_COMPARE_EXCHANGE, BURIN_OP_SELECT},
};

static burin_op combination_of(burin_op atomic)
{
    for (size_t i = 0; i < sizeof atomics / sizeof *atomics; i++)
        if (atomics[i].atomic == atomic)
            return atomics[i].combines;
    return BURIN_OP_NONE;
}

static burin_cell updated(burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t cell)
{
    burin_op op = combination_of(f->op);
    burin_cell old = burin_get(x, f, lane, cell);
    if (op == BURIN_OP_SELECT) {
        burin_cell expected = burin_get(x, burin_operand(x, f, SWAP_COMPARAND), lane, cell);
        if (old.unknown || expected.unknown)
            return BURIN_UNDEFINED;
        return old.bits == expected.bits ? burin_get(x, burin_operand(x, f, SWAP_VALUE), lane, cell)
                                         : old;
    }
    burin_cell value = f->count > ATOMIC_VALUE
                           ? burin_get(x, burin_operand(x, f, ATOMIC_VALUE), lane, cell)
                           : burin_known(1);
    return op == BURIN_OP_COPY ? value : burin_combine(x, f, op, f->repr, old, value);
}

static void atomic(burin_machine *x, const burin_fact *f)
{
    const burin_fact *pointer = burin_operand(x, f, 0);
    burin_for_writers(lane, x) {
        burin_cell fresh[BURIN_MAX_COMPONENTS] = {0};
        burin_read_through(x, f, pointer, lane, burin_cells(x, f, lane));
        for (uint32_t k = 0; k < f->size; k++)
            fresh[k] = updated(x, f, lane, k);
        burin_write_through(x, f, pointer, lane, fresh);
        if (x->subgroup->helpers >> lane & 1)
            burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
    }
}

burin_handler *burin_atomic_handler(burin_machine *x, const burin_fact *f)
{
    const bool is_atomic = f->repr && f->size <= BURIN_MAX_COMPONENTS &&
                           !burin_op_table[f->op].signature && combination_of(f->op);
    return is_atomic ? burin_access_handler(x, f, f, atomic) : NULL;
}
