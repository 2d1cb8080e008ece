/* A lowering of the back end's own. The host gives no GlobalInvocationId, so this computes it. It
 * runs before burin lowers arithmetic, so it may build vectors, and its result is optimised. */
#include "to_c.h"

enum { WORKGROUP_ID = 26, LOCAL_INVOCATION_ID = 27, GLOBAL_INVOCATION_ID = 28 }; /* SPIR-V's. */

static burin_node build(burin_ir *ir, burin_node before, burin_ir_opcode op, burin_node a,
                        burin_node b)
{
    const burin_node operands[] = {a, b};
    return burin_ir_build_op(ir, before, op, burin_ir_type(ir, before), operands, b ? 2 : 1);
}

static burin_node built_in(burin_ir *ir, burin_node before, uint32_t number)
{
    return build(ir, before, BURIN_IR_OP_SYSTEM_VALUE, burin_ir_literal(ir, number), 0);
}

static burin_node workgroup_size(const compiler *c, burin_node type)
{
    static const char *const questions[] = {"workgroup-size-x", "workgroup-size-y",
                                            "workgroup-size-z"};
    burin_node sizes[3];
    for (size_t i = 0; i < 3; i++)
        sizes[i] = burin_ir_constant(c->ir, burin_ir_operand(c->ir, type, 0),
                                     ask(c, questions[i], find_entry(c), 0));
    return burin_ir_build_op(c->ir, 0, BURIN_IR_OP_CONST_COMPOSITE, type, sizes, 3);
}

/* A failed edit is sticky, and burin validates the module after the pass, so nothing is checked. */
burin_status lower_global_id(burin_ir *ir, void *user)
{
    const compiler *c = user;
    for_list(node, c, burin_ir_operand(ir, find_entry(c), 1)) {
        if (opcode(c, node) != BURIN_IR_OP_SYSTEM_VALUE ||
            burin_ir_index_of(ir, node, BURIN_IR_INDEX_BUILT_IN) != GLOBAL_INVOCATION_ID)
            continue;
        const burin_node size = workgroup_size(c, burin_ir_type(ir, node));
        const burin_node first =
            build(ir, node, BURIN_IR_OP_IMUL, built_in(ir, node, WORKGROUP_ID), size);
        const burin_node local = built_in(ir, node, LOCAL_INVOCATION_ID);
        burin_ir_replace(ir, node, build(ir, node, BURIN_IR_OP_IADD, first, local));
    }
    return BURIN_OK;
}
