/* What the reader's fast paths share. Each takes only an instruction whose ids are near and defined
 * and whose numbers are small, and makes the node that the general path would. It returns false for
 * any other, and after a failure. */
#ifndef BURIN_FORMATS_SPIRV_FAST_PATH_H
#define BURIN_FORMATS_SPIRV_FAST_PATH_H

#include "formats/spirv/reader.h"

enum { BURIN_MAX_FAST_OPERANDS = 16 };

/* The first word of an instruction. */
#define BURIN_FIRST_WORD(opcode, length) ((uint32_t)(length) << 16 | (opcode))

/* The next three return 0 for an id that is not what they ask for. Node 0 passes no check of types.
 */
static inline burin_ref burin_near_node(const burin_reader *r, uint32_t id)
{
    return id < r->near_count ? r->ids[id].ref : 0;
}

/* A value of this function that is out of scope is left for burin_repair_scopes(). */
static inline burin_ref burin_near_value(burin_reader *r, uint32_t id)
{
    if (BURIN_RARELY(id >= r->near_count))
        return 0;
    const burin_id *facts = &r->ids[id];
    if (BURIN_RARELY(!burin_is_in_scope(r, facts))) {
        if (facts->region < BURIN_GLOBAL_REGION || facts->ref < r->first_local)
            return 0;
        r->leaves_scope = true;
    }
    return facts->ref;
}

static inline burin_ref burin_near_value_type(const burin_reader *r, uint32_t id)
{
    return id < r->near_count && r->ids[id].region == BURIN_TYPE_REGION ? r->ids[id].ref : 0;
}

static inline bool burin_is_new_id(const burin_reader *r, uint32_t id)
{
    return id < r->near_count && !r->ids[id].ref && id;
}

static inline burin_ref burin_pointee_of_type(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_POINTER ? burin_at(m, type)->args[1] : 0;
}

/* Decodes `count` words into `args`: types up to `types_end`, then values up to `values_end`, then
 * numbers. Pads them for burin_create_with(). */
static inline bool burin_decode_operands(burin_reader *r, const uint32_t *words, uint32_t count,
                                         uint32_t types_end, uint32_t values_end, burin_ref *args)
{
    if (count > BURIN_MAX_FAST_OPERANDS || count < values_end)
        return false;
    bool is_common = true;
    args[0] = args[1] = args[2] = 0;
    uint32_t i = 0;
    for (; i < types_end; i++)
        is_common &= burin_is(r->m, args[i] = burin_near_node(r, words[i]), BURIN_IS_TYPE);
    for (; i < values_end; i++)
        is_common &= (args[i] = burin_near_value(r, words[i])) != 0;
    for (; i < count; i++) {
        is_common &= burin_is_small_literal(words[i]);
        args[i] = burin_small_literal(words[i]);
    }
    return is_common;
}

/* Can a variable have this type, in this storage class? */
static inline bool burin_suits_variable(const burin_module *m, burin_ref type, uint32_t storage)
{
    const burin_ref pointee = burin_pointee_of_type(m, type);
    return pointee && burin_literal_arg(m, type, 0) == storage &&
           burin_op_of(m, pointee) != BURIN_OP_TYPE_VOID &&
           burin_op_of(m, pointee) != BURIN_OP_TYPE_FUNCTION;
}

#endif
