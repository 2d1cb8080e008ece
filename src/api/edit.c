/* The public calls that change existing nodes. */
#include "api/edit.h"

#include "ir/admit.h"
#include "ir/ir.h"
#include "ir/shape.h"
#include "ir/validate.h"

#include <string.h>

bool burin_start_edit(burin_ir *ir)
{
    if (!burin_enter_module(ir))
        return false;
    /* The edit may add a store, and so take away what divergence has relied on. */
    if (ir->m->writes_no_buffer)
        burin_forget_answers(ir);
    ir->is_settled = ir->m->writes_no_buffer = false;
    ir->is_edited = true;
    return true;
}

burin_node burin_end_edit(burin_ir *ir, burin_ref made)
{
    ir->is_sound = !burin_failed(ir->m);
    return ir->is_sound ? made : 0;
}

burin_status burin_status_of_edit(burin_ir *ir)
{
    burin_end_edit(ir, 0);
    return burin_status_of(ir);
}

burin_ref burin_need_ref(burin_ir *ir, burin_node node)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    return ref || burin_misuse(ir, "%lu is no node of this module", (unsigned long)node)
               ? ref
               : BURIN_POISON;
}

burin_ref burin_need_instruction(burin_ir *ir, burin_node node)
{
    if (burin_need_ref(ir, node) != node || burin_has_flag(ir->m, node, BURIN_GLOBAL))
        burin_misuse(ir, "node %lu does not stand in a function", (unsigned long)node);
    return burin_failed(ir->m) ? BURIN_POISON : node;
}

burin_ref burin_need_operand(burin_ir *ir, burin_node node)
{
    return node > INT32_MAX ? node : burin_need_ref(ir, node);
}

bool burin_check_node(burin_module *m, burin_ref ref)
{
    return !burin_failed(m) && burin_check_shape(m, ref) && burin_check_types(m, ref);
}

burin_ref burin_accept_definition(burin_module *m, burin_ref ref)
{
    ref = burin_admit_definition(m, ref);
    return !burin_failed(m) && burin_check_types(m, ref) ? ref : BURIN_POISON;
}

/* The text may be the module's own, which moves when the pool grows. */
static burin_ref make_text(burin_ir *ir, const char *text)
{
    burin_module *m = ir->m;
    if (!text && !burin_misuse(ir, "the text is NULL"))
        return BURIN_POISON;
    const burin_arena_mark mark = m->scratch->top;
    const size_t length = strlen(burin_word(text));
    char *copy = burin_arena_allocate(m->scratch, length + 1, 1);
    const burin_ref ref =
        copy ? burin_text(m, memcpy(copy, burin_word(text), length + 1), length) : BURIN_POISON;
    burin_arena_release(m->scratch, mark);
    return ref;
}

burin_node burin_ir_string(burin_ir *ir, const char *text)
{
    return burin_start_edit(ir) ? burin_end_edit(ir, make_text(ir, text)) : 0;
}

burin_status burin_ir_set_name(burin_ir *ir, burin_node node, const char *name)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    const burin_ref ref = burin_need_ref(ir, node);
    const burin_ref text = make_text(ir, name);
    if (!burin_is(ir->m, ref, BURIN_HAS_RESULT))
        burin_misuse(ir, "%s has no result to name", burin_op_name(ir->m, ref));
    burin_at(ir->m, ref)->name = burin_at(ir->m, text)->text.length ? text : 0;
    return burin_status_of_edit(ir);
}

burin_status burin_ir_set_flag(burin_ir *ir, burin_node node, const char *flag, bool on)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    const burin_ref ref = burin_need_ref(ir, node);
    const unsigned bit = burin_flag_named(flag);
    burin_inst *inst = burin_at(ir->m, ref);
    if (!bit)
        burin_misuse(ir, "there is no flag '%.80s'", burin_word(flag));
    if (burin_is_defined_op((burin_op)inst->op))
        burin_misuse(ir, "a type or a constant cannot change");
    inst->flags = (uint16_t)(on ? inst->flags | bit : inst->flags & ~bit);
    burin_check_attachments(ir->m, ref);
    burin_note_changed(ir, ref);
    return burin_status_of_edit(ir);
}

static bool may_decorate(burin_ir *ir, burin_ref ref, uint32_t member, const char *name)
{
    const burin_module *m = ir->m;
    const burin_enumerant *decoration = burin_enumerant_named(BURIN_KIND_DECORATION, name);
    if (!decoration || strlen(decoration->parameters) > 1 || strpbrk(decoration->parameters, "isv"))
        return burin_misuse(ir, "'%.80s' is no decoration that takes at most one literal",
                            burin_word(name));
    if (!burin_is(m, ref, BURIN_HAS_RESULT) || burin_has_flag(m, ref, BURIN_RECURSIVE))
        return burin_misuse(ir, "this %s cannot be decorated", burin_op_name(m, ref));
    if (member != BURIN_IR_WHOLE)
        return (burin_op_of(m, ref) == BURIN_OP_TYPE_STRUCT && member < burin_arg_count(m, ref)) ||
               burin_misuse(ir, "it has no member %lu", (unsigned long)member);
    return (decoration->value != BURIN_DECORATION_NO_CONTRACTION &&
            decoration->value != BURIN_DECORATION_RELAXED_PRECISION &&
            decoration->value != BURIN_DECORATION_NON_UNIFORM) ||
           burin_misuse(ir, "%s is a flag: exact, relaxed or non_uniform", name);
}

static burin_ref decorate(burin_module *m, burin_ref ref, uint32_t member,
                          const burin_enumerant *decoration, uint32_t value)
{
    const bool is_whole = member == BURIN_IR_WHOLE;
    burin_ref entry = burin_start_decoration(
        m, is_whole ? BURIN_OP_DECORATE : BURIN_OP_MEMBER_DECORATE, burin_at(m, ref)->decorations);
    if (!is_whole)
        burin_append(m, entry, burin_literal(m, member));
    burin_append(m, entry, burin_literal(m, decoration->value));
    if (*decoration->parameters)
        burin_append(m, entry, burin_literal(m, value));
    entry = burin_admit_definition(m, entry);
    const bool is_fixed = burin_is(m, ref, BURIN_IS_TYPE) || burin_has_flag(m, ref, BURIN_INTERNED);
    ref = is_fixed ? burin_duplicate(m, ref) : ref;
    burin_at(m, ref)->decorations = entry;
    return is_fixed ? burin_accept_definition(m, ref) : ref;
}

burin_node burin_ir_decorate(burin_ir *ir, burin_node node, uint32_t member, const char *decoration,
                             uint32_t value)
{
    if (!burin_start_edit(ir))
        return 0;
    burin_ref ref = burin_need_ref(ir, node);
    if (may_decorate(ir, ref, member, decoration))
        ref = decorate(ir->m, ref, member, burin_enumerant_named(BURIN_KIND_DECORATION, decoration),
                       value);
    burin_note_changed(ir, ref);
    return burin_end_edit(ir, ref);
}

burin_status burin_ir_set_operand(burin_ir *ir, burin_node node, uint32_t position,
                                  burin_node operand)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    burin_module *m = ir->m;
    const burin_ref given = burin_need_operand(ir, operand);
    const bool is_interface = burin_op_of(m, burin_need_ref(ir, node)) == BURIN_OP_ENTRY_POINT &&
                              position >= BURIN_ENTRY_INTERFACE;
    const burin_ref ref = is_interface ? node : burin_need_instruction(ir, node);
    const uint32_t count = burin_ir_operand_count(ir, ref);
    if (position > count)
        burin_misuse(ir, "%s has only %lu operands", burin_op_name(m, ref), (unsigned long)count);
    else if (position == count)
        burin_append(m, ref, given);
    else
        burin_set_arg(m, ref, position + burin_hidden_operands(m, ref), given);
    burin_resolve_args(m, ref);
    burin_check_node(m, ref);
    burin_note_changed(ir, ref);
    if (!position && burin_is(m, ref, BURIN_IS_JUMP))
        burin_note_rerouted(ir);
    return burin_status_of_edit(ir);
}

static void check_replacement(burin_ir *ir, burin_ref old, burin_ref value)
{
    const burin_module *m = ir->m;
    if (value == old || !burin_is_value(m, value) ||
        burin_type_of(m, value) != burin_type_of(m, old))
        burin_misuse(ir, "an instruction's replacement must be another value of its type");
}

burin_status burin_ir_replace(burin_ir *ir, burin_node instruction, burin_node value)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    burin_module *m = ir->m;
    const burin_ref old = burin_need_instruction(ir, instruction);
    const burin_ref ref = burin_need_ref(ir, value);
    if (!burin_is_value(m, old) || burin_op_of(m, old) == BURIN_OP_PARAM)
        burin_misuse(ir, "%s cannot be replaced", burin_op_name(m, old));
    check_replacement(ir, old, ref);
    burin_redirect_uses(&ir->answers.index, old, ref, 0);
    burin_note_removed(ir, old);
    burin_replace(m, old, ref);
    return burin_status_of_edit(ir);
}

burin_status burin_ir_replace_uses_after(burin_ir *ir, burin_node value, burin_node replacement,
                                         burin_node after)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    burin_module *m = ir->m;
    const burin_ref old = burin_need_ref(ir, value);
    const burin_ref ref = burin_need_ref(ir, replacement);
    const burin_ref place = after ? burin_need_instruction(ir, after) : 0;
    /* Some operands must be the very constant or variable that they are. */
    if (!burin_is_value(m, old) || burin_has_flag(m, old, BURIN_GLOBAL))
        burin_misuse(ir, "only a value in a function can have its uses replaced");
    check_replacement(ir, old, ref);
    if (burin_failed(m) || !burin_index_of(ir))
        return burin_status_of_edit(ir);
    if (!burin_has_flag(m, ref, BURIN_GLOBAL))
        burin_set_flag(m, ref, burin_at(m, old)->flags & BURIN_NON_UNIFORM);
    burin_redirect_uses(&ir->answers.index, old, ref, place);
    return burin_status_of_edit(ir);
}

bool burin_stands_alone(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op != BURIN_OP_PARAM && op != BURIN_OP_BODY &&
           (!burin_is(m, ref, BURIN_IS_MARKER) || burin_opens_construct(op));
}

burin_ref burin_after_instruction(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_MARKER) ? burin_after_params(m, burin_end_of(m, ref))
                                             : burin_next(m, ref);
}

void burin_erase(burin_ir *ir, burin_ref first)
{
    burin_module *m = ir->m;
    const burin_ref stop = burin_after_instruction(m, first);
    burin_remove_between(m, burin_prev(m, first), stop);
    burin_for_insts(ref, m, first, stop) {
        burin_note_removed(ir, ref);
        burin_morph(m, ref, BURIN_OP_NONE);
    }
}

burin_status burin_ir_remove(burin_ir *ir, burin_node instruction)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    const burin_ref ref = burin_need_instruction(ir, instruction);
    if (!burin_stands_alone(ir->m, ref))
        burin_misuse(ir, "%s cannot be removed by itself", burin_op_name(ir->m, ref));
    if (!burin_failed(ir->m))
        burin_erase(ir, ref);
    return burin_status_of_edit(ir);
}
