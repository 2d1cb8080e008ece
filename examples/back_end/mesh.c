/* The counts and outputs of task and mesh shaders. The host's `mesh` memory holds the counts in its
 * first slot of 16 bytes. The output slots of vertex and primitive 0 follow, then those of 1, and
 * so on. */
#include "to_c.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t output_slots(const compiler *c)
{
    for_list(node, c, 0)
        if (opcode(c, node) == BURIN_IR_OP_OUTPUT_SLOTS)
            return burin_ir_bits(c->ir, burin_ir_operand(c->ir, node, 0));
    return 0;
}

static void emit_output(const compiler *c, burin_node node)
{
    const burin_node data = burin_ir_operand(c->ir, node, 2);
    for (uint32_t i = 0; i < cell_count(c, data); i++)
        printf("    store(group->mesh, 16 * (1 + %s * %" PRIu64 " + %s + %" PRIu32 ") + %" PRIu32
               ", 32, %s);\n",
               operand(c, node, 0, 0).text, output_slots(c), operand(c, node, 1, 0).text,
               burin_ir_index_of(c->ir, node, BURIN_IR_INDEX_BASE),
               4 * (burin_ir_index_of(c->ir, node, BURIN_IR_INDEX_COMPONENT) + i),
               operand(c, node, 2, i).text);
}

bool emit_mesh(const compiler *c, burin_node node)
{
    switch (opcode(c, node)) {
    case BURIN_IR_OP_LAUNCH_MESHES:
    case BURIN_IR_OP_SET_MESH_COUNTS:
        for (uint32_t i = 0; i < burin_ir_operand_count(c->ir, node); i++)
            printf("    store(group->mesh, %" PRIu32 ", 32, %s);\n", 4 * i,
                   operand(c, node, i, 0).text);
        return true;
    case BURIN_IR_OP_STORE_PER_VERTEX_OUTPUT:
    case BURIN_IR_OP_STORE_PER_PRIMITIVE_OUTPUT:
        emit_output(c, node);
        return true;
    default:
        return false;
    }
}
