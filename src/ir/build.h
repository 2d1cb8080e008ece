/* Creating, linking and replacing single nodes. Passes build code with ir/builder.h, which rests on
 * this. On failure these functions return BURIN_POISON, and edits to that have no effect. */
#ifndef BURIN_IR_BUILD_H
#define BURIN_IR_BUILD_H

#include "ir/module.h"

/* Adds `op` to the module's summary of the operations that it may contain. */
static inline void burin_track_op(burin_module *m, burin_op op)
{
    m->ops_seen[op / 32] |= UINT32_C(1) << (op % 32);
    m->categories_seen |= UINT64_C(1) << burin_category_of(op);
    m->properties_seen |= burin_op_table[op].properties;
    m->may_have_locals |= op == BURIN_OP_VAR;
}

/* Gives a node its operation. `op` and `properties` must change together. */
static inline void burin_set_op(burin_module *m, burin_inst *inst, burin_op op)
{
    inst->op = (uint16_t)op;
    inst->properties = burin_op_table[op].properties;
    burin_track_op(m, op);
}

/* Returns a new node that has no operands and is in no list. */
static inline burin_ref burin_create(burin_module *m, burin_op op, burin_ref type)
{
    if (m->count == m->capacity && !burin_grow_insts(m))
        return BURIN_POISON;
    m->insts[m->count] = (burin_inst){.type = type};
    burin_set_op(m, &m->insts[m->count], op);
    return m->count++;
}

/* Gives a node without operands `count` of them, which the caller must set. Returns false when out
 * of memory. */
bool burin_reserve_args(burin_module *m, burin_ref ref, uint32_t count);

/* The slow path of burin_create_with(), which gives a new node more than the usual operands. */
burin_ref burin_give_args(burin_module *m, burin_ref ref, const burin_ref *args, uint32_t count);

/* As burin_create(), with operands. `args` is outside the module, and is padded with zeros to at
 * least BURIN_USUAL_ARGS. */
static inline burin_ref burin_create_with(burin_module *m, burin_op op, burin_ref type,
                                          const burin_ref *args, uint32_t count)
{
    const burin_ref ref = burin_create(m, op, type);
    if (BURIN_RARELY(ref == BURIN_POISON))
        return ref;
    if (count > BURIN_USUAL_ARGS)
        return burin_give_args(m, ref, args, count);
    burin_inst *inst = burin_at(m, ref);
    inst->count = count;
    inst->args[0] = args[0];
    inst->args[1] = args[1];
    inst->args[2] = args[2];
    return ref;
}

/* The slow path of burin_append(), for operands that go in the pool. */
void burin_append_spilled(burin_module *m, burin_ref ref, burin_ref operand);

/* Adds `operand` to the end of the operands of `ref`. */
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

/* Sets operand `index`, if it exists. `operand` may come from a call that creates nodes. */
static inline void burin_set_arg(burin_module *m, burin_ref ref, uint32_t index, burin_ref operand)
{
    if (index < burin_arg_count(m, ref))
        burin_args(m, ref)[index] = operand;
}

/* Adds these burin_flag bits to a node. */
static inline void burin_set_flag(burin_module *m, burin_ref ref, unsigned flags)
{
    burin_at(m, ref)->flags |= (uint16_t)flags;
}

/* Changes a node's operation, and keeps its operands and its uses. */
void burin_change_op(burin_module *m, burin_ref ref, burin_op op);

/* Changes a node's operation and removes its operands. Its uses stay. */
void burin_morph(burin_module *m, burin_ref ref, burin_op op);

/* Returns a copy of a node, which is in no list. */
burin_ref burin_duplicate(burin_module *m, burin_ref ref);

/* Returns the operand that encodes a literal number. */
burin_ref burin_literal(burin_module *m, uint32_t value);

/* Returns a new text node that holds a copy of these bytes. */
burin_ref burin_text(burin_module *m, const char *bytes, size_t length);

/* Links `ref`, which is in no list, just before `before`. */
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

/* Unlinks the nodes from `first` to `last`. They still lead to the node that followed them, so a
 * walk can continue. */
static inline void burin_remove_range(burin_module *m, burin_ref first, burin_ref last)
{
    burin_ref before = burin_prev(m, first);
    burin_ref after = burin_next(m, last);
    burin_at(m, before)->next = after;
    burin_at(m, after)->prev = before;
}

/* Unlinks one node. */
static inline void burin_remove(burin_module *m, burin_ref ref)
{
    burin_remove_range(m, ref, ref);
}

/* Unlinks all nodes strictly between `after` and `before`. */
static inline void burin_remove_between(burin_module *m, burin_ref after, burin_ref before)
{
    burin_at(m, after)->next = before;
    burin_at(m, before)->prev = after;
}

/* Moves the nodes from `first` to `last` to just before `before`. */
void burin_move_range(burin_module *m, burin_ref first, burin_ref last, burin_ref before);

/* Makes a node that is in no list forward to `value`. Every forward must be made here, or
 * burin_resolve_args() would not look for it. */
static inline void burin_make_forward(burin_module *m, burin_ref old, burin_ref value)
{
    burin_inst *inst = burin_at(m, old);
    inst->op = BURIN_OP_FORWARD;
    inst->properties = burin_op_table[BURIN_OP_FORWARD].properties;
    inst->count = 0;
    inst->target = value;
    m->may_have_forwards = true;
}

/* Replaces all uses of `old` by `value`, lazily: `old` is unlinked and forwards to `value`. Every
 * use comes later in the body, and the pass must resolve them all before it ends. */
void burin_replace(burin_module *m, burin_ref old, burin_ref value);

/* Returns the value that has replaced `ref`, or `ref` itself. */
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

/* The slow path of burin_resolve_args(). */
void burin_resolve_each_arg(const burin_module *m, burin_ref ref);

/* Updates the operands of `ref` that have been replaced. */
static inline void burin_resolve_args(const burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    if (BURIN_HAS_ALL_FAST_PATHS && !m->may_have_forwards)
        return;
    if (!BURIN_HAS_ALL_FAST_PATHS || inst->count > BURIN_USUAL_ARGS ||
        (burin_peek_arg(m, inst, 0)->op == BURIN_OP_FORWARD) +
            (burin_peek_arg(m, inst, 1)->op == BURIN_OP_FORWARD) +
            (burin_peek_arg(m, inst, 2)->op == BURIN_OP_FORWARD))
        burin_resolve_each_arg(m, ref);
}

#endif
