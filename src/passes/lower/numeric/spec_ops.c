/* Computes specialization expressions in 32 bits, so that they stay constants, as an array's length
 * or a workgroup's size must. A narrow integer is a word with zeros above. Of a 64-bit one only the
 * low word is found, which is enough until something reads the high one.
 *
 * An expression whose own type stays is changed in place, so its users need not be found. */
#include "passes/lower/numeric/numeric.h"

enum { MAX_DEPTH = 256, MAX_OPERANDS = 3 };

typedef struct widener {
    burin_module *m;
    unsigned widths;
    burin_ref *words; /* For each constant: 0 until it is tried, and poison if it has none. */
} widener;

/* An opcode has 16 bits, as in a node. */
static burin_op operation_of(const burin_module *m, burin_ref spec_op)
{
    return (burin_op)(uint16_t)burin_literal_arg(m, spec_op, 0);
}

static bool is_lowered(const widener *w, burin_ref ref)
{
    return burin_is_ref(ref) && burin_is(w->m, ref, BURIN_HAS_TYPE) &&
           burin_width_of(w->m, burin_type_of(w->m, ref)) & w->widths;
}

static burin_ref word_type(burin_module *m, burin_ref value)
{
    return burin_uint_type(m, 32, burin_value_info(m, value).rows);
}

/* The caller appends its operands, and interns it. */
static burin_ref start_spec_op(burin_module *m, burin_op op, burin_ref type)
{
    const burin_ref ref = burin_create(m, BURIN_OP_SPEC_OP, type);
    burin_append(m, ref, burin_literal(m, op));
    return ref;
}

static burin_ref with_constant(burin_module *m, burin_op op, burin_ref value, uint32_t number)
{
    const burin_ref type = word_type(m, value);
    const burin_ref constant = burin_const_splat(m, type, number);
    const burin_ref ref = start_spec_op(m, op, type);
    burin_append(m, ref, value);
    burin_append(m, ref, constant);
    return burin_intern(m, ref);
}

static bool is_shift(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_SHIFT;
}

static bool is_conversion(burin_op op)
{
    return op == BURIN_OP_U2U || op == BURIN_OP_S2S;
}

/* True if the low word of the result depends only on the low word of this 64-bit operand. */
static bool needs_only_low_word(const burin_module *m, burin_ref spec_op, uint32_t index)
{
    const burin_op op = operation_of(m, spec_op);
    if (op == BURIN_OP_SHL && burin_value_info(m, spec_op).bits == 64) {
        uint32_t count = 0;
        return burin_known_index(m, burin_arg(m, spec_op, 2), &count) && count < 32;
    }
    return is_conversion(op) || (is_shift(op) && index == 2) || burin_only_moves_values(op) ||
           burin_category_of(op) == BURIN_CATEGORY_MODULAR;
}

static burin_ref word_of(const widener *w, burin_ref constant, unsigned depth);

/* Returns the operand as a word, or 0 if it cannot be computed in 32 bits. */
static burin_ref operand_of(const widener *w, burin_ref spec_op, uint32_t index, unsigned depth)
{
    burin_module *m = w->m;
    const burin_op op = operation_of(m, spec_op);
    burin_ref value = burin_arg(m, spec_op, index);
    if (is_lowered(w, value)) {
        const unsigned bits = burin_value_info(m, value).bits;
        if (bits == 64 && !needs_only_low_word(m, spec_op, index))
            return 0;
        value = word_of(w, value, depth + 1);
        if (value && bits < 32 && burin_reads_signed(op, index - 1))
            value = with_constant(m, BURIN_OP_SSHR,
                                  with_constant(m, BURIN_OP_SHL, value, 32 - bits), 32 - bits);
    }
    /* As in ordinary code, a count is taken modulo the width. */
    if (value && is_shift(op) && index == 2 && burin_value_info(m, spec_op).bits < 32 &&
        burin_value_info(m, value).bits == 32)
        value = with_constant(m, BURIN_OP_IAND, value, burin_value_info(m, spec_op).bits - 1U);
    return value;
}

/* The same operation on words, with this type. It is not interned. */
static burin_ref on_words(const widener *w, burin_ref spec_op, burin_ref type, unsigned depth)
{
    burin_module *m = w->m;
    const burin_op op = operation_of(m, spec_op);
    const bool has_indices =
        burin_category_of(op) == BURIN_CATEGORY_COMPOSITE && op != BURIN_OP_CONSTRUCT;
    if (has_indices ? !is_lowered(w, burin_arg(m, spec_op, op == BURIN_OP_INSERT ? 2 : 1))
                    : burin_arg_count(m, spec_op) > 1 + MAX_OPERANDS)
        return 0;
    const burin_ref result = start_spec_op(m, op, type);
    for (uint32_t i = 1; i < burin_arg_count(m, spec_op); i++) {
        const burin_ref operand = operand_of(w, spec_op, i, depth);
        if (!operand)
            return 0;
        burin_append(m, result, operand);
    }
    /* A conversion must change the width, and there is no cast. */
    if (is_conversion(op) && !burin_failed(m) &&
        burin_value_info(m, burin_arg(m, result, 1)).bits == burin_info(m, type).bits) {
        burin_set_arg(m, result, 0, burin_literal(m, BURIN_OP_IOR));
        burin_append(m, result, burin_const_splat(m, type, 0));
    }
    return burin_failed(m) ? 0 : result;
}

static burin_ref compute_word(const widener *w, burin_ref constant, unsigned depth)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, constant);
    const burin_ref type = word_type(m, constant);
    const unsigned bits = burin_value_info(m, constant).bits;
    if (op == BURIN_OP_CONST)
        return burin_const(m, type, burin_const_bits(m, constant));
    if (op == BURIN_OP_UNDEF || op == BURIN_OP_CONST_NULL)
        return burin_const_null(m, type);
    if (op == BURIN_OP_SPEC_OP) {
        const burin_ref result = on_words(w, constant, type, depth);
        const burin_ref word = result ? burin_intern(m, result) : 0;
        return word && bits < 32 ? with_constant(m, BURIN_OP_IAND, word, (1U << bits) - 1) : word;
    }
    if (op != BURIN_OP_CONST_COMPOSITE && op != BURIN_OP_SPEC_COMPOSITE)
        return 0;
    const burin_ref whole = burin_create(m, op, type);
    for (uint32_t i = 0; i < burin_arg_count(m, constant); i++) {
        const burin_ref component = word_of(w, burin_arg(m, constant, i), depth + 1);
        if (!component)
            return 0;
        burin_append(m, whole, component);
    }
    return burin_intern(m, whole);
}

static burin_ref word_of(const widener *w, burin_ref constant, unsigned depth)
{
    if (depth > MAX_DEPTH || burin_failed(w->m))
        return 0;
    if (!w->words[constant]) {
        const burin_ref word = compute_word(w, constant, depth);
        w->words[constant] = word ? word : BURIN_POISON;
    }
    return w->words[constant] == BURIN_POISON ? 0 : w->words[constant];
}

static bool has_lowered_operand(const widener *w, burin_ref ref)
{
    burin_for_args(arg, w->m, ref)
        if (is_lowered(w, *arg))
            return true;
    return false;
}

bool burin_widen_spec_ops(burin_module *m, unsigned widths)
{
    const uint32_t count = m->count;
    const widener w = {m, widths & ~(unsigned)(BURIN_HALF | BURIN_DOUBLE),
                       burin_arena_zeroed(m->scratch, count, sizeof(burin_ref))};
    bool changed = false;
    for (burin_ref ref = 0; ref < count && !burin_failed(m); ref++) {
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_OP ||
            !burin_has_flag(m, ref, BURIN_INTERNED | BURIN_DECLARED) || is_lowered(&w, ref) ||
            !burin_value_info(m, ref).rows || !has_lowered_operand(&w, ref))
            continue;
        const burin_ref result = on_words(&w, ref, burin_type_of(m, ref), 0);
        if (!result)
            continue;
        burin_truncate(m, ref, 0);
        burin_append_from(m, ref, result, 0);
        changed = true;
    }
    return changed;
}
