/* Where values live, and the instructions that only compute or move them. */
#include "to_c.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const arithmetic[] = {
#define INTEGER(name, bits) #name,
#define REAL(name, real) #name,
#include "arithmetic.def"
};

/* These give a struct of two results. */
static const struct pair {
    burin_ir_opcode op;
    const char *halves[2];
} pairs[] = {
    {BURIN_IR_OP_IADD_CARRY, {"iadd", "carry"}},
    {BURIN_IR_OP_ISUB_BORROW, {"isub", "ult"}},
    {BURIN_IR_OP_UMUL_EXTENDED, {"imul", "umul_high"}},
    {BURIN_IR_OP_SMUL_EXTENDED, {"imul", "smul_high"}},
    {BURIN_IR_OP_MODF, {"fraction", "trunc"}},
    {BURIN_IR_OP_FREXP, {"significand", "exponent"}},
};

static uint32_t number(const compiler *c, burin_node node, uint32_t position)
{
    return (uint32_t)burin_ir_bits(c->ir, burin_ir_operand(c->ir, node, position));
}

/* The type of a value; for a register, of what it holds. */
static burin_node held_type(const compiler *c, burin_node node)
{
    const burin_node type = burin_ir_is(c->ir, node, "type") ? node : burin_ir_type(c->ir, node);
    return opcode(c, node) == BURIN_IR_OP_REGISTER ? burin_ir_operand(c->ir, type, 1) : type;
}

/* Moves `*type` to one of its members, and returns how many cells lie ahead of that. */
static uint32_t enter_member(const compiler *c, burin_node *type, uint32_t member)
{
    const burin_node outer = *type;
    const bool is_struct = opcode(c, outer) == BURIN_IR_OP_TYPE_STRUCT;
    uint32_t cells = 0;
    *type = burin_ir_operand(c->ir, outer, is_struct ? member : 0);
    for (uint32_t i = 0; is_struct && i < member; i++)
        cells += cell_count(c, burin_ir_operand(c->ir, outer, i));
    return is_struct ? cells : member * cell_count(c, *type);
}

uint32_t cell_count(const compiler *c, burin_node value_or_type)
{
    burin_node type = held_type(c, value_or_type);
    const burin_ir_opcode op = opcode(c, type);
    if (op == BURIN_IR_OP_TYPE_STRUCT)
        return enter_member(c, &type, burin_ir_operand_count(c->ir, type));
    if (op == BURIN_IR_OP_TYPE_ARRAY || op == BURIN_IR_OP_TYPE_MATRIX)
        return enter_member(c, &type, number(c, type, 1));
    if (type && op != BURIN_IR_OP_TYPE_VOID && !burin_ir_shape_of(c->ir, type).components)
        fail("this back end lacks the type", burin_ir_op(c->ir, type));
    return burin_ir_shape_of(c->ir, type).components;
}

/* The cells of all its operands, one after another. */
static expression joined_cell(const compiler *c, burin_node node, uint32_t index)
{
    uint32_t position = 0;
    for (; index >= cell_count(c, burin_ir_operand(c->ir, node, position)); position++)
        index -= cell_count(c, burin_ir_operand(c->ir, node, position));
    return operand(c, node, position, index);
}

/* A swizzle costs nothing: its uses read what it is a swizzle of. */
expression cell(const compiler *c, burin_node value, uint32_t index)
{
    const burin_ir_source source = burin_ir_source_of(c->ir, value, false);
    const burin_ir_opcode op = opcode(c, value);
    expression e;
    if (source.value != value)
        return cell(c, source.value, source.swizzle[index]);
    if (op == BURIN_IR_OP_CONST_COMPOSITE)
        return joined_cell(c, value, index);
    if (burin_ir_is(c->ir, value, "constant") || op == BURIN_IR_OP_UNDEF)
        snprintf(e.text, sizeof e.text, "UINT64_C(%#" PRIx64 ")", burin_ir_bits(c->ir, value));
    else if (c->kept_at[value])
        snprintf(e.text, sizeof e.text, "self->kept[%" PRIu32 "]", c->kept_at[value] - 1 + index);
    else
        snprintf(e.text, sizeof e.text, "v%" PRIu32 "[%" PRIu32 "]", value, index);
    return e;
}

expression operand(const compiler *c, burin_node node, uint32_t position, uint32_t index)
{
    return cell(c, burin_ir_operand(c->ir, node, position), index);
}

static void keep(compiler *c, burin_node value)
{
    while (burin_ir_source_of(c->ir, value, false).value != value)
        value = burin_ir_source_of(c->ir, value, false).value;
    if (c->kept_at[value])
        return;
    c->kept_at[value] = c->kept_count + 1;
    c->kept_count += cell_count(c, value);
}

/* What is live across a barrier belongs to the invocation. The rest are locals of C, with a comment
 * on those for which a GPU would take a scalar register. */
void declare_values(compiler *c)
{
    for_list(barrier, c, c->function)
        if (opcode(c, barrier) == BURIN_IR_OP_CONTROL_BARRIER)
            for_list(node, c, c->function)
                if (cell_count(c, node) && ask(c, "live-after", node, barrier))
                    keep(c, node);
    for_list(node, c, c->function)
        if (cell_count(c, node) && !c->kept_at[node] &&
            burin_ir_source_of(c->ir, node, false).value == node)
            printf("    uint64_t v%" PRIu32 "[%" PRIu32 "] = {0};%s\n", node, cell_count(c, node),
                   ask(c, "uniform", node, 0) ? " /* uniform */" : "");
}

static uint32_t width_of(const compiler *c, burin_node node, uint32_t position)
{
    return burin_ir_shape_of(c->ir, burin_ir_operand(c->ir, node, position)).bits;
}

/* NULL if the operation is none of them. */
static const struct pair *find_pair(burin_ir_opcode op)
{
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (op == pairs[i].op)
            return &pairs[i];
    return NULL;
}

/* A scalar operand serves every component. Any other aggregate is only selected or copied. */
static void emit_arithmetic(const compiler *c, burin_node node, uint32_t index)
{
    const char *op = burin_ir_op(c->ir, node);
    burin_node type = burin_ir_type(c->ir, node);
    const struct pair *pair = find_pair(opcode(c, node));
    if (pair) {
        const bool is_second = index >= cell_count(c, type) / 2;
        op = pair->halves[is_second];
        type = burin_ir_operand(c->ir, type, is_second);
    }
    const uint32_t width = burin_ir_shape_of(c->ir, type).bits;
    printf("op_%s(%" PRIu32 ", %" PRIu32, op, width ? width : 64, width_of(c, node, 0));
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t cells = cell_count(c, burin_ir_operand(c->ir, node, i));
        printf(", %s", cells ? operand(c, node, i, index % cells).text : "0");
    }
    printf(")");
}

static void emit_bitcast(const compiler *c, burin_node node, uint32_t index)
{
    const uint32_t to = burin_ir_shape_of(c->ir, node).bits;
    const uint32_t from = width_of(c, node, 0);
    printf("cut(0");
    for (uint32_t bit = index * to; bit < (index + 1) * to; bit += from)
        printf(" | %s >> %" PRIu32 " << %" PRIu32, operand(c, node, 0, bit / from).text, bit % from,
               bit % to);
    printf(", %" PRIu32 ")", to);
}

/* The first cell of the part that the literals after operand `whole` lead to. */
static uint32_t part_at(const compiler *c, burin_node node, uint32_t whole)
{
    burin_node type = burin_ir_type(c->ir, burin_ir_operand(c->ir, node, whole));
    uint32_t first = 0;
    for (uint32_t i = whole + 1; i < burin_ir_operand_count(c->ir, node); i++)
        first += enter_member(c, &type, number(c, node, i));
    return first;
}

static expression moved_cell(const compiler *c, burin_node node, burin_ir_opcode op, uint32_t index)
{
    const uint32_t first_cells = cell_count(c, burin_ir_operand(c->ir, node, 0));
    if (op == BURIN_IR_OP_EXTRACT)
        return operand(c, node, 0, part_at(c, node, 0) + index);
    if (op == BURIN_IR_OP_INSERT)
        return index - part_at(c, node, 1) < first_cells
                   ? operand(c, node, 0, index - part_at(c, node, 1))
                   : operand(c, node, 1, index);
    if (op == BURIN_IR_OP_SHUFFLE)
        index = number(c, node, 2 + index);
    return joined_cell(c, node, index == UINT32_MAX ? 0 : index);
}

static bool is_arithmetic(const char *name)
{
    size_t count = sizeof arithmetic / sizeof *arithmetic;
    while (count && !IS(name, arithmetic[count - 1]))
        count--;
    return count;
}

static bool only_moves(burin_ir_opcode op)
{
    switch (op) {
    case BURIN_IR_OP_CONSTRUCT:
    case BURIN_IR_OP_EXTRACT:
    case BURIN_IR_OP_INSERT:
    case BURIN_IR_OP_SHUFFLE:
    case BURIN_IR_OP_LOAD_REGISTER:
    case BURIN_IR_OP_COPY_LOGICAL:
        return true;
    default:
        return false;
    }
}

bool emit_data(const compiler *c, burin_node node)
{
    const burin_ir_opcode op = opcode(c, node);
    const bool is_move = only_moves(op);
    const bool is_store = op == BURIN_IR_OP_STORE_REGISTER;
    const burin_node result = is_store ? burin_ir_operand(c->ir, node, 0) : node;
    if (op == BURIN_IR_OP_REGISTER ||
        (!is_store && is_move && burin_ir_source_of(c->ir, node, false).value != node))
        return true;
    if (!is_move && !is_store && op != BURIN_IR_OP_BITCAST && !find_pair(op) &&
        !is_arithmetic(burin_ir_op(c->ir, node)))
        return false;
    for (uint32_t i = 0; i < cell_count(c, result); i++) {
        printf("    %s = ", cell(c, result, i).text);
        if (is_store || is_move)
            printf("%s", (is_store ? operand(c, node, 1, i) : moved_cell(c, node, op, i)).text);
        else if (op == BURIN_IR_OP_BITCAST)
            emit_bitcast(c, node, i);
        else
            emit_arithmetic(c, node, i);
        printf(";\n");
    }
    return true;
}
