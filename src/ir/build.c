/* Creating, linking and replacing single nodes. */
#include "ir/build.h"

#include <string.h>

/* Makes room in the pool for one more operand. Returns false when out of memory. */
static bool make_room(burin_module *m, burin_ref ref)
{
    burin_inst *inst = burin_at(m, ref);
    bool spilled = inst->count > BURIN_INLINE_ARGS;
    if (spilled && inst->count < inst->spilled.capacity)
        return true;

    bool at_end = spilled && inst->spilled.start + inst->spilled.capacity == m->pool_count;
    uint32_t words = at_end ? 1 : inst->count + inst->count / 2;
    if (m->pool_capacity - m->pool_count < words && !burin_grow_pool(m, words))
        return false;
    if (at_end) {
        inst->spilled.capacity++;
    } else {
        memcpy(m->pool + m->pool_count, burin_args(m, ref), inst->count * sizeof(burin_ref));
        memset(inst->spilled.zeros, 0, sizeof inst->spilled.zeros);
        inst->spilled.start = m->pool_count;
        inst->spilled.capacity = words;
    }
    m->pool_count += words;
    return true;
}

void burin_append_spilled(burin_module *m, burin_ref ref, burin_ref operand)
{
    if (ref == BURIN_POISON || !make_room(m, ref))
        return;
    burin_inst *inst = burin_at(m, ref);
    m->pool[inst->spilled.start + inst->count++] = operand;
}

bool burin_reserve_args(burin_module *m, burin_ref ref, uint32_t count)
{
    burin_inst *inst = burin_at(m, ref);
    if (count > BURIN_INLINE_ARGS) {
        if (m->pool_capacity - m->pool_count < count && !burin_grow_pool(m, count))
            return false;
        inst->spilled.start = m->pool_count;
        inst->spilled.capacity = count;
        m->pool_count += count;
    }
    inst->count = count;
    return true;
}

burin_ref burin_give_args(burin_module *m, burin_ref ref, const burin_ref *args, uint32_t count)
{
    if (!burin_reserve_args(m, ref, count))
        return BURIN_POISON;
    memcpy(burin_args(m, ref), args, count * sizeof *args);
    return ref;
}

void burin_append_from(burin_module *m, burin_ref ref, burin_ref source, uint32_t first)
{
    for (uint32_t i = first; i < burin_arg_count(m, source); i++)
        burin_append(m, ref, burin_arg(m, source, i));
}

void burin_truncate(burin_module *m, burin_ref ref, uint32_t count)
{
    burin_inst *inst = burin_at(m, ref);
    if (count >= inst->count)
        return;
    if (count <= BURIN_INLINE_ARGS) {
        const burin_ref *args = burin_args(m, ref);
        for (uint32_t i = 0; i < BURIN_INLINE_ARGS; i++)
            inst->args[i] = i < count ? args[i] : 0;
    }
    inst->count = count;
}

void burin_change_op(burin_module *m, burin_ref ref, burin_op op)
{
    if (ref != BURIN_POISON)
        burin_set_op(m, burin_at(m, ref), op);
}

void burin_morph(burin_module *m, burin_ref ref, burin_op op)
{
    burin_truncate(m, ref, 0);
    burin_change_op(m, ref, op);
}

burin_ref burin_duplicate(burin_module *m, burin_ref ref)
{
    burin_ref copy = burin_create(m, burin_op_of(m, ref), 0);
    if (copy == BURIN_POISON)
        return copy;
    burin_inst *inst = burin_at(m, copy);
    *inst = *burin_at(m, ref);
    inst->flags &= (uint16_t) ~(BURIN_INTERNED | BURIN_DECLARED);
    inst->mark = 0;
    if (inst->count > BURIN_INLINE_ARGS) {
        inst->count = 0;
        burin_append_from(m, copy, ref, 0);
    }
    return copy;
}

burin_ref burin_literal(burin_module *m, uint32_t value)
{
    if (burin_is_small_literal(value))
        return burin_small_literal(value);
    burin_ref wide = burin_create(m, BURIN_OP_WIDE_LITERAL, 0);
    if (wide != BURIN_POISON)
        burin_at(m, wide)->bits.low = value;
    return burin_intern(m, wide);
}

burin_ref burin_text(burin_module *m, const char *bytes, size_t length)
{
    size_t words = length / sizeof(uint32_t) + 1;
    if (m->pool_capacity - m->pool_count < words && !burin_grow_pool(m, words))
        return BURIN_POISON;
    burin_ref text = burin_create(m, BURIN_OP_TEXT, 0);
    if (text == BURIN_POISON)
        return text;
    burin_inst *inst = burin_at(m, text);
    inst->flags = BURIN_GLOBAL;
    inst->text.start = m->pool_count;
    inst->text.length = (uint32_t)length;
    m->pool[m->pool_count + words - 1] = 0;
    memcpy(m->pool + m->pool_count, bytes, length);
    m->pool_count += (uint32_t)words;
    return text;
}

void burin_move_range(burin_module *m, burin_ref first, burin_ref last, burin_ref before)
{
    if (burin_failed(m))
        return;
    burin_remove_range(m, first, last);
    burin_ref after = burin_prev(m, before);
    burin_at(m, after)->next = first;
    burin_at(m, first)->prev = after;
    burin_at(m, last)->next = before;
    burin_at(m, before)->prev = last;
}

void burin_replace(burin_module *m, burin_ref old, burin_ref value)
{
    if (burin_failed(m))
        return;
    /* Drivers look for NonUniform on the very operand that an access uses. */
    if (burin_has_flag(m, old, BURIN_NON_UNIFORM) && !burin_has_flag(m, value, BURIN_GLOBAL))
        burin_set_flag(m, value, BURIN_NON_UNIFORM);
    burin_remove(m, old);
    burin_make_forward(m, old, value);
    m->replaced_count++;
}

BURIN_NOINLINE void burin_resolve_each_arg(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        *arg = burin_resolve(m, *arg);
}
