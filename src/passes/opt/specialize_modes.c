/* Updates and checks execution modes after specialization: the workgroup size, and a mesh's
 * limits. */
#include "ir/capabilities.h"
#include "ir/ir.h"
#include "ir/validate.h"
#include "passes/opt/specialize.h"

enum { QUAD = 4 };

static bool is_mode(const burin_module *m, burin_ref ref, uint32_t mode)
{
    return burin_is_execution_mode(m, ref) && burin_literal_arg(m, ref, 1) == mode;
}

static burin_ref workgroup_size(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if ((burin_op_of(m, ref) == BURIN_OP_CONST_COMPOSITE ||
             burin_op_of(m, ref) == BURIN_OP_SPEC_COMPOSITE) &&
            burin_arg_count(m, ref) == 3 &&
            burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE)
            return ref;
    return 0;
}

static bool has_mode(const burin_module *m, burin_ref func, uint32_t mode)
{
    burin_for_declarations(ref, m)
        if (is_mode(m, ref, mode) && (!func || burin_arg(m, ref, 0) == func))
            return true;
    return false;
}

/* The three lengths start at operand `first`. They apply to `func`, or to every entry point. */
static void check_workgroup_size(burin_module *m, burin_ref holder, uint32_t first, burin_ref func)
{
    uint32_t size[3];
    for (uint32_t i = 0; i < 3; i++) {
        const burin_inst *length = burin_at(m, burin_arg(m, holder, first + i));
        size[i] = length->op == BURIN_OP_CONST
                      ? length->bits.low
                      : QUAD; /* An unknown length must pass every check. */
    }
    if (!size[0] || !size[1] || !size[2])
        burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                             "these specialisation constants make the workgroup's size 0");
    if (!burin_find_capability(m, BURIN_CAPABILITY_COMPUTE_DERIVATIVE_GROUP_QUADS_KHR) &&
        !burin_find_capability(m, BURIN_CAPABILITY_COMPUTE_DERIVATIVE_GROUP_LINEAR_KHR))
        return;
    if ((size[0] | size[1]) % 2 &&
        has_mode(m, func, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR))
        burin_fail_specialization(m,
                                  "derivatives in quads need a workgroup of even width and height");
    if (size[0] * size[1] * size[2] % QUAD &&
        has_mode(m, func, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_LINEAR_KHR))
        burin_fail_specialization(m, "derivatives need a workgroup whose size is a multiple of 4");
}

/* The built-in overrides the execution mode, but reflection reads the mode. */
static void restate_workgroup_size(burin_module *m)
{
    const burin_ref size = workgroup_size(m);
    if (size)
        check_workgroup_size(m, size, 0, 0);
    burin_for_declarations(ref, m) {
        if (is_mode(m, ref, BURIN_EXECUTION_MODE_LOCAL_SIZE_ID))
            check_workgroup_size(m, ref, 2, burin_arg(m, ref, 0));
        if (!is_mode(m, ref, BURIN_EXECUTION_MODE_LOCAL_SIZE) ||
            burin_op_of(m, size) != BURIN_OP_CONST_COMPOSITE)
            continue;
        for (uint32_t i = 0; i < 3; i++) {
            const burin_inst length = *burin_at(m, burin_arg(m, size, i));
            if (length.op == BURIN_OP_CONST)
                burin_set_arg(m, ref, 2 + i, burin_literal(m, length.bits.low));
        }
    }
}

/* Checks only the entry block, since a count elsewhere may be in code that these values disable. */
static void check_mesh_counts(burin_module *m, burin_ref mode, uint32_t operand, const char *what)
{
    const burin_ref body = burin_body(m, burin_arg(m, mode, 0));
    const uint32_t limit = burin_literal_arg(m, mode, 2);
    for (burin_ref ref = burin_next(m, body);
         !burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_TERMINATOR); ref = burin_next(m, ref)) {
        const burin_ref count =
            burin_op_of(m, ref) == BURIN_OP_SET_MESH_OUTPUTS_EXT ? burin_arg(m, ref, operand) : 0;
        if (burin_op_of(m, count) == BURIN_OP_CONST && burin_const_bits(m, count) > limit)
            burin_fail_specialization(m, "the mesh has %llu %s, and its shader declares at most %u",
                                      (unsigned long long)burin_const_bits(m, count), what,
                                      (unsigned)limit);
    }
}

static void check_meshes(burin_module *m)
{
    burin_for_declarations(ref, m) {
        if (is_mode(m, ref, BURIN_EXECUTION_MODE_OUTPUT_VERTICES))
            check_mesh_counts(m, ref, 0, "vertices");
        else if (is_mode(m, ref, BURIN_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT))
            check_mesh_counts(m, ref, 1, "primitives");
    }
}

static bool may_have_workgroup(const burin_module *m)
{
    const uint64_t without = burin_stage_bit(BURIN_EXECUTION_MODEL_VERTEX) |
                             burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT);
    return !m->stages_seen || m->stages_seen & ~without;
}

void burin_specialize_modes(burin_module *m)
{
    if (!may_have_workgroup(m))
        return;
    restate_workgroup_size(m);
    if (!burin_failed(m) && burin_may_contain(m, BURIN_OP_SET_MESH_OUTPUTS_EXT))
        check_meshes(m);
}
