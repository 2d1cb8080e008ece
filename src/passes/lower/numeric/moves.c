/* Rewrites the moves that would not survive a change of type. A vector of wide numbers becomes an
 * array, which can only be built and taken apart. A narrow number loses its place in a word. */
#include "passes/lower/numeric/removal.h"

static burin_ref index_is(burin_module *m, burin_ref before, burin_ref index, uint32_t lane)
{
    return burin_emit(m, before, BURIN_OP_IEQ, burin_scalar_type(m, BURIN_CLASS_BOOL, 1), index,
                      burin_const(m, burin_type_of(m, index), lane));
}

/* One of the components of all the operands in a row. */
static burin_ref joined_lane(burin_module *m, burin_ref ref, uint32_t lane)
{
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && burin_is_ref(burin_arg(m, ref, i)); i++) {
        const burin_ref part = burin_arg(m, ref, i);
        if (lane < burin_value_info(m, part).rows)
            return burin_member_of(m, ref, part, lane);
        lane -= burin_value_info(m, part).rows;
    }
    return burin_undef(m, burin_member_type(m, burin_type_of(m, ref), 0));
}

/* The result has two wide lanes, or as many as the operand. */
static burin_ref cast_lane(burin_module *m, burin_ref ref, uint32_t lane)
{
    const burin_ref whole = burin_arg(m, ref, 0);
    const burin_ref type = burin_arg(m, burin_type_of(m, ref), 0);
    const burin_ref part =
        burin_value_info(m, whole).bits == 64
            ? burin_member_of(m, ref, whole, lane)
            : burin_emit_swizzle(m, ref, whole, BURIN_COMPONENTS_IN_ORDER + 2 * (size_t)lane, 2);
    return burin_emit(m, ref, BURIN_OP_BITCAST, type, part, 0);
}

static burin_ref wide_lane(burin_pass_context *c, burin_ref ref, uint32_t lane)
{
    burin_module *m = c->m;
    const burin_ref first = burin_arg(m, ref, 0);
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_CONSTRUCT:
        return joined_lane(m, ref, lane);
    case BURIN_OP_SHUFFLE:
        return joined_lane(m, ref, burin_literal_arg(m, ref, 2 + lane));
    case BURIN_OP_BITCAST:
        if (burin_value_info(m, ref).bits == 64)
            return cast_lane(m, ref, lane);
        const burin_ref pair = burin_vector_type(m, burin_arg(m, burin_type_of(m, ref), 0), 2);
        return burin_member_of(
            m, ref, burin_cast_to(c, ref, burin_member_of(m, ref, first, lane / 2), pair),
            lane % 2);
    case BURIN_OP_INSERT_DYNAMIC: {
        const burin_ref is_here = index_is(m, ref, burin_arg(m, ref, 2), lane);
        return burin_choice_of(m, ref, is_here, burin_arg(m, ref, 1),
                               burin_member_of(m, ref, first, lane));
    }
    default: {
        const burin_ref condition = burin_member_of(m, ref, first, lane);
        const burin_ref then = burin_member_of(m, ref, burin_arg(m, ref, 1), lane);
        return burin_choice_of(m, ref, condition, then,
                               burin_member_of(m, ref, burin_arg(m, ref, 2), lane));
    }
    }
}

static burin_ref by_lanes(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    const unsigned count = burin_value_info(m, ref).rows;
    burin_ref lanes[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        lanes[i] = wide_lane(c, ref, i);
    return burin_composite_of(m, ref, burin_type_of(m, ref), lanes, count);
}

static burin_ref choose_lane(burin_module *m, burin_ref ref)
{
    const burin_ref vector = burin_arg(m, ref, 0);
    burin_ref chosen = burin_member_of(m, ref, vector, 0);
    for (unsigned i = 1; i < burin_value_info(m, vector).rows; i++) {
        const burin_ref is_here = index_is(m, ref, burin_arg(m, ref, 1), i);
        chosen = burin_choice_of(m, ref, is_here, burin_member_of(m, ref, vector, i), chosen);
    }
    return chosen;
}

static burin_ref simplify_wide(const burin_survey *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_BITCAST &&
        (!burin_op_is(op, BURIN_MOVES_DATA) || burin_category_of(op) == BURIN_CATEGORY_COPY))
        return 0;
    const burin_type_info info = burin_value_info(m, ref);
    const bool makes_vector = burin_is_vector(info) && burin_is_spread(s, burin_type_of(m, ref));
    switch (op) {
    case BURIN_OP_CONSTRUCT:
        return makes_vector && burin_arg_count(m, ref) != info.rows ? by_lanes(s->c, ref) : 0;
    case BURIN_OP_EXTRACT_DYNAMIC:
        return burin_changes(s, ref) ? choose_lane(m, ref) : 0;
    case BURIN_OP_BITCAST:
        return makes_vector || burin_is_spread(s, burin_type_of(m, burin_arg(m, ref, 0)))
                   ? by_lanes(s->c, ref)
                   : 0;
    case BURIN_OP_SHUFFLE:
    case BURIN_OP_INSERT_DYNAMIC:
    case BURIN_OP_SELECT:
        return makes_vector ? by_lanes(s->c, ref) : 0;
    default:
        return 0;
    }
}

/* The bits of a narrow number, at the bottom of a word. */
static burin_ref bits_of(const burin_survey *s, burin_ref cast, burin_ref value)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, value);
    if (burin_is_integer(burin_info(m, type)))
        return burin_resize_integer(s->c, cast, value, 32, false);
    return burin_bits_of_half(
        s, cast, burin_emit(m, cast, BURIN_OP_F2F, burin_float_type_like(m, type), value, 0));
}

static burin_ref from_bits(const burin_survey *s, burin_ref cast, burin_ref word, burin_ref type)
{
    burin_module *m = s->m;
    if (burin_is_integer(burin_info(m, type)))
        return burin_emit(m, cast, BURIN_OP_S2S, type, word, 0);
    return burin_emit(m, cast, BURIN_OP_F2MP, type, burin_half_from_bits(s, cast, word), 0);
}

static burin_ref shifted(burin_module *m, burin_ref before, burin_op op, burin_ref word,
                         unsigned count)
{
    return count
               ? burin_emit(m, before, op, burin_type_of(m, word), word, burin_const_u32(m, count))
               : word;
}

/* One side is narrow, so there are at most two words. */
static void pack_words(const burin_survey *s, burin_ref ref, burin_ref words[2])
{
    burin_module *m = s->m;
    const burin_ref value = burin_arg(m, ref, 0);
    const burin_type_info info = burin_value_info(m, value);
    if (info.bits >= 32) {
        const unsigned count = info.bits * info.rows / 32U;
        const burin_ref vector = burin_cast_to(s->c, ref, value, burin_unsigned_type(m, 32, count));
        for (unsigned i = 0; i < count; i++)
            words[i] = burin_member_of(m, ref, vector, i);
        return;
    }
    for (unsigned i = 0, at = 0; i < info.rows; i++, at += info.bits) {
        const burin_ref field = shifted(
            m, ref, BURIN_OP_SHL, bits_of(s, ref, burin_member_of(m, ref, value, i)), at % 32);
        burin_ref *word = &words[at / 32];
        *word =
            *word ? burin_emit(m, ref, BURIN_OP_IOR, burin_type_of(m, field), *word, field) : field;
    }
}

static burin_ref cast_through_words(const burin_survey *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, ref);
    const burin_type_info info = burin_info(m, type);
    burin_ref words[2] = {0};
    pack_words(s, ref, words);
    if (info.bits >= 32) {
        const unsigned count = words[1] ? 2 : 1;
        const burin_ref vector =
            burin_composite_of(m, ref, burin_unsigned_type(m, 32, count), words, count);
        return burin_type_of(m, vector) == type
                   ? vector
                   : burin_emit(m, ref, BURIN_OP_BITCAST, type, vector, 0);
    }
    burin_ref lanes[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0, at = 0; i < info.rows; i++, at += info.bits)
        lanes[i] = from_bits(s, ref, shifted(m, ref, BURIN_OP_USHR, words[at / 32], at % 32),
                             info.rows > 1 ? burin_arg(m, type, 0) : type);
    return burin_composite_of(m, ref, type, lanes, info.rows);
}

burin_ref burin_simplify_move(burin_pass_context *c, burin_ref ref, void *survey)
{
    burin_module *m = c->m;
    const burin_survey *s = survey;
    if (burin_removes_wide(s))
        return simplify_wide(s, ref);
    if (burin_op_of(m, ref) != BURIN_OP_BITCAST || !(burin_widths_at(m, ref) & s->widths))
        return 0;
    /* A change of sign alone becomes a copy. */
    const bool keeps_width = burin_width_of(m, burin_type_of(m, ref)) ==
                             burin_width_of(m, burin_type_of(m, burin_arg(m, ref, 0)));
    return keeps_width ? 0 : cast_through_words(s, ref);
}
