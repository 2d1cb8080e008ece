/* Reports what HLSL legalisation was meant to remove, and is still there. */
#include "analysis/descriptors.h"
#include "ir/image_operands.h"
#include "passes/lower/hlsl/resource_flow.h"

static void check_descriptor(burin_module *m, burin_ref var)
{
    burin_descriptor found;
    if (!burin_find_descriptor(m, var, &found) || !found.element)
        return;
    const burin_ref type = burin_variable_data_type(m, var);
    if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT &&
        burin_op_of(m, found.element) == BURIN_OP_TYPE_STRUCT)
        burin_cannot_legalize(m, var, "an array of structs of resources needs a constant length");
    else if (type != found.element && burin_arg(m, type, 0) != found.element)
        burin_cannot_legalize(m, var, "its arrays of resources cannot be flattened into one");
}

static bool has_varying_operand(const burin_module *m, burin_ref inst, uint32_t bit)
{
    const uint32_t at = burin_find_image_operand(m, inst, bit, NULL);
    return at && !burin_has_flag(m, burin_arg(m, inst, at), BURIN_GLOBAL);
}

static void check_instruction(const burin_resource_flow *f, burin_ref inst)
{
    burin_module *m = f->m;
    const burin_op op = burin_op_of(m, inst);
    if (has_varying_operand(m, inst, BURIN_IMAGE_OPERANDS_CONST_OFFSET) ||
        has_varying_operand(m, inst, BURIN_IMAGE_OPERANDS_CONST_OFFSETS))
        burin_cannot_legalize(m, inst, "its offsets must be constants; is [unroll] missing?");
    const burin_ref held = op == BURIN_OP_VAR      ? burin_pointee_of(m, inst)
                           : op == BURIN_OP_SELECT ? burin_type_of(m, inst)
                                                   : 0;
    if (!f->has_variable_pointers && burin_is_pointer_type(m, held) &&
        burin_info(m, held).traits & BURIN_HOLDS_HANDLE)
        burin_cannot_legalize(m, inst, "it holds a pointer to something other than a resource");
}

bool burin_check_legalized(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_resource_flow flow = burin_start_resource_flow(m);
    const burin_ref carrier = burin_find_illegal_carrier(&flow);
    if (carrier)
        return burin_cannot_legalize(m, carrier, "it holds a resource");
    burin_for_declarations(ref, m) {
        check_descriptor(m, ref);
        check_instruction(&flow, ref);
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            check_instruction(&flow, ref);
    return false;
}
