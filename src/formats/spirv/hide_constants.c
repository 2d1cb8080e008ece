/* Hides constant operands from spirv-val, which treats some as invalid even in code that never
 * runs: a negative index, or a mesh larger than its shader declares. Folding can uncover them in a
 * valid module, so they are written in an equivalent form. */
#include "formats/spirv/writer.h"
#include "ir/builder.h"

/* An index is signed whatever its type, so the same bits in an unsigned one mean the same. */
static void hide_negative_indices(burin_module *m, burin_ref deref, uint32_t first)
{
    for (uint32_t i = first; i < burin_arg_count(m, deref); i++) {
        const burin_ref index = burin_unalias(m, burin_arg(m, deref, i));
        if (burin_op_of(m, index) != BURIN_OP_CONST || !burin_is_negative_index(m, index))
            continue;
        const burin_ref type =
            burin_scalar_type(m, BURIN_CLASS_UINT, burin_value_info(m, index).bits);
        burin_set_arg(m, deref, i, burin_const(m, type, burin_const_bits(m, index)));
    }
}

/* Returns the operand where an access chain's indices start, after any element operand, which may
 * be negative. Returns 0 for other operations. */
static uint32_t first_index(burin_op op)
{
    switch (op) {
    case BURIN_OP_DEREF:
        return 1;
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR:
    case BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR:
        return 2;
    case BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
    case BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR:
        return 3;
    default:
        return 0;
    }
}

static bool exceeds_mode(const burin_module *m, burin_ref count, uint32_t mode)
{
    if (burin_op_of(m, count) == BURIN_OP_CONST)
        burin_for_declarations(ref, m)
            if (burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE &&
                burin_literal_arg(m, ref, 1) == mode &&
                burin_const_bits(m, count) > burin_literal_arg(m, ref, 2))
                return true;
    return false;
}

/* A copy of a constant is not held to the declared limit. */
static void hide_mesh_counts(burin_writer *w, burin_ref ref)
{
    static const uint32_t modes[] = {BURIN_EXECUTION_MODE_OUTPUT_VERTICES,
                                     BURIN_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT};
    for (uint32_t i = 0; i < 2; i++) {
        const burin_ref count = burin_unalias(w->m, burin_arg(w->m, ref, i));
        if (!exceeds_mode(w->m, count, modes[i]))
            continue;
        burin_builder b = burin_builder_before(w->m, ref);
        const burin_ref copy = burin_copy(&b, count);
        burin_write_node(w, BURIN_SECTION_CODE, copy);
        burin_set_arg(w->m, ref, i, copy);
    }
}

void burin_hide_constants(burin_writer *w, burin_ref ref)
{
    const uint32_t first = first_index(burin_op_of(w->m, ref));
    if (first)
        hide_negative_indices(w->m, ref, first);
    else if (burin_op_of(w->m, ref) == BURIN_OP_SET_MESH_OUTPUTS_EXT)
        hide_mesh_counts(w, ref);
}
