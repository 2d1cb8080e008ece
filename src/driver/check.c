/* Confirms that a module is at its target's machine level. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "driver/driver.h"
#include "ir/shape.h"
#include "lower/scalarize.h"

static bool refuse_variable(burin_module *m, burin_ref var)
{
    const burin_enumerant *storage = burin_find_enumerant(
        burin_enumeration_of(BURIN_KIND_STORAGE_CLASS), burin_storage_of(m, var));
    return burin_refuse(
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
    return (op >= BURIN_OP_DEREF && op <= BURIN_OP_COPY_MEMORY) || op == BURIN_OP_MODF_STORE ||
           op == BURIN_OP_FREXP_STORE ||
           (op >= BURIN_OP_IMAGE_TEXEL_POINTER && op <= BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN) ||
           burin_has_atomic_row(op);
}

static bool is_too_wide(const burin_module *m, burin_ref ref, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    if (info.columns)
        return true;
    /* Moving and storing are no arithmetic. */
    const burin_op op = burin_op_of(m, ref);
    return burin_is(m, ref, BURIN_COMPONENTWISE) && info.rows > burin_lanes_allowed(m, info.bits) &&
           op != BURIN_OP_COPY && info.kind != BURIN_CLASS_BOOL &&
           !burin_is_only_for_storing(m, ref);
}

static bool is_lacking_arithmetic(const burin_module *m, burin_ref ref)
{
    if (!burin_op_table[burin_op_of(m, ref)].signature)
        return false;
    bool is_lacking = false;
    burin_for_args(arg, m, ref) {
        /* Cooperative matrices and encoded floats are only carried. */
        const burin_type_info info = burin_value_info(m, *arg);
        if (info.kind == BURIN_CLASS_ENCODED_FLOAT || info.traits & m->storage_only)
            return false;
        is_lacking |= is_too_wide(m, ref, *arg);
    }
    const burin_type_info result = burin_value_info(m, ref);
    return result.kind != BURIN_CLASS_ENCODED_FLOAT && !(result.traits & m->storage_only) &&
           (is_lacking || is_too_wide(m, ref, ref));
}

static bool check_instruction(burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (is_variable(op))
        return refuse_variable(m, ref);
    if (goes_through_pointer(m, ref) || op == BURIN_OP_LOAD_DESCRIPTOR)
        return burin_refuse(m, "%s is left, which machine level lacks", burin_op_name(m, ref));
    return !is_lacking_arithmetic(m, ref) ||
           burin_refuse(m, "%s is left with more components than the target computes at once",
                        burin_op_name(m, ref));
}

bool burin_check_machine_level(burin_module *m)
{
    burin_for_declarations(ref, m) {
        if (is_variable(burin_op_of(m, ref)))
            return refuse_variable(m, ref);
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST)
            return burin_refuse(m, "a specialisation constant is left, which machine level lacks");
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            check_instruction(m, ref);
    return !burin_failed(m);
}
