/* The IR builder: insertion points, and the creation of single instructions. */
#include "ir/builder.h"

#include "ir/infer.h"
#include "ir/shape.h"

#include <string.h>

burin_builder burin_builder_after(burin_module *m, burin_ref inst)
{
    return burin_builder_before(m, burin_after_params(m, inst));
}

burin_builder burin_builder_at_start(burin_module *m, burin_ref func)
{
    return burin_builder_after(m, burin_body(m, func));
}

burin_builder burin_builder_at_edge(burin_module *m, burin_ref edge)
{
    /* A case's values are computed before its switch. Finding that takes a step for each later
     * case, so it is skipped for the many cases that have no values. */
    if (burin_op_of(m, edge) == BURIN_OP_CASE && burin_arg_count(m, edge) > 1)
        return burin_builder_before(m, burin_peer(m, burin_end_of(m, edge)));
    /* Nothing may stand between a back edge and the conditional exit before it. */
    const burin_ref last = burin_prev(m, edge);
    const bool follows_exit =
        burin_is_back_edge(m, edge) && burin_op_of(m, last) == BURIN_OP_JUMP_IF;
    return burin_builder_before(m, follows_exit ? last : edge);
}

burin_builder burin_builder_for(burin_module *m, burin_ref inst)
{
    burin_builder b = burin_builder_before(m, inst);
    burin_inherit_from(&b, inst);
    return b;
}

const burin_ref *burin_pop_operands(burin_builder *b, uint32_t count)
{
    if (BURIN_RARELY(b->stack.depth > BURIN_MAX_PENDING_OPERANDS))
        burin_report_failure(b->m->report, BURIN_ERROR_INTERNAL,
                             "a builder's expression is nested too deeply");
    b->stack.depth -= count;
    return burin_failed(b->m) ? NULL : b->stack.items + b->stack.depth;
}

/* True if the signature's pattern for the result is that of the first operand, and fixes a type. */
static bool keeps_first_type(const char *signature)
{
    return signature && memcmp(signature, signature + 4, 4) == 0 && signature[0] != '?' &&
           (signature[0] == 'b' || signature[1] != '*');
}

static void infer_type(burin_module *m, burin_ref inst)
{
    const burin_ref type = keeps_first_type(burin_op_table[burin_op_of(m, inst)].signature)
                               ? burin_type_of(m, burin_arg(m, inst, 0))
                               : burin_make_inferred(m, burin_infer_result(m, inst));
    if (!type)
        burin_report_failure(m->report, BURIN_ERROR_INTERNAL,
                             "the operands of %s do not decide its type", burin_op_name(m, inst));
    burin_at(m, inst)->type = type;
}

static void inherit_flags(const burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (!burin_is_arithmetic(op)) {
        if (b->flags & BURIN_RELAXED && !burin_is_intrinsic(op))
            burin_set_flag(m, inst, BURIN_RELAXED);
        return;
    }
    burin_set_flag(m, inst, b->flags);
    if (b->fast_math && burin_value_info(m, burin_arg(m, inst, 0)).kind == BURIN_CLASS_FLOAT)
        burin_decorate_with(m, inst, BURIN_DECORATION_FP_FAST_MATH_MODE,
                            burin_literal_arg(m, b->fast_math, 2));
}

/* Completes an instruction whose operands are set, and inserts it. */
static burin_ref finish(const burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    if (!burin_failed(m) && burin_is(m, inst, BURIN_HAS_TYPE)) {
        if (!burin_type_of(m, inst))
            infer_type(m, inst);
        inherit_flags(b, inst);
    }
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, inst)->location = b->location ? b->location : burin_at(m, b->before)->location;
    burin_insert_before(m, inst, b->before);
    return inst;
}

burin_ref burin_build_array(burin_builder *b, burin_op op, burin_ref type,
                            const burin_ref *operands, uint32_t count)
{
    if (burin_failed(b->m))
        return BURIN_POISON;
    const burin_ref inst = burin_create(b->m, op, type);
    for (uint32_t i = 0; i < count; i++)
        if (operands[i])
            burin_append(b->m, inst, operands[i]);
    return finish(b, inst);
}

/* The arguments are the opcode, the type and the operands. */
burin_ref burin_build_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    return args ? burin_build_array(b, (burin_op)args[0], args[1], args + 2, count - 2)
                : BURIN_POISON;
}

static bool is_literal_kind(int kind)
{
    return kind == '#' || burin_enumeration_of(kind);
}

/* `args` are as for burin_build_pushed(), but literal operands are plain numbers. */
static burin_ref create_with_literals(burin_module *m, const burin_ref *args, uint32_t count)
{
    const burin_ref inst = burin_create(m, (burin_op)args[0], args[1]);
    burin_shape shape = {.rest = burin_op_table[args[0]].shape};
    for (uint32_t i = 2; i < count; i++) {
        const int kind = burin_shape_next(&shape);
        if (is_literal_kind(kind)) {
            burin_shape_choose(&shape, kind, args[i]);
            burin_append(m, inst, burin_literal(m, args[i]));
        } else if (args[i]) {
            burin_append(m, inst, args[i]);
        }
    }
    return inst;
}

burin_ref burin_build_with_literals_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    return args ? finish(b, create_with_literals(b->m, args, count)) : BURIN_POISON;
}

/* In place of the type stands the position of the operand that decides it. The result has that
 * operand's type or, if it is a pointer, the type that it points to. */
burin_ref burin_build_like_pushed(burin_builder *b, uint32_t count)
{
    burin_module *m = b->m;
    const burin_ref *args = burin_pop_operands(b, count);
    if (!args)
        return BURIN_POISON;
    const burin_ref like = args[2 + args[1]];
    const burin_ref inst = create_with_literals(m, args, count);
    burin_at(m, inst)->type =
        burin_is_pointer(m, like) ? burin_pointee_of(m, like) : burin_type_of(m, like);
    return finish(b, inst);
}

static burin_ref build_intrinsic(burin_builder *b, burin_op op, burin_ref type,
                                 const burin_ref *sources, const uint32_t *indices)
{
    burin_module *m = b->m;
    const burin_ref inst = burin_create(m, op, type);
    burin_plain_shape shape = {.rest = burin_op_table[op].shape};
    while (!burin_plain_shape_may_end(shape))
        if (is_literal_kind(burin_plain_shape_next(&shape)))
            burin_append(m, inst, indices ? burin_literal(m, *indices++) : burin_small_literal(0));
        else
            burin_append(m, inst, *sources++);
    return finish(b, inst);
}

burin_ref burin_intrinsic(burin_builder *b, burin_op op, burin_ref type, const burin_ref *sources)
{
    return build_intrinsic(b, op, type, sources, NULL);
}

/* The arguments are the opcode, the type and the sources. A type of 0 means that of the last
 * source, if the intrinsic has a result. */
burin_ref burin_intrinsic_pushed(burin_builder *b, const uint32_t *indices, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    if (!args)
        return BURIN_POISON;
    const bool is_like_source = !args[1] && burin_op_table[args[0]].properties & BURIN_HAS_TYPE;
    const burin_ref type = is_like_source ? burin_type_of(b->m, args[count - 1]) : args[1];
    return build_intrinsic(b, (burin_op)args[0], type, args + 2, indices);
}
