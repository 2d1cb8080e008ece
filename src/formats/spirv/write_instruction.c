/* Writes one node by its row, and the names and decorations that go with it. */
#include "formats/spirv/writer.h"

#include <string.h>

BURIN_NOINLINE bool burin_grow_section(burin_writer *w, burin_words *section, uint32_t count)
{
    return burin_reserve(w->m->scratch, *section, count);
}

BURIN_NOINLINE uint32_t burin_assign_id(burin_writer *w, burin_ref ref)
{
    ref = burin_unalias(w->m, ref);
    if (burin_at(w->m, ref)->mark & BURIN_ID_MASK)
        return burin_at(w->m, ref)->mark & BURIN_ID_MASK;
    if (burin_has_flag(w->m, ref, BURIN_GLOBAL))
        burin_push(w->m->scratch, w->wanted, ref);
    burin_at(w->m, ref)->mark |= w->bound;
    return w->bound++;
}

void burin_end(burin_writer *w, burin_section section, uint32_t start)
{
    burin_words *words = &w->sections[section];
    if (burin_failed(w->m))
        return;
    if (words->count - start > BURIN_SPIRV_MAX_WORDS)
        burin_fail_unsupported(w->m, "%s would need more words than SPIR-V allows",
                               burin_opcode_name(words->items[start]));
    words->items[start] |= (words->count - start) << 16;
}

static void put_text(burin_writer *w, burin_section section, burin_ref text)
{
    burin_words *out = &w->sections[section];
    uint32_t count = burin_at(w->m, text)->text.length / sizeof(uint32_t) + 1;
    if (!burin_make_room(w, out, count))
        return;
    memcpy(out->items + out->count, burin_text_of(w->m, text), count * sizeof(uint32_t));
    out->count += count;
}

void burin_put_operands(burin_writer *w, burin_section section, burin_ref ref, uint32_t first)
{
    const burin_module *m = w->m;
    const burin_ref *args = burin_args(m, ref);
    for (uint32_t i = first, count = burin_arg_count(m, ref); i < count; i++) {
        const burin_ref arg = args[i];
        if (arg <= INT32_MAX && burin_op_of(m, arg) == BURIN_OP_TEXT)
            put_text(w, section, arg);
        else
            burin_put(w, section, burin_word_for(w, arg));
    }
}

void burin_put_bits(burin_writer *w, burin_section section, burin_ref constant)
{
    burin_type_info info = burin_value_info(w->m, constant);
    uint32_t low = burin_at(w->m, constant)->bits.low;
    if (info.kind == BURIN_CLASS_SINT && info.bits < 32 && low >> (info.bits - 1))
        low |= UINT32_MAX << info.bits;
    burin_put(w, section, low);
    if (info.bits == 64)
        burin_put(w, section, burin_at(w->m, constant)->bits.high);
}

/* `member` is a literal operand, or 0 to name the target itself. */
static void write_name(burin_writer *w, uint32_t target, burin_ref member, burin_ref text)
{
    uint32_t start = burin_begin(w, BURIN_SECTION_NAMES, member ? OpMemberName : OpName);
    burin_put(w, BURIN_SECTION_NAMES, target);
    if (member)
        burin_put(w, BURIN_SECTION_NAMES, burin_literal_value(w->m, member));
    put_text(w, BURIN_SECTION_NAMES, text);
    burin_end(w, BURIN_SECTION_NAMES, start);
}

/* The fast path, for a decoration whose operands are all small numbers. */
static bool write_common_decoration(burin_writer *w, uint32_t target, burin_ref decoration_node)
{
    const burin_ref *args = burin_args(w->m, decoration_node);
    const uint32_t count = burin_arg_count(w->m, decoration_node);
    burin_words *out = &w->sections[BURIN_SECTION_ANNOTATIONS];
    if (!burin_writes_fast(w) || count >= BURIN_SPIRV_MAX_WORDS ||
        !burin_make_room(w, out, count + 1))
        return false;
    uint32_t *words = out->items + out->count;
    words[0] = (count + 1) << 16 | burin_encodings[burin_op_of(w->m, decoration_node)];
    words[1] = target;
    for (uint32_t i = 1; i < count; i++) {
        if (args[i] <= INT32_MAX)
            return false;
        words[1 + i] = burin_literal_value(w->m, args[i]);
    }
    out->count += count + 1;
    return true;
}

static void write_decoration(burin_writer *w, uint32_t target, burin_ref decoration_node)
{
    const burin_inst *inst = burin_at(w->m, decoration_node);
    if (inst->op == BURIN_OP_MEMBER_NAME) {
        write_name(w, target, inst->args[1], inst->args[2]);
    } else if (burin_encodings[inst->op] < BURIN_FIRST_INTERNAL_ENCODING &&
               !write_common_decoration(w, target, decoration_node)) {
        uint32_t start = burin_begin(w, BURIN_SECTION_ANNOTATIONS, burin_encodings[inst->op]);
        burin_put(w, BURIN_SECTION_ANNOTATIONS, target);
        burin_put_operands(w, BURIN_SECTION_ANNOTATIONS, decoration_node, 1);
        burin_end(w, BURIN_SECTION_ANNOTATIONS, start);
    }
}

BURIN_NOINLINE void burin_write_annotations(burin_writer *w, burin_ref ref)
{
    const burin_inst *inst = burin_at(w->m, ref);
    const unsigned flags = inst->flags;
    if (!burin_has_annotations(inst))
        return;
    const uint32_t id = burin_id_of(w, ref);
    /* spirv-val counts a name among the uses that a narrow value may not have. */
    if (inst->name && !(burin_is(w->m, ref, BURIN_HAS_TYPE) && !burin_is_pointer(w->m, ref) &&
                        burin_is_storage_only(w->m, inst->type)))
        write_name(w, id, 0, inst->name);
    /* The newer float controls forbid it. Under them only propagate-invariant sets the flag, and
     * the output's Invariant stays. */
    if (flags & BURIN_EXACT && !w->has_fast_math_defaults &&
        !burin_is_decorated(w->m, ref, BURIN_DECORATION_FP_FAST_MATH_MODE))
        burin_write_op(w, BURIN_SECTION_ANNOTATIONS, OpDecorate, id,
                       BURIN_DECORATION_NO_CONTRACTION);
    if (flags & BURIN_RELAXED)
        burin_write_op(w, BURIN_SECTION_ANNOTATIONS, OpDecorate, id,
                       BURIN_DECORATION_RELAXED_PRECISION);
    if (flags & BURIN_NON_UNIFORM)
        burin_write_op(w, BURIN_SECTION_ANNOTATIONS, OpDecorate, id, BURIN_DECORATION_NON_UNIFORM);
    burin_for_decorations(decoration_node, w->m, ref)
        burin_push(w->m->scratch, w->decorations, decoration_node);
    while (w->decorations.count)
        write_decoration(w, id, burin_pop(w->decorations));
}

static uint32_t glsl_set(burin_writer *w)
{
    burin_module *m = w->m;
    if (w->glsl_set)
        return burin_id_of(w, w->glsl_set);
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_IMPORT &&
            strcmp(burin_text_of(m, burin_arg(m, ref, 0)), BURIN_GLSL_SET) == 0)
            w->glsl_set = ref;
    if (!w->glsl_set) {
        w->glsl_set = burin_create(m, BURIN_OP_IMPORT, 0);
        burin_append(m, w->glsl_set, burin_text(m, BURIN_GLSL_SET, strlen(BURIN_GLSL_SET)));
        burin_declare(m, w->glsl_set, BURIN_DECLARATIONS);
    }
    return burin_id_of(w, w->glsl_set);
}

static uint32_t opcode_of(const burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    switch (inst->op) {
    case BURIN_OP_DEREF:
        return inst->flags & BURIN_IN_BOUNDS ? OpInBoundsAccessChain : OpAccessChain;
    case BURIN_OP_COPY_LOGICAL:
        /* Types that the source kept apart may be one here. */
        return inst->type == burin_type_of(m, inst->args[0]) ? OpCopyObject : OpCopyLogical;
    case BURIN_OP_RETURN:
        return inst->count ? OpReturnValue : OpReturn;
    case BURIN_OP_CONST:
        if (burin_value_info(m, ref).kind != BURIN_CLASS_BOOL)
            return OpConstant;
        return inst->bits.low ? OpConstantTrue : OpConstantFalse;
    case BURIN_OP_SPEC_CONST:
        if (burin_value_info(m, ref).kind != BURIN_CLASS_BOOL)
            return OpSpecConstant;
        return inst->bits.low ? OpSpecConstantTrue : OpSpecConstantFalse;
    default:
        return burin_encodings[inst->op] < BURIN_FIRST_GLSL_ENCODING ? burin_encodings[inst->op]
                                                                     : OpExtInst;
    }
}

uint32_t burin_begin_node(burin_writer *w, burin_section section, burin_ref ref)
{
    uint32_t start = burin_begin(w, section, opcode_of(w->m, ref));
    if (burin_is(w->m, ref, BURIN_HAS_TYPE))
        burin_put(w, section, burin_id_of(w, burin_type_of(w->m, ref)));
    if (burin_is(w->m, ref, BURIN_HAS_RESULT))
        burin_put(w, section, burin_id_of(w, ref));
    return start;
}

void burin_write_node(burin_writer *w, burin_section section, burin_ref ref)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t encoding = burin_encodings[op];
    uint32_t start = burin_begin_node(w, section, ref);
    if (encoding >= BURIN_FIRST_GLSL_ENCODING && encoding < BURIN_FIRST_INTERNAL_ENCODING) {
        uint32_t set = glsl_set(w);
        burin_put(w, section, set);
        burin_put(w, section, encoding - BURIN_FIRST_GLSL_ENCODING);
    } else if (op == BURIN_OP_VAR) {
        burin_put(w, section, burin_storage_of(m, ref));
    } else if (op == BURIN_OP_SPEC_OP) {
        burin_put(w, section, burin_encodings[burin_literal_arg(m, ref, 0)]);
    } else if ((op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST) &&
               burin_value_info(m, ref).kind != BURIN_CLASS_BOOL) {
        burin_put_bits(w, section, ref);
    }
    burin_put_operands(w, section, ref, op == BURIN_OP_SPEC_OP);
    burin_end(w, section, start);
    if (burin_is(m, ref, BURIN_HAS_RESULT))
        burin_write_annotations(w, ref);
}

static void write_debug_change(burin_writer *w, burin_section section, burin_ref from, burin_ref to,
                               uint32_t to_nothing)
{
    uint32_t type = burin_id_of(w, burin_void_type(w->m));
    uint32_t start = burin_begin(w, section, OpExtInst);
    burin_put(w, section, type);
    burin_put(w, section, w->bound++);
    if (to) {
        burin_put_operands(w, section, to, 0);
    } else {
        burin_put(w, section, burin_id_of(w, burin_arg(w->m, from, 0)));
        burin_put(w, section, to_nothing);
    }
    burin_end(w, section, start);
}

void burin_write_location(burin_writer *w, burin_section section, burin_ref from, burin_ref to)
{
    const burin_inst old = *burin_at(w->m, from);
    const burin_inst now = *burin_at(w->m, to);
    unsigned part = BURIN_LOCATION_LINE;
    if (old.args[part] != now.args[part] && now.args[part])
        burin_write_node(w, section, now.args[part]);
    else if (old.args[part] != now.args[part])
        burin_write_op(w, section, OpNoLine);
    part = BURIN_LOCATION_DEBUG_SCOPE;
    if (old.args[part] != now.args[part])
        write_debug_change(w, section, old.args[part], now.args[part], BURIN_DEBUG_NO_SCOPE);
    part = BURIN_LOCATION_DEBUG_LINE;
    if (old.args[part] != now.args[part])
        write_debug_change(w, section, old.args[part], now.args[part], BURIN_DEBUG_NO_LINE);
}
