/* Making, placing and replacing records. Nothing here can fail but by returning BURIN_POISON. */
#ifndef BURIN_IR_BUILD_H
#define BURIN_IR_BUILD_H

#include "ir/module.h"

static inline void burin_note_op(burin_module *m, burin_op op)
{
    m->ops_seen[op / 32] |= UINT32_C(1) << (op % 32);
    m->may_have_locals |= op == BURIN_OP_VAR;
}

/* A record with no operands, in no list. */
static inline burin_ref burin_create(burin_module *m, burin_op op, burin_ref type)
{
    if (m->count == m->capacity && !burin_grow_insts(m))
        return BURIN_POISON;
    m->insts[m->count] = (burin_inst){.op = (uint16_t)op, .type = type};
    burin_note_op(m, op);
    return m->count++;
}

void burin_append_spilled(burin_module *m, burin_ref ref, burin_ref operand);

static inline void burin_append(burin_module *m, burin_ref ref, burin_ref operand)
{
    burin_inst *inst = burin_at(m, ref);
    if (inst->count < BURIN_INLINE_ARGS && ref != BURIN_POISON)
        inst->args[inst->count++] = operand;
    else
        burin_append_spilled(m, ref, operand);
}

/* Appends the operands of `source` from `first` on. */
void burin_append_from(burin_module *m, burin_ref ref, burin_ref source, uint32_t first);

/* Keeps the first `count` operands. */
void burin_truncate(burin_module *m, burin_ref ref, uint32_t count);

/* `operand` may be a fresh call: the module is looked at only after it is made. */
static inline void burin_set_arg(burin_module *m, burin_ref ref, uint32_t index, burin_ref operand)
{
    if (index < burin_arg_count(m, ref))
        burin_args(m, ref)[index] = operand;
}

static inline void burin_set_flag(burin_module *m, burin_ref ref, unsigned flags)
{
    burin_at(m, ref)->flags |= (uint16_t)flags;
}

/* Its operands and uses stay. */
void burin_change_op(burin_module *m, burin_ref ref, burin_op op);

/* Turns it into another operation with no operands yet. Its uses stay. */
void burin_morph(burin_module *m, burin_ref ref, burin_op op);

/* The same record again, in no list. */
burin_ref burin_duplicate(burin_module *m, burin_ref ref);

burin_ref burin_literal(burin_module *m, uint32_t value);
burin_ref burin_text(burin_module *m, const char *bytes, size_t length);

static inline void burin_insert_before(burin_module *m, burin_ref ref, burin_ref before)
{
    if (ref == BURIN_POISON || before <= BURIN_POISON)
        return;
    burin_ref after = burin_prev(m, before);
    burin_at(m, ref)->prev = after;
    burin_at(m, ref)->next = before;
    burin_at(m, after)->next = ref;
    burin_at(m, before)->prev = ref;
}

/* Takes `first` to `last` out of their list. They still lead on to what followed. */
static inline void burin_remove_range(burin_module *m, burin_ref first, burin_ref last)
{
    burin_ref before = burin_prev(m, first);
    burin_ref after = burin_next(m, last);
    burin_at(m, before)->next = after;
    burin_at(m, after)->prev = before;
}

static inline void burin_remove(burin_module *m, burin_ref ref)
{
    burin_remove_range(m, ref, ref);
}

/* Removes all that lies strictly between the two. */
static inline void burin_remove_between(burin_module *m, burin_ref after, burin_ref before)
{
    burin_at(m, after)->next = before;
    burin_at(m, before)->prev = after;
}

void burin_move_range(burin_module *m, burin_ref first, burin_ref last, burin_ref before);

/* A new instruction just ahead of `before`, with its source location. Operands that are 0 are left
 * out; burin_append() adds more. */
burin_ref burin_emit(burin_module *m, burin_ref before, burin_op op, burin_ref type,
                     burin_ref first, burin_ref second);

/* Removes `old`, and leaves it forwarding to `value`. Every use comes later in the body, and the
 * pass must resolve them all before it ends. */
void burin_replace(burin_module *m, burin_ref old, burin_ref value);

static inline burin_ref burin_resolve(const burin_module *m, burin_ref ref)
{
    if (!BURIN_RARELY(burin_op_of(m, ref) == BURIN_OP_FORWARD))
        return ref;
    burin_ref value = ref;
    while (burin_op_of(m, value) == BURIN_OP_FORWARD)
        value = burin_at(m, value)->target;
    burin_at(m, ref)->target = value;
    return value;
}

static inline void burin_resolve_args(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (burin_op_of(m, *arg) == BURIN_OP_FORWARD)
            *arg = burin_resolve(m, *arg);
}

#endif
