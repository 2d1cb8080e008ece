/* Every marker becomes a label and every jump a goto. A barrier returns to the host, which calls
 * again once the whole workgroup has arrived. */
#include "to_c.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void emit_goto(burin_node label)
{
    printf("goto l%" PRIu32 ";\n", label);
}

static void emit_switch(const compiler *c, burin_node opener)
{
    printf("    switch (%s) {\n", operand(c, opener, 0, 0).text);
    for (burin_node part = burin_ir_part(c->ir, opener); IS(burin_ir_op(c->ir, part), "case");
         part = burin_ir_part(c->ir, part)) {
        const burin_node values = burin_ir_operand(c->ir, part, 0);
        for (uint32_t i = 0; i < burin_ir_operand_count(c->ir, values); i++)
            printf("    case %s:\n", operand(c, values, i, 0).text);
        printf("%s        ", burin_ir_is(c->ir, part, "default") ? "    default:\n" : "");
        emit_goto(part);
    }
    printf("    }\n");
}

static void emit_marker(const compiler *c, burin_node marker, const char *op)
{
    printf("l%" PRIu32 ":;\n", marker);
    if (IS(op, "switch"))
        emit_switch(c, marker);
    if (!IS(op, "if"))
        return;
    printf("    if (!%s) ", operand(c, marker, 0, 0).text);
    emit_goto(burin_ir_part(c->ir, marker));
}

void emit_resumption(const compiler *c)
{
    printf("    const uint32_t resume = self->resume;\n    self->resume = 0;\n");
    for_list(node, c, c->function) {
        if (!IS(burin_ir_op(c->ir, node), "control_barrier"))
            continue;
        printf("    if (resume == %" PRIu32 ") ", node);
        emit_goto(node);
    }
}

/* Invocations run one at a time, so memory needs no barrier of its own. */
bool emit_control(const compiler *c, burin_node node, const char *op)
{
    if (burin_ir_is(c->ir, node, "marker")) {
        emit_marker(c, node, op);
    } else if (IS(op, "jump") || IS(op, "jump_if")) {
        printf("    ");
        if (IS(op, "jump_if"))
            printf("if (%s%s) ", burin_ir_is(c->ir, node, "negated") ? "!" : "",
                   operand(c, node, 1, 0).text);
        emit_goto(burin_ir_operand(c->ir, node, 0));
    } else if (IS(op, "control_barrier")) {
        printf("    self->resume = %" PRIu32 ";\n    return true;\nl%" PRIu32 ":;\n", node, node);
    } else if (IS(op, "return") || IS(op, "unreachable")) {
        printf("    return false;\n");
    } else {
        return IS(op, "memory_barrier");
    }
    return true;
}
