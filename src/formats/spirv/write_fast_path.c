/* The writer's fast path for the instructions that make up most of any function: arithmetic,
 * accesses and moves, whose operands each take one word. */
#include "formats/spirv/writer.h"

/* Room is reserved for a head and this many operands. */
enum { MAX_HEAD_WORDS = 5, MAX_COMMON_OPERANDS = 8 };

/* There is at least one. A lone one is written twice, which is cheaper than a branch that cannot be
 * predicted. Returns where they end. */
static inline uint32_t *copy_operands(burin_writer *w, uint32_t *to, const burin_ref *args,
                                      uint32_t count)
{
    to[0] = burin_word_for(w, args[0]);
    to[count > 1] = burin_word_for(w, args[count > 1]);
    for (uint32_t i = 2; i < count; i++)
        to[i] = burin_word_for(w, args[i]);
    return to + count;
}

/* A sampled image is made again for each use, and a negative index is hidden from spirv-val. */
static inline bool has_special_operand(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref) {
        const burin_inst *operand = burin_at(m, burin_unalias(m, *arg));
        if (operand->op == BURIN_OP_SAMPLED_IMAGE ||
            (operand->op == BURIN_OP_CONST && burin_is_negative_index(m, burin_unalias(m, *arg))))
            return true;
    }
    return false;
}

static inline bool is_common_code(const burin_module *m, burin_ref ref, bool has_sampled_images)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_DEREF)
        return !burin_has_flag(m, ref, BURIN_IN_BOUNDS) && !has_special_operand(m, ref);
    const bool is_plain = (burin_op_table[op].signature != NULL) | (op == BURIN_OP_LOAD) |
                          (op == BURIN_OP_STORE) |
                          (burin_category_of(op) == BURIN_CATEGORY_COMPOSITE);
    return is_plain &&
           !(has_sampled_images && !burin_is_arithmetic(op) && has_special_operand(m, ref));
}

BURIN_NOINLINE burin_ref burin_write_fast_path(burin_writer *w, burin_ref ref, burin_ref location)
{
    const burin_module *m = w->m;
    burin_words *out = &w->sections[BURIN_SECTION_CODE];
    const bool has_sampled_images = burin_may_contain(m, BURIN_OP_SAMPLED_IMAGE);
    for (; is_common_code(m, ref, has_sampled_images); ref = burin_walk_on(m, ref)) {
        burin_inst *inst = burin_at(m, ref);
        uint32_t opcode = burin_encodings[inst->op];
        const bool is_extended = opcode >= BURIN_FIRST_GLSL_ENCODING;
        if (inst->location != location || inst->count - 1 >= MAX_COMMON_OPERANDS ||
            (is_extended && (opcode >= BURIN_FIRST_INTERNAL_ENCODING || !w->glsl_set)) ||
            !burin_make_room(w, out, MAX_HEAD_WORDS + MAX_COMMON_OPERANDS))
            break;
        uint32_t *const start = out->items + out->count;
        uint32_t *to = start + 1;
        if (opcode != OpStore) {
            *to++ = burin_id_of(w, inst->type);
            /* Only a phi or a name can have asked for it before. */
            *to++ = inst->mark ? burin_id_of(w, ref) : (inst->mark = w->bound++);
        }
        if (is_extended) {
            *to++ = burin_id_of(w, w->glsl_set);
            *to++ = opcode - BURIN_FIRST_GLSL_ENCODING;
            opcode = OpExtInst;
        }
        to = copy_operands(w, to, burin_args(m, ref), inst->count);
        *start = (uint32_t)(to - start) << 16 | opcode;
        out->count += (uint32_t)(to - start);
        if (burin_has_annotations(inst) && opcode != OpStore)
            burin_write_annotations(w, ref);
    }
    return ref;
}
