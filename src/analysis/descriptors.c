#include "analysis/descriptors.h"

#include "ir/decorations.h"
#include "ir/image_types.h"
#include "ir/shape.h"
#include "ir/types.h"

#include <string.h>

burin_ref burin_variable_data_type(const burin_module *m, burin_ref var)
{
    if (burin_op_of(m, var) == BURIN_OP_VAR)
        return burin_pointee_of(m, var);
    return burin_arg_count(m, var) > 1 ? burin_arg(m, var, 1) : 0;
}

static burin_descriptor_type type_of_handle(const burin_module *m, burin_ref type)
{
    const burin_op op = burin_op_of(m, type);
    if (op == BURIN_OP_TYPE_SAMPLER)
        return BURIN_DESCRIPTOR_SAMPLER;
    if (op == BURIN_OP_TYPE_ACCELERATION_STRUCTURE_KHR)
        return BURIN_DESCRIPTOR_ACCELERATION_STRUCTURE;
    if (op != BURIN_OP_TYPE_IMAGE && op != BURIN_OP_TYPE_SAMPLED_IMAGE)
        return BURIN_DESCRIPTOR_MUTABLE;
    const burin_ref image = op == BURIN_OP_TYPE_IMAGE ? type : burin_arg(m, type, 0);
    const uint32_t dim = burin_literal_arg(m, image, BURIN_IMAGE_DIM);
    const bool is_stored_to =
        burin_literal_arg(m, image, BURIN_IMAGE_SAMPLED) == BURIN_IMAGE_FOR_STORAGE;
    if (dim == BURIN_DIM_BUFFER)
        return is_stored_to ? BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER
                            : BURIN_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    if (dim == BURIN_DIM_SUBPASS_DATA)
        return BURIN_DESCRIPTOR_INPUT_ATTACHMENT;
    if (image != type)
        return BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    return is_stored_to ? BURIN_DESCRIPTOR_STORAGE_IMAGE : BURIN_DESCRIPTOR_SAMPLED_IMAGE;
}

bool burin_find_descriptor(const burin_module *m, burin_ref ref, burin_descriptor *found)
{
    if (!burin_is_variable(m, ref))
        return false;
    const burin_ref element = burin_without_arrays(m, burin_variable_data_type(m, ref));
    const unsigned traits = element ? burin_info(m, element).traits : 0;
    const uint32_t storage = burin_storage_of(m, ref);
    burin_descriptor_type type = BURIN_DESCRIPTOR_STORAGE_BUFFER;
    if (storage == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT && traits & BURIN_HOLDS_HANDLE)
        type = type_of_handle(m, element);
    else if (storage == BURIN_STORAGE_CLASS_UNIFORM && !(traits & BURIN_HOLDS_BUFFER_BLOCK))
        type = BURIN_DESCRIPTOR_UNIFORM_BUFFER;
    else if (storage != BURIN_STORAGE_CLASS_UNIFORM &&
             storage != BURIN_STORAGE_CLASS_STORAGE_BUFFER)
        return false;
    *found = (burin_descriptor){ref,
                                element,
                                {burin_get_decoration(m, ref, BURIN_DECORATION_DESCRIPTOR_SET, 0),
                                 burin_get_decoration(m, ref, BURIN_DECORATION_BINDING, 0)},
                                type};
    return true;
}

const char *burin_resource_name(const burin_module *m, burin_ref var)
{
    const char *own = burin_name_of(m, var);
    const burin_ref element = burin_without_arrays(m, burin_variable_data_type(m, var));
    return *own || burin_op_of(m, element) != BURIN_OP_TYPE_STRUCT ? own
                                                                   : burin_name_of(m, element);
}

const char *burin_descriptor_type_name(burin_descriptor_type type)
{
    const burin_enumerant *found =
        burin_find_enumerant(burin_enumeration_of(BURIN_INDEX_TYPE), type);
    return found ? found->name : "unknown";
}

const burin_binding_move *burin_find_move(const burin_binding_plan *plan, burin_binding_point to,
                                          burin_descriptor_type type)
{
    for (uint32_t i = 0; plan && i < plan->moves.count; i++) {
        const burin_binding_move *move = &plan->moves.items[i];
        if (burin_point_key(move->to) == burin_point_key(to) && move->type == type)
            return move;
    }
    return NULL;
}

static bool is_same_request(const burin_binding_move *a, const burin_binding_move *b)
{
    return a->type == b->type && burin_point_key(a->from) == burin_point_key(b->from) &&
           a->to.set == b->to.set && a->is_push_constants == b->is_push_constants &&
           a->is_element == b->is_element && a->element == b->element &&
           strcmp(a->name, b->name) == 0;
}

burin_binding_point burin_claim_binding(burin_binding_plan *plan, burin_binding_move move)
{
    move.to.binding = 0;
    burin_for_items(i, plan->moves) {
        const burin_binding_move *other = &plan->moves.items[i];
        if (is_same_request(other, &move))
            return other->to;
        if (other->to.set == move.to.set && other->to.binding >= move.to.binding)
            move.to.binding = other->to.binding + 1;
    }
    move.name = burin_arena_copy_text(plan->arena, move.name);
    if (move.name)
        burin_push(plan->arena, plan->moves, move);
    return move.to;
}
