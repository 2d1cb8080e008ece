/* The IR builder: structured control flow. Inside a construct the insertion point is the marker
 * that closes the current region, so the builder needs no stack of open constructs. */
#include "ir/builder.h"

static burin_ref add_marker(burin_builder *b, burin_op op)
{
    return burin_build_array(b, op, 0, NULL, 0);
}

burin_ref burin_empty_construct(burin_builder *b, burin_op op, burin_ref operand)
{
    burin_module *m = b->m;
    const burin_ref opener = burin_build_array(b, op, 0, &operand, 1);
    burin_ref last = opener;
    if (op == BURIN_OP_IF || op == BURIN_OP_LOOP)
        last = add_marker(b, op == BURIN_OP_IF ? BURIN_OP_ELSE : BURIN_OP_CONTINUE);
    const burin_ref end = add_marker(b, BURIN_OP_END);
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, opener)->peer = last;
    burin_at(m, last)->peer = end;
    burin_at(m, end)->peer = opener;
    return opener;
}

static burin_ref begin(burin_builder *b, burin_op op, burin_ref operand)
{
    const burin_ref opener = burin_empty_construct(b, op, operand);
    if (!burin_failed(b->m))
        b->before = burin_peer(b->m, opener);
    return opener;
}

static burin_ref first_param(const burin_module *m, burin_ref label)
{
    const burin_ref next = burin_next(m, label);
    return burin_op_of(m, next) == BURIN_OP_PARAM ? next : 0;
}

/* `condition` is 0 for an unconditional jump. Nothing here pushes, so `values` may lie on the
 * operand stack. */
static burin_ref jump(burin_builder *b, burin_ref label, burin_ref condition,
                      const burin_ref *values, uint32_t count)
{
    burin_module *m = b->m;
    const burin_ref inst = burin_build_array(b, condition ? BURIN_OP_JUMP_IF : BURIN_OP_JUMP, 0,
                                             (const burin_ref[]){label, condition}, 2);
    const bool adds_params = !first_param(m, label);
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        if (!values[i])
            continue;
        burin_append(m, inst, values[i]);
        if (adds_params)
            burin_add_param(m, label, burin_type_of(m, values[i]));
    }
    return inst;
}

/* Ends the current region with a jump to `label`, unless it has a terminator. */
static void close_region(burin_builder *b, burin_ref label, const burin_ref *values, uint32_t count)
{
    if (!burin_is(b->m, burin_prev(b->m, b->before), BURIN_IS_TERMINATOR))
        jump(b, label, 0, values, count);
}

/* Moves the insertion point past the `end` marker that it is at. Returns the first result. */
static burin_ref step_out(burin_builder *b)
{
    if (burin_failed(b->m))
        return BURIN_POISON;
    const burin_ref end = b->before;
    b->before = burin_after_params(b->m, end);
    return first_param(b->m, end);
}

burin_ref burin_begin_if(burin_builder *b, burin_ref condition)
{
    return begin(b, BURIN_OP_IF, condition);
}

void burin_else(burin_builder *b)
{
    if (burin_failed(b->m))
        return;
    const burin_ref end = burin_peer(b->m, b->before);
    close_region(b, end, NULL, 0);
    b->before = end;
}

burin_ref burin_end_if(burin_builder *b)
{
    if (burin_op_of(b->m, b->before) == BURIN_OP_ELSE)
        burin_else(b);
    return burin_end_block(b);
}

burin_ref burin_begin_block(burin_builder *b)
{
    return begin(b, BURIN_OP_BLOCK, 0);
}

burin_ref burin_end_block(burin_builder *b)
{
    close_region(b, b->before, NULL, 0);
    return step_out(b);
}

/* The arguments are the construct (0 for the current one), any condition, and the values. */
burin_ref burin_jump_pushed(burin_builder *b, burin_op op, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    if (!args)
        return BURIN_POISON;
    const burin_ref end = burin_end_of(b->m, args[0] ? args[0] : b->before);
    return op == BURIN_OP_JUMP_IF ? jump(b, end, args[1], args + 2, count - 2)
                                  : jump(b, end, 0, args + 1, count - 1);
}

burin_ref burin_begin_loop(burin_builder *b)
{
    return begin(b, BURIN_OP_LOOP, 0);
}

burin_ref burin_loop_param(burin_builder *b, burin_ref loop, burin_ref initial)
{
    if (burin_failed(b->m))
        return BURIN_POISON;
    burin_append(b->m, loop, initial);
    return burin_add_param(b->m, loop, burin_type_of(b->m, initial));
}

burin_ref burin_continue_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    return args ? jump(b, burin_peer(b->m, args[0]), 0, args + 1, count - 1) : BURIN_POISON;
}

burin_ref burin_begin_continue(burin_builder *b)
{
    const burin_ref label = b->before;
    close_region(b, label, NULL, 0);
    if (burin_failed(b->m))
        return BURIN_POISON;
    b->before = burin_peer(b->m, label);
    return first_param(b->m, label);
}

burin_ref burin_end_loop_pushed(burin_builder *b, uint32_t count)
{
    burin_module *m = b->m;
    const burin_ref *values = burin_pop_operands(b, count);
    if (!values)
        return BURIN_POISON;
    const burin_ref label = b->before;
    const burin_ref loop = burin_peer(m, burin_end_of(m, label));
    if (burin_op_of(m, label) != BURIN_OP_CONTINUE) {
        close_region(b, loop, values, count);
        return step_out(b);
    }
    /* The body's values are out of scope at the back edge, so they go through params. */
    close_region(b, label, values, count);
    burin_begin_continue(b);
    const burin_ref back_edge = jump(b, loop, 0, NULL, 0);
    burin_for_params(param, m, label)
        burin_append(m, back_edge, param);
    return step_out(b);
}

burin_ref burin_result(const burin_module *m, burin_ref construct, uint32_t index)
{
    if (burin_failed(m))
        return BURIN_POISON;
    burin_for_params(param, m, burin_end_of(m, construct))
        if (!index--)
            return param;
    return 0;
}
