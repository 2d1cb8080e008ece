/* Confirms that a module is at its target's machine level. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "analysis/refusal.h"
#include "ir/shape.h"
#include "passes/driver_hooks.h"
#include "passes/lower/bools.h"
#include "passes/lower/math/math.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/scalarize.h"
#include "passes/lower/subgroups/subgroups.h"
#include "passes/lower/texture/texture.h"
#include "passes/lower/undef_to_zero.h"
#include "passes/machine/access_shapes.h"
#include "passes/machine/machine.h"
#include "passes/opt/algebra/internal_arithmetic.h"

static bool fail_variable(burin_module *m, burin_ref var)
{
    const burin_enumerant *storage = burin_find_enumerant(
        burin_enumeration_of(BURIN_KIND_STORAGE_CLASS), burin_storage_of(m, var));
    return burin_fail_unsupported(
        m, "the variable '%.60s' is in %s storage, which cannot be lowered to machine level",
        burin_name_of_variable(m, var), storage ? storage->name : "unknown");
}

static bool is_variable(burin_op op)
{
    return op == BURIN_OP_VAR || op == BURIN_OP_UNTYPED_VARIABLE_KHR;
}

/* A descriptor heap is read through the pointers that SPIR-V has for it. */
static bool goes_through_pointer(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_LOAD)
        return !(burin_value_info(m, ref).traits & BURIN_HOLDS_HANDLE);
    return (burin_category_of(op) == BURIN_CATEGORY_MEMORY && op != BURIN_OP_VAR) ||
           op == BURIN_OP_MODF_STORE || op == BURIN_OP_FREXP_STORE ||
           burin_category_of(op) == BURIN_CATEGORY_POINTER || burin_has_atomic_intrinsic(op);
}

/* Encoded floats, and narrow numbers that may only be stored. */
static bool is_pass_through(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_ENCODED_FLOAT || info.traits & m->storage_only;
}

/* `most` holds the largest width and size, among the result and the operands. */
static bool is_too_wide(const burin_pass_context *c, burin_ref ref, burin_type_info most)
{
    const burin_module *m = c->m;
    if (most.rows == 1)
        return false;
    const burin_op op = burin_op_of(m, ref);
    const bool is_geometry = burin_category_of(op) == BURIN_CATEGORY_LINEAR_ALGEBRA;
    /* Moving and storing are no arithmetic. */
    return most.columns ||
           ((is_geometry || burin_is(m, ref, BURIN_COMPONENTWISE)) &&
            most.rows > burin_components_allowed(
                            burin_limit_components(c, BURIN_OMITTED, BURIN_OMITTED), most.bits) &&
            op != BURIN_OP_COPY && !burin_is_only_for_storing(m, ref));
}

static bool is_in_lacking_class(const burin_module *m, burin_ref ref, const burin_expansion *table,
                                const char *names, uint32_t lacking)
{
    const burin_expansion *expansion = lacking ? burin_find_expansion(m, table, ref) : NULL;
    return expansion && burin_expansion_is_in(expansion, names, lacking);
}

static bool is_lacking(const burin_pass_context *c, burin_ref ref)
{
    const burin_module *m = c->m;
    const burin_target *target = c->target;
    const burin_op op = burin_op_of(m, ref);
    const unsigned widths = burin_widths_in(m) & BURIN_WIDE_WIDTHS ? burin_widths_at(m, ref) : 0;
    /* A device address is cast from two words, whatever the target computes with. */
    if (burin_lacks_feature_for(c, op) || (target->lacks_math && burin_math_is_lacking(c, ref)) ||
        (widths & burin_lacking_widths(target) & BURIN_WIDE_WIDTHS && op != BURIN_OP_BITCAST))
        return true;
    if (widths & BURIN_DOUBLE &&
        is_in_lacking_class(m, ref, burin_fp64_expansions, BURIN_FLOAT64_CLASS_NAMES,
                            target->lacks_float64))
        return true;
    if (widths & BURIN_INT64)
        return is_in_lacking_class(m, ref, burin_int64_expansions, BURIN_INT64_CLASS_NAMES,
                                   target->lacks_int64);
    return burin_category_of(op) == BURIN_CATEGORY_INTEGER_DIVISION && !target->integer_division;
}

static bool check_arithmetic(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    burin_type_info most = burin_value_info(m, ref);
    burin_for_args(arg, m, ref) {
        const burin_type_info info = burin_value_info(m, *arg);
        /* What has no rows is a cooperative matrix or the like. */
        if (!info.rows || is_pass_through(m, *arg))
            return true;
        most.bits = info.bits > most.bits ? info.bits : most.bits;
        most.rows = info.rows > most.rows ? info.rows : most.rows;
        most.columns |= info.columns;
    }
    const bool is_wide = is_too_wide(c, ref, most);
    if (is_pass_through(m, ref) || (!is_wide && !is_lacking(c, ref)) ||
        burin_driver_keeps(c, ref, is_wide))
        return true;
    return burin_fail_unsupported(m, "%s is left%s", burin_op_name(m, ref),
                                  is_wide ? " with more components than the target computes at once"
                                          : ", which the target lacks");
}

static bool is_lacking_in_meshes(const burin_pass_context *c, burin_op op)
{
    switch (op) {
    case BURIN_OP_EMIT_MESH_TASKS_EXT:
    case BURIN_OP_SET_MESH_OUTPUTS_EXT:
    case BURIN_OP_WRITE_PACKED_PRIMITIVE_INDICES4X8NV:
        return true;
    case BURIN_OP_PAYLOAD_ATOMIC:
    case BURIN_OP_PAYLOAD_ATOMIC_SWAP:
        return !c->target->payload_atomics;
    case BURIN_OP_LOAD_PER_PRIMITIVE_OUTPUT:
        return !c->target->mesh_output_memory;
    case BURIN_OP_LOAD_PER_VERTEX_OUTPUT:
        return !c->target->mesh_output_memory &&
               !burin_may_be_stage(c->m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL);
    default:
        return false;
    }
}

static bool check_access(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    if (burin_is_legal_access(c, ref) && !burin_is_vector_access(m, ref, c->target->scalar_io))
        return true;
    const burin_type_info info = burin_value_info(m, burin_data_of_access(m, ref));
    return burin_fail_unsupported(
        m, "%s of %u x %u bits is left, and the target lacks that size or alignment",
        burin_op_name(m, ref), info.rows, info.bits);
}

static bool check_operation(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CALL && !(burin_steps_done(m) & BURIN_DID_PATCH_FUNCTION) &&
        !(c->target->preamble_size && burin_calls_preamble(m, ref)))
        return burin_fail_unsupported(m, "a call cannot be inlined, and machine level has none");
    if (!burin_check_texturing(c, ref) || !burin_check_varying_built_ins(c, ref))
        return false;
    if (goes_through_pointer(m, ref) || op == BURIN_OP_LOAD_DESCRIPTOR ||
        is_lacking_in_meshes(c, op))
        return burin_fail_unsupported(m, "%s is left, which machine level lacks",
                                      burin_op_name(m, ref));
    if (burin_intrinsic_mode(op) && !check_access(c, ref))
        return false;
    if ((c->target->lacks_subgroup &&
         burin_subgroup_classes_of(m, ref) & c->target->lacks_subgroup) ||
        (!c->target->terminate && (op == BURIN_OP_KILL || op == BURIN_OP_TERMINATE_INVOCATION)))
        return burin_refuse_to(m, "lower", ref, "the target lacks it");
    return true;
}

static bool check_instruction(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (is_variable(op))
        return fail_variable(m, ref);
    if (c->target->booleans != BURIN_NATIVE_BOOLEANS && burin_holds_bool(m, ref))
        return burin_refuse_to(m, "lower", ref, "the target has no registers for booleans");
    if (!c->target->undefined_values && burin_takes_undefined_value(m, ref))
        return burin_fail_unsupported(m, "%s takes an undefined value, which the target lacks",
                                      burin_op_name(m, ref));
    if (burin_op_table[op].signature)
        return check_arithmetic(c, ref);
    return burin_op_is(op, BURIN_MOVES_DATA | BURIN_IS_MARKER | BURIN_IS_JUMP) ||
           check_operation(c, ref);
}

bool burin_check_machine_level(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_for_declarations(ref, m) {
        if (is_variable(burin_op_of(m, ref)))
            return fail_variable(m, ref);
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST)
            return burin_fail_unsupported(
                m, "a specialisation constant is left, which machine level lacks");
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            check_instruction(c, ref);
    burin_check_formats(c);
    burin_check_rasterizer(c);
    return !burin_failed(m);
}
