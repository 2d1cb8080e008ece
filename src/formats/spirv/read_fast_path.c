/* The reader's fast path for the instructions that make up most of any function: arithmetic,
 * accesses and moves. */
#include "formats/spirv/fast_path.h"
#include "ir/validate.h"

enum { HEAD_WORDS = 3, GLSL_HEAD_WORDS = 5 };

/* An instruction that has a type and a new result. */
typedef struct common {
    const uint32_t *words;
    burin_id *result;
    burin_ref type, before;
    uint32_t count; /* Of its operands, which are its last words. */
} common;

static inline burin_ref insert(const burin_reader *r, burin_ref ref, burin_ref before)
{
    burin_at(r->m, ref)->location = r->location;
    burin_insert_before(r->m, ref, before);
    return ref;
}

static bool check_types(burin_reader *r, const uint32_t *words, burin_ref ref)
{
    burin_read_at(r, (uint32_t)(words - r->words));
    return !burin_failed(r->m) && burin_check_types(r->m, ref);
}

/* Makes the node, and returns it, or 0 after a failure. */
static inline burin_ref add(burin_reader *r, const common *in, burin_op op, const burin_ref *args)
{
    const burin_ref ref = burin_create_with(r->m, op, in->type, args, in->count);
    if (BURIN_RARELY(ref == BURIN_POISON))
        return 0;
    /* As on the general path, the id is not yet defined for its own decorations. */
    if (in->result->annotations && !burin_apply_annotations(r, in->result, ref))
        return 0;
    in->result->ref = insert(r, ref, in->before);
    in->result->region = r->region;
    return ref;
}

static inline bool read_load(burin_reader *r, const common *in)
{
    const burin_ref args[BURIN_USUAL_ARGS] = {burin_near_value(r, in->words[HEAD_WORDS])};
    return in->count == 1 &&
           burin_pointee_of_type(r->m, burin_type_of(r->m, args[0])) == in->type &&
           add(r, in, BURIN_OP_LOAD, args);
}

static inline bool read_store(burin_reader *r, const uint32_t *words, burin_ref before)
{
    burin_module *m = r->m;
    if (words[0] != BURIN_FIRST_WORD(OpStore, 3))
        return false;
    const burin_ref args[BURIN_USUAL_ARGS] = {burin_near_value(r, words[1]),
                                              burin_near_value(r, words[2])};
    return args[1] &&
           burin_pointee_of_type(m, burin_type_of(m, args[0])) == burin_type_of(m, args[1]) &&
           insert(r, burin_create_with(m, BURIN_OP_STORE, 0, args, 2), before) != BURIN_POISON;
}

static inline bool read_local(burin_reader *r, common *in)
{
    const burin_ref args[BURIN_USUAL_ARGS] = {0};
    return --in->count == 0 && in->words[HEAD_WORDS] == BURIN_STORAGE_CLASS_FUNCTION &&
           burin_suits_variable(r->m, in->type, BURIN_STORAGE_CLASS_FUNCTION) &&
           add(r, in, BURIN_OP_VAR, args);
}

static inline bool read_deref(burin_reader *r, const common *in)
{
    const burin_module *m = r->m;
    burin_ref args[BURIN_MAX_FAST_OPERANDS / 2] = {burin_near_value(r, in->words[HEAD_WORDS])};
    const burin_ref base_type = burin_type_of(m, args[0]);
    burin_ref reached = burin_pointee_of_type(m, base_type);
    if (in->count > sizeof args / sizeof *args)
        return false;
    for (uint32_t i = 1; i < in->count; i++) {
        args[i] = burin_near_value(r, in->words[HEAD_WORDS + i]);
        if (burin_index_fault(m, args[i], &reached))
            return false;
    }
    return reached && reached == burin_pointee_of_type(m, in->type) &&
           burin_at(m, base_type)->args[0] == burin_at(m, in->type)->args[0] &&
           add(r, in, BURIN_OP_DEREF, args);
}

/* For an operation that takes `values` values, and then numbers. */
static bool read_list(burin_reader *r, common in, burin_op op, uint32_t values)
{
    burin_ref args[BURIN_MAX_FAST_OPERANDS];
    const burin_ref ref = burin_decode_operands(r, in.words + HEAD_WORDS, in.count, 0, values, args)
                              ? add(r, &in, op, args)
                              : 0;
    return ref && check_types(r, in.words, ref);
}

static inline bool read_extract(burin_reader *r, const common *in)
{
    if (in->count != 2)
        return read_list(r, *in, BURIN_OP_EXTRACT, 1);
    const uint32_t index = in->words[HEAD_WORDS + 1];
    const burin_ref args[BURIN_USUAL_ARGS] = {burin_near_value(r, in->words[HEAD_WORDS]),
                                              burin_small_literal(index)};
    const burin_ref whole = burin_type_of(r->m, args[0]);
    return burin_is_small_literal(index) && index < burin_member_count(r->m, whole) &&
           burin_member_type(r->m, whole, index) == in->type && add(r, in, BURIN_OP_EXTRACT, args);
}

/* Does the operation just compute its result from exactly `count` values? */
static bool computes_from(burin_op op, uint32_t count)
{
    const char *shape = burin_op_table[op].shape;
    for (; count && *shape == 'v'; count--)
        shape++;
    return !count && !*shape && burin_op_is(op, BURIN_REORDERABLE) &&
           !burin_op_is(op, BURIN_IS_TEXTURE);
}

/* Caches the checks, since a module repeats a few combinations of types many times. */
static inline bool read_computation(burin_reader *r, const common *in, burin_op op,
                                    const uint32_t *operands)
{
    if (in->count > BURIN_USUAL_ARGS)
        return op == BURIN_OP_CONSTRUCT && read_list(r, *in, op, in->count);
    /* A lone operand is read twice, which is cheaper than a branch that cannot be predicted. */
    const uint32_t has_second = in->count > 1;
    const burin_ref second = burin_near_value(r, operands[has_second]);
    const burin_ref args[BURIN_USUAL_ARGS] = {burin_near_value(r, operands[0]), second * has_second,
                                              in->count > 2 ? burin_near_value(r, operands[2]) : 0};
    if (!args[0] || !second || (in->count > 2 && !args[2]))
        return false;
    const burin_ref types[] = {burin_type_of(r->m, args[0]), burin_type_of(r->m, args[1]),
                               burin_type_of(r->m, args[2])};
    burin_typing *known =
        &r->typings[(op + 3 * in->type + 7 * types[0] + 5 * types[1]) % BURIN_REMEMBERED_TYPINGS];
    if (!((known->op ^ op) | (known->result ^ in->type) | (known->operands[0] ^ types[0]) |
          (known->operands[1] ^ types[1]) | (known->operands[2] ^ types[2])))
        return add(r, in, op, args);
    if (op != BURIN_OP_CONSTRUCT && !computes_from(op, in->count))
        return false;
    *known = (burin_typing){op, in->type, {types[0], types[1], types[2]}};
    const burin_ref ref = add(r, in, op, args);
    return ref && check_types(r, in->words, ref);
}

static inline bool read_code(burin_reader *r, const uint32_t *words, burin_ref before)
{
    burin_op op = burin_decode_core(words[0] & 0xFFFF);
    if (op == BURIN_OP_STORE)
        return read_store(r, words, before);
    const uint32_t length = words[0] >> 16;
    if (BURIN_RARELY(length <= HEAD_WORDS))
        return false;
    const burin_ref type = burin_near_value_type(r, words[1]);
    if (BURIN_RARELY(!type || !burin_is_new_id(r, words[2])))
        return false;
    common in = {words, &r->ids[words[2]], type, before, length - HEAD_WORDS};
    switch (op) {
    case BURIN_OP_LOAD:
        return read_load(r, &in);
    case BURIN_OP_DEREF:
        return read_deref(r, &in);
    case BURIN_OP_VAR:
        return read_local(r, &in);
    case BURIN_OP_EXTRACT:
        return read_extract(r, &in);
    case BURIN_OP_SHUFFLE:
    case BURIN_OP_INSERT:
        return in.count > 2 && !burin_may_contain(r->m, BURIN_OP_TYPE_VECTOR_ID_EXT) &&
               read_list(r, in, op, 2);
    case BURIN_OP_EXT_INST:
        if (in.count <= GLSL_HEAD_WORDS - HEAD_WORDS || !r->glsl_id || words[3] != r->glsl_id)
            return false;
        op = burin_decode_glsl(words[4]);
        in.count -= GLSL_HEAD_WORDS - HEAD_WORDS;
        break;
    default:
        break;
    }
    return read_computation(r, &in, op, words + length - in.count);
}

BURIN_NOINLINE uint32_t burin_read_fast_path(burin_reader *r, uint32_t at, uint32_t end,
                                             burin_ref before)
{
    const uint32_t *words = r->words + at;
    for (const uint32_t *stop = r->words + end; words < stop && read_code(r, words, before);)
        words += words[0] >> 16;
    return (uint32_t)(words - r->words);
}
