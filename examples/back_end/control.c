/* Every marker becomes a label and every jump a goto. A barrier returns to the host, which calls
 * again once the whole workgroup has arrived. */
#include "to_c.h"

#include <inttypes.h>
#include <stdio.h>

static void emit_goto(burin_node label)
{
    printf("goto l%" PRIu32 ";\n", label);
}

static void emit_switch(const compiler *c, burin_node opener)
{
    printf("    switch (%s) {\n", operand(c, opener, 0, 0).text);
    for (burin_node part = burin_ir_part(c->ir, opener); opcode(c, part) == BURIN_IR_OP_CASE;
         part = burin_ir_part(c->ir, part)) {
        const burin_node values = burin_ir_operand(c->ir, part, 0);
        for (uint32_t i = 0; i < burin_ir_operand_count(c->ir, values); i++)
            printf("    case %s:\n", operand(c, values, i, 0).text);
        printf("%s        ", burin_ir_is(c->ir, part, "default") ? "    default:\n" : "");
        emit_goto(part);
    }
    printf("    }\n");
}

static void emit_marker(const compiler *c, burin_node marker)
{
    printf("l%" PRIu32 ":;\n", marker);
    if (opcode(c, marker) == BURIN_IR_OP_SWITCH)
        emit_switch(c, marker);
    if (opcode(c, marker) != BURIN_IR_OP_IF)
        return;
    printf("    if (!%s) ", operand(c, marker, 0, 0).text);
    emit_goto(burin_ir_part(c->ir, marker));
}

void emit_resumption(const compiler *c)
{
    printf("    const uint32_t resume = self->resume;\n    self->resume = 0;\n");
    for_list(node, c, c->function) {
        if (opcode(c, node) != BURIN_IR_OP_CONTROL_BARRIER)
            continue;
        printf("    if (resume == %" PRIu32 ") ", node);
        emit_goto(node);
    }
}

/* Invocations run one at a time, so memory needs no barrier of its own. */
bool emit_control(const compiler *c, burin_node node)
{
    switch (opcode(c, node)) {
    case BURIN_IR_OP_JUMP:
        printf("    ");
        emit_goto(burin_ir_operand(c->ir, node, 0));
        return true;
    case BURIN_IR_OP_JUMP_IF:
        printf("    if (%s%s) ", burin_ir_is(c->ir, node, "negated") ? "!" : "",
               operand(c, node, 1, 0).text);
        emit_goto(burin_ir_operand(c->ir, node, 0));
        return true;
    case BURIN_IR_OP_CONTROL_BARRIER:
        printf("    self->resume = %" PRIu32 ";\n    return true;\nl%" PRIu32 ":;\n", node, node);
        return true;
    case BURIN_IR_OP_MEMORY_BARRIER:
        return true;
    case BURIN_IR_OP_RETURN:
    case BURIN_IR_OP_UNREACHABLE:
        printf("    return false;\n");
        return true;
    default:
        if (!burin_ir_is(c->ir, node, "marker"))
            return false;
        emit_marker(c, node);
        return true;
    }
}
