/* The reader's fast path, for the instructions that make up most of any function: arithmetic,
 * accesses and moves, with a few operands that are values in scope or small numbers. It makes every
 * check that burin_read_instruction() does, and leaves anything else to that function. */
#include "formats/spirv/reader.h"
#include "ir/validate.h"

enum { MAX_OPERANDS = 6, GLSL_HEAD_WORDS = 5 };

typedef struct common {
    burin_op op;
    burin_ref type;
    burin_id *result; /* NULL for a store. */
    uint32_t count;
    burin_ref args[MAX_OPERANDS];
    burin_ref arg_types[MAX_OPERANDS]; /* A literal stands for itself. */
} common;

static bool is_common(burin_op op)
{
    return burin_op_table[op].properties & BURIN_REORDERABLE
               ? !(burin_op_table[op].properties & BURIN_IS_TEXTURE)
               : op == BURIN_OP_LOAD || op == BURIN_OP_STORE;
}

static bool read_result(const burin_reader *r, const uint32_t *words, common *found)
{
    if (!burin_has_near_head(r, words))
        return false;
    found->type = r->ids[words[1]].ref;
    found->result = &r->ids[words[2]];
    return burin_is(r->m, found->type, BURIN_IS_TYPE) && !found->result->ref &&
           burin_op_of(r->m, found->type) != BURIN_OP_TYPE_VOID;
}

static bool read_operands(const burin_reader *r, const uint32_t *words, common *found)
{
    const char *shape = burin_op_table[found->op].shape;
    for (uint32_t i = 0; i < found->count; i++) {
        shape += *shape == '?';
        if (*shape == 'v' && words[i] < r->near_count && burin_is_in_scope(r, &r->ids[words[i]])) {
            found->args[i] = r->ids[words[i]].ref;
            found->arg_types[i] = burin_type_of(r->m, found->args[i]);
        } else if (*shape == '#' && burin_is_small_literal(words[i])) {
            found->args[i] = found->arg_types[i] = burin_small_literal(words[i]);
        } else {
            return false;
        }
        shape += shape[1] != '*' || i + 1 == found->count ? 1 : 0;
    }
    return !*shape || *shape == '?' || *shape == '*';
}

static bool decode(const burin_reader *r, const uint32_t *words, common *found)
{
    const uint32_t length = words[0] >> 16;
    uint32_t head = 3;
    found->op = burin_decode_core(words[0] & 0xFFFF);
    if (found->op == BURIN_OP_EXT_INST && length >= GLSL_HEAD_WORDS && r->glsl_id &&
        words[3] == r->glsl_id) {
        found->op = burin_decode_glsl(words[4]);
        head = GLSL_HEAD_WORDS;
    } else if (found->op == BURIN_OP_STORE) {
        head = 1;
    }
    found->count = length - head;
    if (found->op == BURIN_OP_SHUFFLE && burin_may_contain(r->m, BURIN_OP_TYPE_VECTOR_ID_EXT))
        return false;
    return is_common(found->op) && found->count <= MAX_OPERANDS &&
           (head == 1 || read_result(r, words, found)) && read_operands(r, words + head, found);
}

static burin_ref create(burin_module *m, const common *found)
{
    const burin_ref ref = burin_create(m, found->op, found->type);
    if (ref == BURIN_POISON)
        return ref;
    burin_inst *inst = burin_at(m, ref);
    for (unsigned i = 0; i < BURIN_INLINE_ARGS; i++)
        inst->args[i] = found->args[i];
    inst->count = found->count < BURIN_INLINE_ARGS ? found->count : BURIN_INLINE_ARGS;
    for (uint32_t i = BURIN_INLINE_ARGS; i < found->count; i++)
        burin_append_spilled(m, ref, found->args[i]);
    return ref;
}

/* Caches the type checks, since a module repeats a few combinations of types many times. An access
 * chain is not cached, because its type also depends on the values of its indices. */
static bool check_types(burin_reader *r, burin_ref ref, const common *found)
{
    const burin_ref *types = found->arg_types;
    if (found->count > BURIN_INLINE_ARGS || found->op == BURIN_OP_DEREF ||
        found->op == BURIN_OP_PTR_ACCESS_CHAIN || found->op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN)
        return burin_check_types(r->m, ref) || burin_excuse_pointer_types(r, ref);
    burin_typing *known = &r->typings[(found->op + 3 * found->type + 7 * types[0] + 5 * types[1]) %
                                      BURIN_REMEMBERED_TYPINGS];
    if (!((known->op ^ found->op) | (known->result ^ found->type) |
          (known->operands[0] ^ types[0]) | (known->operands[1] ^ types[1]) |
          (known->operands[2] ^ types[2])))
        return true;
    *known = (burin_typing){found->op, found->type, {types[0], types[1], types[2]}};
    if (burin_check_types(r->m, ref))
        return true;
    *known = (burin_typing){0};
    return burin_excuse_pointer_types(r, ref);
}

uint32_t burin_read_fast_path(burin_reader *r, uint32_t at, uint32_t end, burin_ref before)
{
    burin_module *m = r->m;
    for (; at < end; at += burin_length_at(r, at)) {
        common found = {0};
        if (!decode(r, r->words + at, &found))
            break;
        const burin_ref ref = create(m, &found);
        burin_read_at(r, at);
        if (burin_failed(m) || (found.result && found.result->annotations &&
                                !burin_annotate(r, r->words[at + 2], ref)))
            return end;
        burin_at(m, ref)->location = r->location;
        burin_insert_before(m, ref, before);
        if (!check_types(r, ref, &found))
            return end;
        if (found.result) {
            found.result->ref = ref;
            found.result->region = r->region;
        }
    }
    return at;
}
