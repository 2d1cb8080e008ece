/* The public calls that create nodes, driven by the operation table. */
#include "api/edit.h"
#include "ir/admit.h"
#include "ir/builder.h"
#include "ir/infer.h"
#include "ir/ir.h"
#include "ir/op_index.h"
#include "ir/shape.h"
#include "ir/validate.h"

#include <string.h>

burin_node burin_ir_literal(burin_ir *ir, uint32_t value)
{
    return burin_start_edit(ir) ? burin_end_edit(ir, burin_literal(ir->m, value)) : 0;
}

burin_node burin_ir_number_type(burin_ir *ir, burin_ir_kind kind, uint32_t bits,
                                uint32_t components)
{
    static const burin_class classes[] = {
        [BURIN_IR_BOOL] = BURIN_CLASS_BOOL,
        [BURIN_IR_UNSIGNED] = BURIN_CLASS_UINT,
        [BURIN_IR_SIGNED] = BURIN_CLASS_SINT,
        [BURIN_IR_FLOAT] = BURIN_CLASS_FLOAT,
    };
    if (!burin_start_edit(ir))
        return 0;
    burin_ref type = 0;
    if (kind < BURIN_IR_BOOL || kind > BURIN_IR_FLOAT || components - 1 >= BURIN_MAX_COMPONENTS)
        burin_misuse(ir, "a number's type needs a kind, and one to four components");
    else if (burin_check_node(ir->m, type = burin_scalar_type(ir->m, classes[kind], bits)))
        type = burin_vector_type(ir->m, type, components);
    return burin_end_edit(ir, type);
}

burin_node burin_ir_constant(burin_ir *ir, burin_node type, uint64_t bits)
{
    if (!burin_start_edit(ir))
        return 0;
    burin_module *m = ir->m;
    const uint32_t count = burin_ir_shape_of(ir, type).components;
    if (!count || !burin_ir_is(ir, type, "type"))
        return burin_end_edit(ir, burin_misuse(ir, "a constant needs a scalar or vector type"));
    const burin_ref one = burin_const(m, count > 1 ? burin_arg(m, type, 0) : type, bits);
    const burin_ref all[BURIN_MAX_COMPONENTS] = {one, one, one, one};
    return burin_end_edit(ir, count > 1 ? burin_const_composite(m, type, all, count) : one);
}

static burin_op op_named(const char *name)
{
    return burin_op_named(name, strlen(name));
}

static burin_ref enumerant_of(burin_ir *ir, int kind, const char *word)
{
    const burin_enumerant *found = burin_enumerant_named(kind, word);
    if (kind != 'o' && !found)
        burin_misuse(ir, "there is no %s '%.80s'", burin_enumeration_of(kind)->name, word);
    return burin_literal(ir->m, found ? found->value : op_named(word));
}

/* A registered operation's indices are constants, which may be given as literals. */
static burin_ref take_operand(burin_ir *ir, burin_ref ref, int kind, burin_node node)
{
    burin_module *m = ir->m;
    const burin_ref operand = burin_need_operand(ir, node);
    const bool is_word = burin_is_ref(operand) && burin_op_of(m, operand) == BURIN_OP_TEXT;
    if (is_word && (kind == 'o' || burin_enumeration_of(kind)))
        return enumerant_of(ir, kind, burin_text_of(m, operand));
    if (kind == 'o')
        burin_misuse(ir, "the first operand of spec_op must be an operation's name");
    return burin_hidden_operands(m, ref) && !burin_operand_fault(m, '#', operand)
               ? burin_const_u32(m, burin_literal_value(m, operand))
               : operand;
}

static void append_operands(burin_ir *ir, burin_ref ref, const burin_node *operands, size_t count)
{
    burin_module *m = ir->m;
    burin_shape shape = {.rest = burin_op_table[burin_op_of(m, ref)].shape +
                                 burin_hidden_operands(m, ref)};
    for (size_t i = 0; i < count && !burin_failed(m); i++) {
        const int kind = burin_shape_next(&shape);
        const burin_ref operand = take_operand(ir, ref, kind, operands[i]);
        burin_append(m, ref, operand);
        if (!burin_operand_fault(m, '#', operand))
            burin_shape_choose(&shape, kind, burin_literal_value(m, operand));
    }
    burin_complete_indices(m, ref);
}

static burin_ref declaration_of(burin_module *m, const burin_registration *known)
{
    for (burin_ref ref = burin_prev(m, BURIN_DECLARATIONS); ref != BURIN_DECLARATIONS;
         ref = burin_prev(m, ref))
        if (burin_op_of(m, ref) == BURIN_OP_OPERATION &&
            strcmp(burin_custom_name(m, ref), known->name) == 0)
            return ref;
    const burin_ref ref = burin_create(m, BURIN_OP_OPERATION, 0);
    const burin_ref name = burin_text(m, known->name, strlen(known->name));
    burin_append(m, ref, name);
    burin_append(m, ref, burin_text(m, known->description, strlen(known->description)));
    burin_at(m, ref)->name = name;
    burin_declare(m, ref, BURIN_DECLARATIONS);
    return ref;
}

/* Markers but `case` come with their construct, and annotations with what they annotate. */
static bool can_be_built(burin_op op)
{
    const uint32_t properties = burin_op_table[op].properties;
    if (properties & BURIN_IS_MARKER)
        return op == BURIN_OP_CASE || (burin_opens_construct(op) && op != BURIN_OP_BODY);
    return op == BURIN_OP_CASE_VALUES ||
           (!(properties & BURIN_IS_ANNOTATION) && op != BURIN_OP_CONST &&
            op != BURIN_OP_OPERATION && !burin_is_custom(op));
}

static burin_ref start_node(burin_ir *ir, const char *name)
{
    burin_module *m = ir->m;
    const burin_op op = op_named(name);
    const burin_registration *known = op ? NULL : burin_find_registration(m, name);
    if (!known && !can_be_built(op)) {
        burin_misuse(ir, "there is no operation '%.80s' that can be built", name);
        return BURIN_POISON;
    }
    const burin_ref declaration = known ? declaration_of(m, known) : 0;
    const burin_ref ref = burin_create(m, known ? (burin_op)known->custom.op : op, 0);
    if (known)
        burin_append(m, ref, declaration);
    return ref;
}

/* Inference needs operands of the right shape. */
static void give_type(burin_ir *ir, burin_ref ref, burin_node given)
{
    burin_module *m = ir->m;
    if (!burin_is(m, ref, BURIN_HAS_TYPE)) {
        if (given)
            burin_misuse(ir, "%s has no type", burin_op_name(m, ref));
        return;
    }
    burin_ref type = given ? given : burin_void_type(m);
    burin_at(m, ref)->type = type;
    if (given || burin_failed(m) || !burin_check_shape(m, ref))
        return;
    type = burin_op_of(m, ref) == BURIN_OP_FUNC
               ? burin_ir_operand(ir, burin_arg(m, ref, 1), 0)
               : burin_make_inferred(m, burin_infer_result(m, ref));
    burin_at(m, ref)->type = type;
    if (!type)
        burin_misuse(ir, "the type of this %s does not follow from its operands",
                     burin_op_name(m, ref));
}

/* A spec_const is given its default as an operand. */
static void take_default(burin_ir *ir, burin_ref ref)
{
    burin_module *m = ir->m;
    const burin_ref given = burin_arg_count(m, ref) == 1 ? burin_arg(m, ref, 0) : 0;
    if (!burin_is_ref(given) || burin_op_of(m, given) != BURIN_OP_CONST) {
        burin_misuse(ir, "spec_const needs one scalar constant, its default");
        return;
    }
    burin_truncate(m, ref, 0);
    burin_at(m, ref)->bits = burin_at(m, given)->bits;
}

static burin_ref make_function(burin_module *m, burin_ref head)
{
    const burin_ref signature = burin_arg(m, head, 1);
    const burin_ref func = burin_create_function(m, signature, burin_literal_arg(m, head, 0));
    burin_builder b = burin_builder_before(m, burin_peer(m, burin_body(m, func)));
    for (uint32_t i = 1; i < burin_arg_count(m, signature) && !burin_failed(m); i++)
        burin_build(&b, BURIN_OP_PARAM, burin_arg(m, signature, i));
    *burin_at(m, head) = burin_blank_inst(0);
    return func;
}

static burin_ref place_global(burin_ir *ir, burin_ref ref)
{
    burin_module *m = ir->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CONST_NULL && burin_check_node(m, ref)) {
        const burin_ref type = burin_type_of(m, ref);
        *burin_at(m, ref) = burin_blank_inst(0);
        return burin_const_null(m, type);
    }
    if (burin_is_defined_op(op))
        return burin_accept_definition(m, ref);
    if (!burin_may_be_global(m, ref))
        burin_misuse(ir, "%s needs a place in a function", burin_op_name(m, ref));
    burin_set_flag(m, ref, BURIN_GLOBAL);
    if (burin_check_node(m, ref) && op == BURIN_OP_FUNC)
        ref = make_function(m, ref);
    burin_declare(m, ref, BURIN_DECLARATIONS);
    burin_note_changed(ir, ref);
    if (op == BURIN_OP_FUNC)
        burin_index_function(&ir->answers.index, ref);
    return ref;
}

static void link_case(burin_ir *ir, burin_ref label, burin_ref end)
{
    burin_module *m = ir->m;
    if (burin_op_of(m, end) != BURIN_OP_END ||
        burin_op_of(m, burin_peer(m, end)) != BURIN_OP_SWITCH) {
        burin_misuse(ir, "a case goes just ahead of the end of a switch");
        return;
    }
    burin_ref last = burin_peer(m, end);
    while (burin_peer(m, last) != end)
        last = burin_peer(m, last);
    burin_at(m, last)->peer = label;
    burin_at(m, label)->peer = end;
}

static burin_ref place_local(burin_ir *ir, burin_ref ref, burin_ref before)
{
    burin_module *m = ir->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_op next = burin_op_of(m, before);
    const bool is_label = next == BURIN_OP_LOOP || next == BURIN_OP_CONTINUE ||
                          next == BURIN_OP_CASE || (next == BURIN_OP_END && burin_next(m, before));
    if (!burin_may_be_in_body(op) ||
        (op == BURIN_OP_PARAM ? !is_label : next == BURIN_OP_PARAM || next == BURIN_OP_BODY))
        burin_misuse(ir, "%s cannot stand there", burin_op_name(m, ref));
    if (!burin_check_node(m, ref))
        return BURIN_POISON;
    if (op == BURIN_OP_CASE)
        link_case(ir, ref, before);
    if (burin_opens_construct(op)) {
        burin_builder b = burin_builder_before(m, before);
        const burin_ref opener = burin_empty_construct(&b, op, 0);
        burin_append_from(m, opener, ref, 0);
        *burin_at(m, ref) = burin_blank_inst(0);
        burin_note_placed(ir, opener, before);
        return opener;
    }
    burin_at(m, ref)->location = burin_at(m, before)->location;
    burin_insert_before(m, ref, op == BURIN_OP_PARAM ? burin_after_params(m, before) : before);
    burin_note_placed(ir, ref, burin_next(m, ref));
    return ref;
}

burin_node burin_ir_build(burin_ir *ir, burin_node before, const char *op, burin_node type,
                          const burin_node *operands, size_t count)
{
    if (!burin_start_edit(ir))
        return 0;
    const burin_ref place = before ? burin_need_instruction(ir, before) : 0;
    if (count && !operands)
        return burin_end_edit(ir, burin_misuse(ir, "the operands are NULL"));
    /* Before any node is made that they could be mistaken for. */
    for (size_t i = 0; i < count; i++)
        burin_need_operand(ir, operands[i]);
    type = type ? burin_need_ref(ir, type) : 0;
    const burin_ref ref = start_node(ir, burin_word(op));
    append_operands(ir, ref, operands, count);
    if (burin_op_of(ir->m, ref) == BURIN_OP_SPEC_CONST)
        take_default(ir, ref);
    give_type(ir, ref, type);
    if (burin_failed(ir->m))
        return burin_end_edit(ir, 0);
    return burin_end_edit(ir, place ? place_local(ir, ref, place) : place_global(ir, ref));
}
