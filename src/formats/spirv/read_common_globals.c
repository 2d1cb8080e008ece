/* The reader's fast paths for common types, constants, variables and declarations, which make up
 * most of a small module. */
#include "formats/spirv/fast_path.h"

static inline bool define(burin_reader *r, uint32_t id, burin_ref ref, uint32_t region)
{
    r->ids[id].ref = ref;
    r->ids[id].region = region;
    return !burin_failed(r->m);
}

static bool read_constant(burin_reader *r, const uint32_t *words)
{
    const burin_ref type = burin_near_node(r, words[1]);
    const burin_op op = burin_op_of(r->m, type);
    return (op == BURIN_OP_TYPE_INT || op == BURIN_OP_TYPE_FLOAT) &&
           burin_info(r->m, type).bits <= 32 && burin_is_new_id(r, words[2]) &&
           !r->ids[words[2]].annotations &&
           define(r, words[2], burin_const(r->m, type, words[3]), BURIN_GLOBAL_REGION);
}

static bool read_variable(burin_reader *r, const uint32_t *words)
{
    burin_module *m = r->m;
    const burin_ref type = burin_near_node(r, words[1]);
    if (words[3] == BURIN_STORAGE_CLASS_FUNCTION || !burin_suits_variable(m, type, words[3]) ||
        !burin_is_new_id(r, words[2]))
        return false;
    const burin_ref var = burin_create(m, BURIN_OP_VAR, type);
    if (!burin_annotate(r, words[2], var))
        return false;
    burin_at(m, var)->location = r->location;
    burin_declare(m, var, BURIN_DECLARATIONS);
    return define(r, words[2], var, BURIN_GLOBAL_REGION);
}

/* Returns the type, or 0 if it is not a common one. */
static burin_ref make_type(const burin_reader *r, const uint32_t *words)
{
    burin_module *m = r->m;
    switch (words[0]) {
    case BURIN_FIRST_WORD(OpTypePointer, 4): {
        const burin_ref pointee = burin_near_value_type(r, words[3]);
        return pointee && burin_info(m, pointee).depth < BURIN_MAX_TYPE_DEPTH
                   ? burin_pointer_type(m, words[2], pointee)
                   : 0;
    }
    case BURIN_FIRST_WORD(OpTypeVector, 4): {
        const burin_ref scalar = burin_near_value_type(r, words[2]);
        return burin_is_scalar(burin_info(m, scalar)) && words[3] >= 2 &&
                       words[3] <= BURIN_MAX_COMPONENTS
                   ? burin_vector_type(m, scalar, words[3])
                   : 0;
    }
    case BURIN_FIRST_WORD(OpTypeInt, 4):
        return words[2] == 32 && words[3] <= 1
                   ? burin_scalar_type(m, words[3] ? BURIN_CLASS_SINT : BURIN_CLASS_UINT, 32)
                   : 0;
    case BURIN_FIRST_WORD(OpTypeFloat, 3):
        return words[2] == 32 ? burin_scalar_type(m, BURIN_CLASS_FLOAT, 32) : 0;
    case BURIN_FIRST_WORD(OpTypeBool, 2):
        return burin_scalar_type(m, BURIN_CLASS_BOOL, 1);
    case BURIN_FIRST_WORD(OpTypeVoid, 2):
        return burin_void_type(m);
    default:
        return 0;
    }
}

static bool read_type(burin_reader *r, const uint32_t *words)
{
    if (words[0] >> 16 < 2 || !burin_is_new_id(r, words[1]) || r->ids[words[1]].annotations)
        return false;
    const burin_ref type = make_type(r, words);
    return type && define(r, words[1], type,
                          words[0] == BURIN_FIRST_WORD(OpTypeVoid, 2) ? BURIN_NO_REGION
                                                                      : BURIN_TYPE_REGION);
}

BURIN_NOINLINE bool burin_read_common_global(burin_reader *r, uint32_t at)
{
    const uint32_t *words = r->words + at;
    if (words[0] == BURIN_FIRST_WORD(OpConstant, 4))
        return read_constant(r, words);
    if (words[0] == BURIN_FIRST_WORD(OpVariable, 4))
        return read_variable(r, words);
    return read_type(r, words);
}

burin_ref burin_decode_common_node(burin_reader *r, uint32_t at, uint32_t *id)
{
    const uint32_t *words = r->words + at;
    const burin_op op = burin_decode_core(words[0] & 0xFFFF);
    const bool has_type = burin_op_is(op, BURIN_HAS_TYPE);
    const uint32_t head = 1U + has_type + burin_op_is(op, BURIN_HAS_RESULT);
    const uint32_t count = (words[0] >> 16) - head;
    uint32_t types_end = 0;
    uint32_t values_end = 0;
    bool fits = false;
    switch (op) {
    case BURIN_OP_TYPE_STRUCT:
    case BURIN_OP_TYPE_FUNCTION:
        fits = count > 0, types_end = values_end = count;
        break;
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
        fits = count == 1, types_end = values_end = 1;
        break;
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_MATRIX:
        fits = count == 2, types_end = 1, values_end = op == BURIN_OP_TYPE_ARRAY ? 2 : 1;
        break;
    case BURIN_OP_CONST_COMPOSITE:
        fits = true, values_end = count;
        break;
    case BURIN_OP_CAPABILITY:
        fits = count == 1;
        break;
    case BURIN_OP_MEMORY_MODEL:
    case BURIN_OP_SOURCE:
        fits = count == 2;
        break;
    case BURIN_OP_RETURN: /* No global, but every module has one. */
        fits = count == 0;
        break;
    default:
        return 0;
    }
    burin_ref args[BURIN_MAX_FAST_OPERANDS];
    if (!fits || count > BURIN_MAX_FAST_OPERANDS ||
        !burin_decode_operands(r, words + head, count, types_end, values_end, args))
        return 0;
    const burin_ref type = has_type ? burin_near_value_type(r, words[1]) : 0;
    if ((has_type && !type) || (head > 1 && !burin_is_new_id(r, words[head - 1])))
        return 0;
    *id = head > 1 ? words[head - 1] : 0;
    return burin_create_with(r->m, op, type, args, count);
}
