/* Removes the operations that no entry point of the module may execute. Such a module is invalid as
 * it stands, so a valid one never changes. */
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

enum { SPIRV_1_3 = 0x10300 };

/* Easy to recognize in a debugger, and the same as spirv-opt's. */
#define MARKER_BITS UINT64_C(0xDEADBEEFDEADBEEF)

typedef struct abilities {
    bool has_derivatives, has_barriers;
} abilities;

static abilities find_abilities(const burin_module *m)
{
    const uint64_t with_workgroups = burin_stage_bit(BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) |
                                     burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE) |
                                     burin_stage_bit(BURIN_EXECUTION_MODEL_TASK_NV) |
                                     burin_stage_bit(BURIN_EXECUTION_MODEL_MESH_NV);
    return (abilities){
        .has_derivatives =
            burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT) ||
            burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR) ||
            burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_LINEAR_KHR),
        .has_barriers = m->version >= SPIRV_1_3 || m->stages_seen & with_workgroups};
}

static burin_ref remove_if_invalid(burin_builder *b, burin_ref inst, void *state)
{
    const abilities *stage = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_CONTROL_BARRIER && !stage->has_barriers) {
        m->report->warning = "removed a barrier, which the shader's stage does not have";
        burin_remove(m, inst);
        return inst;
    }
    if (stage->has_derivatives || (burin_category_of(op) != BURIN_CATEGORY_DERIVATIVE &&
                                   !burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD)))
        return 0;
    m->report->warning = "replaced a derivative or a sample with an implicit level by a constant, "
                         "because the shader's stage has no derivatives";
    const burin_ref type = burin_type_of(m, inst);
    return burin_info(m, type).rows ? burin_const_splat(m, type, MARKER_BITS)
                                    : burin_const_null(m, type);
}

bool burin_remove_invalid_ops(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* A library's functions may be called from any stage. */
    if (!m->stages_seen || burin_find_capability(m, BURIN_CAPABILITY_LINKAGE))
        return false;
    abilities stage = find_abilities(m);
    return burin_replace_each(m, remove_if_invalid, &stage, BURIN_INHERIT_NO_NAME);
}
