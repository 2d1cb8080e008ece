/* Finds what HLSL legalisation has yet to remove. */
#include "passes/lower/hlsl/check.h"

#include "analysis/descriptors.h"
#include "ir/image_operands.h"
#include "passes/lower/hlsl/resource_flow.h"
#include "passes/resources/split_descriptors.h"

enum { SOURCE_LANGUAGE_HLSL = 5, DEBUG_COMPILATION_UNIT = 1, UNIT_LANGUAGE = 5 };

/* Returns why Vulkan forbids a global variable, or NULL. */
static const char *declaration_fault(const burin_module *m, burin_ref var)
{
    if (burin_op_of(m, var) != BURIN_OP_VAR)
        return NULL;
    const uint32_t storage = burin_storage_of(m, var);
    const bool is_opaque = storage == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    if (!is_opaque && storage != BURIN_STORAGE_CLASS_UNIFORM &&
        storage != BURIN_STORAGE_CLASS_STORAGE_BUFFER)
        return NULL;
    const burin_ref type = burin_pointee_of(m, var);
    const burin_ref element = burin_without_arrays(m, type);
    const bool is_struct = burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT;
    if (is_opaque && !(burin_info(m, element).traits & BURIN_HOLDS_HANDLE))
        return "a uniform that is not a resource must be in a buffer";
    if (is_opaque && is_struct)
        return "an array of structs of resources needs a constant length";
    if (is_struct && burin_arg_count(m, element) &&
        !burin_is_decorated(m, element, BURIN_DECORATION_OFFSET))
        return "the members of its buffer have no offsets";
    return type != element && burin_arg(m, type, 0) != element
               ? "its arrays of resources cannot be flattened into one"
               : NULL;
}

/* glslang names the language only in the debug info, if it writes any. */
static bool is_from_hlsl(const burin_module *m)
{
    const bool has_debug_info = burin_may_contain(m, BURIN_OP_DEBUG);
    burin_for_declarations(ref, m) {
        const burin_op op = burin_op_of(m, ref);
        uint32_t language = 0;
        if (op == BURIN_OP_SOURCE)
            language = burin_literal_arg(m, ref, 0);
        else if (op == BURIN_OP_DEBUG && burin_literal_arg(m, ref, 1) == DEBUG_COMPILATION_UNIT &&
                 burin_arg_count(m, ref) > UNIT_LANGUAGE)
            burin_known_index(m, burin_arg(m, ref, UNIT_LANGUAGE), &language);
        if (language == SOURCE_LANGUAGE_HLSL || (op == BURIN_OP_VAR && !has_debug_info))
            return language == SOURCE_LANGUAGE_HLSL;
    }
    return false;
}

burin_hlsl_survey burin_survey_hlsl(const burin_module *m)
{
    burin_hlsl_survey found = {.is_hlsl = is_from_hlsl(m)};
    if (!found.is_hlsl)
        return found;
    uint32_t functions = 0;
    burin_for_declarations(ref, m) {
        found.has_illegal_declaration |= declaration_fault(m, ref) != NULL;
        functions += burin_op_of(m, ref) == BURIN_OP_FUNC;
    }
    found.has_several_functions = functions > 1;
    return found;
}

bool burin_drop_illegal_declarations(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_refs vars = {0};
    burin_for_declarations(ref, m)
        if (declaration_fault(m, ref))
            burin_push(m->scratch, vars, ref);
    if (vars.count)
        burin_remove_unused_descriptors(c, &vars);
    return vars.count;
}

static bool has_varying_operand(const burin_module *m, burin_ref inst, uint32_t bit)
{
    const uint32_t at = burin_find_image_operand(m, inst, bit, NULL);
    return at && !burin_has_flag(m, burin_arg(m, inst, at), BURIN_GLOBAL);
}

static bool has_varying_constant_offset(const burin_module *m, burin_ref inst)
{
    return has_varying_operand(m, inst, BURIN_IMAGE_OPERANDS_CONST_OFFSET) ||
           has_varying_operand(m, inst, BURIN_IMAGE_OPERANDS_CONST_OFFSETS);
}

bool burin_has_varying_offset(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (has_varying_constant_offset(m, ref) ||
                (has_varying_operand(m, ref, BURIN_IMAGE_OPERANDS_OFFSET) &&
                 !burin_has_variant(burin_op_of(m, ref), BURIN_VARIANT_GATHER)))
                return true;
    return false;
}

static void check_instruction(const burin_resource_flow *f, burin_ref inst)
{
    burin_module *m = f->m;
    const burin_op op = burin_op_of(m, inst);
    if (has_varying_constant_offset(m, inst))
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
        if (declaration_fault(m, ref))
            burin_cannot_legalize(m, ref, declaration_fault(m, ref));
        check_instruction(&flow, ref);
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            check_instruction(&flow, ref);
    return false;
}
