/* Rewrites the moves that would not survive a change of type. A vector of wide numbers becomes an
 * array, which can only be built and taken apart. A narrow number loses its place in a word. */
#include "passes/lower/numeric/removal.h"

static burin_ref index_is(burin_builder *b, burin_ref index, uint32_t component)
{
    return burin_ieq(b, index, burin_int_like(b, index, component));
}

/* Returns one component of the concatenation of all the operands. */
static burin_ref concatenated_component(burin_builder *b, burin_ref ref, uint32_t component)
{
    burin_module *m = b->m;
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && burin_is_ref(burin_arg(m, ref, i)); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (component < burin_value_info(m, operand).rows)
            return burin_extract(b, operand, component);
        component -= burin_value_info(m, operand).rows;
    }
    return burin_undef(m, burin_member_type(m, burin_type_of(m, ref), 0));
}

/* The result has two wide components, or as many as the operand. */
static burin_ref cast_component(burin_builder *b, burin_ref ref, uint32_t component)
{
    burin_module *m = b->m;
    const burin_ref whole = burin_arg(m, ref, 0);
    const burin_ref type = burin_arg(m, burin_type_of(m, ref), 0);
    const burin_ref operand =
        burin_value_info(m, whole).bits == 64
            ? burin_extract(b, whole, component)
            : burin_swizzle(b, whole, BURIN_COMPONENTS_IN_ORDER + 2 * (size_t)component, 2);
    return burin_bitcast(b, type, operand);
}

static burin_ref wide_component(burin_pass_context *c, burin_builder *b, burin_ref ref,
                                uint32_t component)
{
    burin_module *m = c->m;
    const burin_ref first = burin_arg(m, ref, 0);
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_CONSTRUCT:
        return concatenated_component(b, ref, component);
    case BURIN_OP_SHUFFLE:
        return concatenated_component(b, ref, burin_literal_arg(m, ref, 2 + component));
    case BURIN_OP_BITCAST:
        if (burin_value_info(m, ref).bits == 64)
            return cast_component(b, ref, component);
        const burin_ref pair = burin_vector_type(m, burin_arg(m, burin_type_of(m, ref), 0), 2);
        return burin_extract(
            b, burin_cast_and_fold(c, b, pair, burin_extract(b, first, component / 2)),
            component % 2);
    case BURIN_OP_INSERT_DYNAMIC: {
        const burin_ref matches = index_is(b, burin_arg(m, ref, 2), component);
        return burin_select(b, matches, burin_arg(m, ref, 1), burin_extract(b, first, component));
    }
    default: {
        const burin_ref condition = burin_extract(b, first, component);
        const burin_ref then = burin_extract(b, burin_arg(m, ref, 1), component);
        return burin_select(b, condition, then, burin_extract(b, burin_arg(m, ref, 2), component));
    }
    }
}

static burin_ref by_components(burin_pass_context *c, burin_builder *b, burin_ref ref)
{
    burin_module *m = c->m;
    const unsigned count = burin_value_info(m, ref).rows;
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        components[i] = wide_component(c, b, ref, i);
    return burin_construct_array(b, burin_type_of(m, ref), components, count);
}

static burin_ref select_component(burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    const burin_ref vector = burin_arg(m, ref, 0);
    burin_ref chosen = burin_extract(b, vector, 0);
    for (unsigned i = 1; i < burin_value_info(m, vector).rows; i++) {
        const burin_ref matches = index_is(b, burin_arg(m, ref, 1), i);
        chosen = burin_select(b, matches, burin_extract(b, vector, i), chosen);
    }
    return chosen;
}

static burin_ref simplify_wide(const burin_type_survey *s, burin_builder *b, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_BITCAST &&
        (!burin_op_is(op, BURIN_MOVES_DATA) || burin_category_of(op) == BURIN_CATEGORY_COPY))
        return 0;
    const burin_type_info info = burin_value_info(m, ref);
    const bool makes_vector = burin_is_vector(info) && burin_is_flattened(s, burin_type_of(m, ref));
    switch (op) {
    case BURIN_OP_CONSTRUCT:
        return makes_vector && burin_arg_count(m, ref) != info.rows ? by_components(s->c, b, ref)
                                                                    : 0;
    case BURIN_OP_EXTRACT_DYNAMIC:
        return burin_is_retyped(s, ref) ? select_component(b, ref) : 0;
    case BURIN_OP_BITCAST:
        return makes_vector || burin_is_flattened(s, burin_type_of(m, burin_arg(m, ref, 0)))
                   ? by_components(s->c, b, ref)
                   : 0;
    case BURIN_OP_SHUFFLE:
    case BURIN_OP_INSERT_DYNAMIC:
    case BURIN_OP_SELECT:
        return makes_vector ? by_components(s->c, b, ref) : 0;
    default:
        return 0;
    }
}

/* The bits of a narrow number, at the bottom of a word. */
static burin_ref bits_of(const burin_type_survey *s, burin_builder *b, burin_ref value)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, value);
    if (burin_is_integer(burin_info(m, type)))
        return burin_resize_integer(s->c, b, value, 32, false);
    return burin_bits_of_half(s, b, burin_f2f(b, burin_float_type_like(m, type), value));
}

static burin_ref from_bits(const burin_type_survey *s, burin_builder *b, burin_ref word,
                           burin_ref type)
{
    burin_module *m = s->m;
    if (burin_is_integer(burin_info(m, type)))
        return burin_s2s(b, type, word);
    return burin_build(b, BURIN_OP_F2MP, type, burin_half_from_bits(s, b, word));
}

static burin_ref shifted(burin_builder *b, burin_op op, burin_ref word, unsigned count)
{
    return count ? burin_alu(b, op, word, burin_u32(b, count)) : word;
}

/* One side is narrow, so there are at most two words. */
static void pack_words(const burin_type_survey *s, burin_builder *b, burin_ref ref,
                       burin_ref words[2])
{
    burin_module *m = s->m;
    const burin_ref value = burin_arg(m, ref, 0);
    const burin_type_info info = burin_value_info(m, value);
    if (info.bits >= 32) {
        const unsigned count = info.bits * info.rows / 32U;
        const burin_ref vector = burin_cast_and_fold(s->c, b, burin_uint_type(m, 32, count), value);
        for (unsigned i = 0; i < count; i++)
            words[i] = burin_extract(b, vector, i);
        return;
    }
    /* Extracting through a shuffle leaves masks that would otherwise fold away. */
    const bool is_shuffle = burin_op_of(m, value) == BURIN_OP_SHUFFLE;
    for (uint32_t i = 0, at = 0; i < info.rows; i++, at += info.bits) {
        const burin_ref narrow =
            is_shuffle ? burin_swizzle(b, value, &i, 1) : burin_extract(b, value, i);
        const burin_ref field = shifted(b, BURIN_OP_SHL, bits_of(s, b, narrow), at % 32);
        burin_ref *word = &words[at / 32];
        *word = *word ? burin_ior(b, *word, field) : field;
    }
}

static burin_ref cast_through_words(const burin_type_survey *s, burin_builder *b, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, ref);
    const burin_type_info info = burin_info(m, type);
    burin_ref words[2] = {0};
    pack_words(s, b, ref, words);
    if (info.bits >= 32) {
        const unsigned count = words[1] ? 2 : 1;
        const burin_ref vector =
            burin_construct_array(b, burin_uint_type(m, 32, count), words, count);
        return burin_cast(b, type, vector);
    }
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0, at = 0; i < info.rows; i++, at += info.bits)
        components[i] = from_bits(s, b, shifted(b, BURIN_OP_USHR, words[at / 32], at % 32),
                                  info.rows > 1 ? burin_arg(m, type, 0) : type);
    return burin_construct_array(b, type, components, info.rows);
}

burin_ref burin_simplify_move(burin_builder *b, burin_ref ref, void *survey)
{
    burin_module *m = b->m;
    const burin_type_survey *s = survey;
    if (burin_removes_wide(s))
        return simplify_wide(s, b, ref);
    if (burin_op_of(m, ref) != BURIN_OP_BITCAST || !(burin_widths_at(m, ref) & s->widths))
        return 0;
    /* A change of sign alone becomes a copy. */
    const bool keeps_width = burin_width_of(m, burin_type_of(m, ref)) ==
                             burin_width_of(m, burin_type_of(m, burin_arg(m, ref, 0)));
    return keeps_width ? 0 : cast_through_words(s, b, ref);
}
