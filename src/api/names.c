/* The public calls that take the numbers of burin/ir_names.h. Those never change, so they are
 * translated to and from the library's own, which follow the order of its tables. */
#include "analysis/texture_access.h"
#include "api/edit.h"
#include "ir/ir.h"

#include "public_names_generated.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

burin_ir_opcode burin_ir_opcode_of(const burin_ir *ir, burin_node node)
{
    if (burin_is_literal_node(ir, node))
        return BURIN_IR_OP_LITERAL;
    const burin_ref ref = burin_ref_of_node(ir, node);
    return ref ? (burin_ir_opcode)opcode_of_op[burin_op_of(ir->m, ref)] : BURIN_IR_OP_NONE;
}

burin_node burin_ir_build_op(burin_ir *ir, burin_node before, burin_ir_opcode opcode,
                             burin_node type, const burin_node *operands, size_t count)
{
    const unsigned op = (unsigned)opcode < COUNT(op_of_opcode) ? op_of_opcode[opcode] : 0;
    return burin_ir_build(ir, before, burin_op_table[op].name, type, operands, count);
}

static const char *word_of(burin_ir_index_name index)
{
    return (unsigned)index < COUNT(index_words) ? burin_word(index_words[index]) : "";
}

uint32_t burin_ir_index_of(const burin_ir *ir, burin_node node, burin_ir_index_name index)
{
    return burin_ir_index(ir, node, word_of(index));
}

burin_status burin_ir_set_index(burin_ir *ir, burin_node instruction, burin_ir_index_name index,
                                uint32_t value)
{
    if (!burin_start_edit(ir))
        return burin_status_of(ir);
    const burin_ref ref = burin_need_instruction(ir, instruction);
    uint32_t position = 0;
    if (burin_find_index(ir, ref, word_of(index), &position) && !burin_failed(ir->m))
        return burin_ir_set_operand(ir, ref, position, burin_ir_literal(ir, value));
    burin_misuse(ir, "%s has no index '%s'", burin_op_name(ir->m, ref), word_of(index));
    return burin_status_of_edit(ir);
}

uint32_t burin_ir_texture_position(const burin_ir *ir, burin_node node, burin_ir_texture_role role)
{
    static const uint8_t operands[] = {
        [BURIN_IR_TEXTURE_IMAGE] = BURIN_TEXTURE_IMAGE,
        [BURIN_IR_TEXTURE_SAMPLER] = BURIN_TEXTURE_SAMPLER,
        [BURIN_IR_TEXTURE_COORDINATE] = BURIN_TEXTURE_COORDINATE,
        [BURIN_IR_TEXTURE_REFERENCE] = BURIN_TEXTURE_REFERENCE,
        [BURIN_IR_TEXTURE_COMPONENT] = BURIN_TEXTURE_COMPONENT,
        [BURIN_IR_TEXTURE_TEXEL] = BURIN_TEXTURE_TEXEL,
        [BURIN_IR_TEXTURE_BIAS] = BURIN_TEXTURE_BIAS,
        [BURIN_IR_TEXTURE_LOD] = BURIN_TEXTURE_LOD,
        [BURIN_IR_TEXTURE_DX] = BURIN_TEXTURE_DX,
        [BURIN_IR_TEXTURE_DY] = BURIN_TEXTURE_DY,
        [BURIN_IR_TEXTURE_OFFSET] = BURIN_TEXTURE_OFFSET,
        [BURIN_IR_TEXTURE_OFFSETS] = BURIN_TEXTURE_OFFSETS,
        [BURIN_IR_TEXTURE_SAMPLE] = BURIN_TEXTURE_SAMPLE_NUMBER,
        [BURIN_IR_TEXTURE_MIN_LOD] = BURIN_TEXTURE_MIN_LOD,
    };
    const burin_ref ref = burin_ref_of_node(ir, node);
    if (!ref || (unsigned)role >= COUNT(operands))
        return BURIN_IR_ABSENT;
    const uint32_t position = burin_locate_texture_operands(ir->m, ref).of[operands[role]];
    return position < burin_arg_count(ir->m, ref) ? position : BURIN_IR_ABSENT;
}

burin_node burin_ir_texture_operand(const burin_ir *ir, burin_node node, burin_ir_texture_role role)
{
    return burin_ir_operand(ir, node, burin_ir_texture_position(ir, node, role));
}
