/* Creates and interns types, and computes their summaries. */
#include "ir/types.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/decorations.h"

static burin_type_info scalar_info(burin_class kind, uint32_t bits, unsigned traits)
{
    return (burin_type_info){
        .kind = (uint8_t)kind, .bits = (uint8_t)bits, .rows = 1, .traits = (uint16_t)traits};
}

static burin_type_info integer_info(const burin_module *m, burin_ref type)
{
    uint32_t bits = burin_literal_arg(m, type, 0);
    unsigned narrow = bits == 8 ? BURIN_HOLDS_INT8 : 0;
    narrow |= bits == 16 ? BURIN_HOLDS_INT16 : 0;
    return scalar_info(burin_literal_arg(m, type, 1) ? BURIN_CLASS_SINT : BURIN_CLASS_UINT, bits,
                       narrow);
}

static burin_type_info float_info(const burin_module *m, burin_ref type)
{
    uint32_t bits = burin_literal_arg(m, type, 0);
    if (burin_arg_count(m, type) > 1)
        return scalar_info(BURIN_CLASS_ENCODED_FLOAT, bits, 0);
    return scalar_info(BURIN_CLASS_FLOAT, bits, bits == 16 ? BURIN_HOLDS_FLOAT16 : 0);
}

static burin_type_info container_info(const burin_module *m, burin_ref type, unsigned traits)
{
    burin_type_info info = {.traits = (uint16_t)traits};
    burin_for_args(arg, m, type) {
        if (!burin_is(m, *arg, BURIN_IS_TYPE))
            continue;
        burin_type_info member = burin_info(m, *arg);
        info.traits |= member.traits;
        if (member.depth >= info.depth)
            info.depth = (uint16_t)(member.depth + 1);
    }
    return info;
}

static burin_type_info vector_or_matrix_info(const burin_module *m, burin_ref type)
{
    burin_type_info info = burin_info(m, burin_arg(m, type, 0));
    uint32_t count = burin_literal_arg(m, type, 1);
    if (count > BURIN_MAX_COMPONENTS || count == 1)
        return container_info(m, type, BURIN_HOLDS_UNKNOWN_SIZE);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR)
        info.rows = (uint8_t)count;
    else
        info.columns = (uint8_t)count;
    info.depth++;
    return info;
}

static unsigned struct_traits(const burin_module *m, burin_ref type)
{
    unsigned traits = 0;
    burin_for_decorations(decoration, m, type) {
        uint32_t kind = burin_decoration_kind(m, decoration);
        traits |= kind == BURIN_DECORATION_VOLATILE ? BURIN_HOLDS_VOLATILE : 0;
        traits |= kind == BURIN_DECORATION_COHERENT ? BURIN_HOLDS_COHERENT : 0;
        traits |= kind == BURIN_DECORATION_BUFFER_BLOCK ? BURIN_HOLDS_BUFFER_BLOCK : 0;
    }
    return traits;
}

static burin_type_info pointer_info(const burin_module *m, burin_ref type)
{
    const bool physical =
        burin_literal_arg(m, type, 0) == BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
    const bool has_pointee = burin_arg_count(m, type) > 1;
    return (burin_type_info){
        .depth = (uint16_t)(has_pointee ? burin_info(m, burin_arg(m, type, 1)).depth + 1 : 0),
        .traits = physical ? 0 : BURIN_HOLDS_HANDLE};
}

static burin_type_info work_out_info(const burin_module *m, burin_ref type)
{
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_BOOL:
        return scalar_info(BURIN_CLASS_BOOL, 1, 0);
    case BURIN_OP_TYPE_INT:
        return integer_info(m, type);
    case BURIN_OP_TYPE_FLOAT:
        return float_info(m, type);
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
        return vector_or_matrix_info(m, type);
    case BURIN_OP_TYPE_ARRAY:
        return container_info(m, type, burin_member_count(m, type) ? 0 : BURIN_HOLDS_UNKNOWN_SIZE);
    case BURIN_OP_TYPE_STRUCT:
        return container_info(m, type, struct_traits(m, type));
    case BURIN_OP_TYPE_POINTER:
    case BURIN_OP_TYPE_UNTYPED_POINTER_KHR:
        return pointer_info(m, type);
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV:
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return container_info(m, type, BURIN_HOLDS_UNKNOWN_SIZE);
    case BURIN_OP_TYPE_TENSOR_LAYOUT_NV:
    case BURIN_OP_TYPE_TENSOR_VIEW_NV:
        return container_info(m, type, 0);
    default:
        return container_info(m, type, BURIN_HOLDS_HANDLE);
    }
}

/* True for a pointer to a local that holds handles, and for a function that takes a pointer to a
 * buffer or returns a handle. A module without either needs no search for them. */
static bool suits_held_resources(const burin_module *m, burin_ref type)
{
    if (burin_op_of(m, type) == BURIN_OP_TYPE_POINTER)
        return burin_arg_count(m, type) > 1 &&
               burin_info(m, burin_arg(m, type, 1)).traits & BURIN_HOLDS_HANDLE &&
               burin_is_local_storage(burin_literal_arg(m, type, 0));
    if (burin_op_of(m, type) != BURIN_OP_TYPE_FUNCTION)
        return false;
    burin_for_args(part, m, type) {
        const uint32_t storage =
            burin_is_pointer_type(m, *part) ? burin_literal_arg(m, *part, 0) : UINT32_MAX;
        if (storage == BURIN_STORAGE_CLASS_UNIFORM ||
            storage == BURIN_STORAGE_CLASS_STORAGE_BUFFER ||
            (storage == UINT32_MAX && burin_op_of(m, *part) != BURIN_OP_TYPE_VOID &&
             burin_info(m, *part).traits & BURIN_HOLDS_HANDLE))
            return true;
    }
    return false;
}

/* Any other type than a scalar or a short vector counts. */
static bool points_to_local_aggregate(const burin_module *m, burin_ref type)
{
    if (burin_op_of(m, type) != BURIN_OP_TYPE_POINTER ||
        burin_arg(m, type, 0) != burin_small_literal(BURIN_STORAGE_CLASS_FUNCTION))
        return false;
    const burin_type_info pointee = burin_info(m, burin_arg(m, type, 1));
    return !pointee.rows || pointee.columns;
}

burin_ref burin_finish_type(burin_module *m, burin_ref type)
{
    if (burin_failed(m))
        return BURIN_POISON;
    burin_set_flag(m, type, BURIN_GLOBAL);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT && !burin_has_flag(m, type, BURIN_RECURSIVE)) {
        const burin_ref equal = burin_intern(m, type);
        if (equal != type)
            return equal;
    }
    const burin_type_info info = work_out_info(m, type);
    burin_at(m, type)->info = info;
    m->integer_bits_seen |= burin_is_integer(info) ? info.bits : 0;
    m->float_bits_seen |= info.kind == BURIN_CLASS_FLOAT ? info.bits : 0;
    m->may_hold_resources |= suits_held_resources(m, type);
    m->may_hold_aggregates |= !BURIN_HAS_ALL_FAST_PATHS || points_to_local_aggregate(m, type);
    return type;
}

static burin_ref make_type(burin_module *m, burin_op op, burin_ref first, burin_ref second)
{
    const burin_ref args[BURIN_USUAL_ARGS] = {first, second};
    return burin_finish_type(m, burin_create_with(m, op, 0, args, (first != 0) + (second != 0)));
}

burin_ref burin_void_type(burin_module *m)
{
    return make_type(m, BURIN_OP_TYPE_VOID, 0, 0);
}

burin_ref burin_scalar_type(burin_module *m, burin_class kind, unsigned bits)
{
    if (kind == BURIN_CLASS_BOOL)
        return make_type(m, BURIN_OP_TYPE_BOOL, 0, 0);
    burin_ref width = burin_literal(m, bits);
    if (kind == BURIN_CLASS_FLOAT)
        return make_type(m, BURIN_OP_TYPE_FLOAT, width, 0);
    return make_type(m, BURIN_OP_TYPE_INT, width, burin_literal(m, kind == BURIN_CLASS_SINT));
}

burin_ref burin_vector_type(burin_module *m, burin_ref scalar, uint32_t components)
{
    return components == 1
               ? scalar
               : make_type(m, BURIN_OP_TYPE_VECTOR, scalar, burin_literal(m, components));
}

burin_ref burin_bool_type(burin_module *m, uint32_t count)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_BOOL, 1), count);
}

burin_ref burin_uint_type(burin_module *m, unsigned bits, uint32_t count)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_UINT, bits), count);
}

burin_ref burin_sint_type(burin_module *m, unsigned bits, uint32_t count)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_SINT, bits), count);
}

burin_ref burin_float_type(burin_module *m, unsigned bits, uint32_t count)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_FLOAT, bits), count);
}

burin_ref burin_resized_type(burin_module *m, burin_ref type, uint32_t count)
{
    const bool is_vector = burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR;
    return burin_vector_type(m, is_vector ? burin_arg(m, type, 0) : type, count);
}

burin_ref burin_array_type(burin_module *m, burin_ref element, burin_ref length)
{
    return make_type(m, BURIN_OP_TYPE_ARRAY, element, length);
}

burin_ref burin_pointer_type(burin_module *m, uint32_t storage, burin_ref pointee)
{
    return make_type(m, BURIN_OP_TYPE_POINTER, burin_literal(m, storage), pointee);
}

burin_ref burin_sampled_image_type(burin_module *m, burin_ref image)
{
    return make_type(m, BURIN_OP_TYPE_SAMPLED_IMAGE, image, 0);
}

uint32_t burin_member_count(const burin_module *m, burin_ref type)
{
    uint32_t length = 0;
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
        return burin_literal_arg(m, type, 1);
    case BURIN_OP_TYPE_ARRAY:
        return burin_known_index(m, burin_arg(m, type, 1), &length) ? length : 0;
    case BURIN_OP_TYPE_STRUCT:
        return burin_arg_count(m, type);
    default:
        return 0;
    }
}

uint64_t burin_known_length(const burin_module *m, burin_ref type)
{
    const burin_op op = burin_op_of(m, type);
    if (op != BURIN_OP_TYPE_ARRAY && op != BURIN_OP_TYPE_VECTOR_ID_EXT)
        return burin_member_count(m, type);
    const burin_ref length = burin_arg(m, type, 1);
    return burin_op_of(m, length) == BURIN_OP_CONST ? burin_const_bits(m, length) : 0;
}

burin_ref burin_member_type(const burin_module *m, burin_ref type, uint32_t index)
{
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_STRUCT:
        return index < burin_arg_count(m, type) ? burin_arg(m, type, index) : 0;
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV:
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
    case BURIN_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX:
        return burin_is(m, burin_arg(m, type, 0), BURIN_IS_TYPE) ? burin_arg(m, type, 0) : 0;
    default:
        return 0;
    }
}
