/* Takes values apart into words and puts them together again, for legalize-accesses. A type that
 * the target can only store has no arithmetic, so the conversions to and from it are done in words,
 * and the type goes out of use. */
#include "analysis/pointers.h"
#include "passes/machine/access_shapes.h"

static burin_ref word_type(burin_module *m)
{
    return burin_uint_type(m, 32, 1);
}

static burin_ref float_type(burin_module *m, unsigned count)
{
    return burin_resized_type(m, burin_scalar_type(m, BURIN_CLASS_FLOAT, 32), count);
}

static bool resizes_integer(burin_op op)
{
    return op == BURIN_OP_U2U || op == BURIN_OP_S2S;
}

typedef struct component {
    burin_ref value;
    uint32_t index;
} component;

/* Follows a narrow component back through what only moves its bits. */
static component origin_of(const burin_module *m, component at)
{
    for (;;) {
        const burin_op op = burin_op_of(m, at.value);
        const burin_ref first = burin_arg_count(m, at.value) ? burin_arg(m, at.value, 0) : 0;
        const burin_type_info info = burin_value_info(m, at.value);
        if (op == BURIN_OP_CONSTRUCT && burin_arg_count(m, at.value) == info.rows)
            at = (component){burin_arg(m, at.value, at.index), 0};
        else if (op == BURIN_OP_EXTRACT && burin_is_vector(burin_value_info(m, first)))
            at = (component){first, burin_literal_arg(m, at.value, 1)};
        else if ((op == BURIN_OP_COPY || op == BURIN_OP_BITCAST) &&
                 burin_value_info(m, first).bits == info.bits)
            at.value = first;
        else
            return at;
    }
}

/* True if the value is a conversion from 32 bits, which arithmetic on words can stand in for. */
static bool is_narrowed(const burin_module *m, burin_ref value)
{
    const burin_op op = burin_op_of(m, value);
    const bool packs = op == BURIN_OP_F2F && !burin_is_only_for_storing(m, value) &&
                       burin_value_info(m, value).kind == BURIN_CLASS_FLOAT &&
                       burin_is_storage_only(m, burin_type_of(m, value));
    return (packs || resizes_integer(op)) && burin_value_info(m, burin_arg(m, value, 0)).bits == 32;
}

static burin_ref narrow_as_word(burin_builder *b, component at)
{
    burin_module *m = b->m;
    const unsigned bits = burin_value_info(m, at.value).bits;
    const component origin = origin_of(m, at);
    if (!is_narrowed(m, origin.value)) {
        const burin_ref scalar = burin_extract(b, origin.value, origin.index);
        return burin_u2u(b, word_type(m), burin_cast(b, burin_uint_type(m, bits, 1), scalar));
    }
    const burin_ref wide = burin_extract(b, burin_arg(m, origin.value, 0), origin.index);
    if (burin_op_of(m, origin.value) == BURIN_OP_F2F)
        return burin_build(b, BURIN_OP_PACK_HALF2X16, word_type(m),
                           burin_vec(b, wide, burin_float_like(b, wide, 0)));
    return burin_iand(b, burin_cast(b, word_type(m), wide), burin_u32(b, (1U << bits) - 1));
}

burin_ref burin_unit_as_word(burin_builder *b, burin_ref value, uint32_t unit)
{
    burin_module *m = b->m;
    const unsigned bits = burin_value_info(m, value).bits;
    if (bits < 32)
        return narrow_as_word(b, (component){value, unit});
    const burin_ref scalar = burin_extract(b, value, unit / (bits / 32));
    return burin_extract(b, burin_cast(b, burin_uint_type(m, 32, bits / 32), scalar),
                         unit % (bits / 32));
}

burin_ref burin_value_from_units(burin_builder *b, burin_ref type, const burin_ref *words)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_info(m, type);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (size_t k = 0; k < info.rows; k++) {
        const burin_ref bits = info.bits == 64 ? burin_vec(b, words[2 * k], words[2 * k + 1])
                               : info.bits == 32
                                   ? words[k]
                                   : burin_u2u(b, burin_uint_type(m, info.bits, 1), words[k]);
        components[k] = burin_cast(b, burin_resized_type(m, type, 1), bits);
    }
    return burin_construct_array(b, type, components, info.rows);
}

/* Returns the 32-bit number that a conversion makes of one narrow component. */
static burin_ref widen(burin_builder *b, burin_op op, component at)
{
    burin_module *m = b->m;
    const burin_ref word = narrow_as_word(b, at);
    const burin_ref spare = burin_u32(b, 32U - burin_value_info(m, at.value).bits);
    if (op == BURIN_OP_F2F)
        return burin_extract(b, burin_build(b, BURIN_OP_UNPACK_HALF2X16, float_type(m, 2), word),
                             0);
    return op == BURIN_OP_S2S ? burin_sshr(b, burin_shl(b, word, spare), spare) : word;
}

static burin_ref bypass(burin_builder *b, burin_ref ref, void *unused)
{
    (void)unused;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_F2F && !resizes_integer(op))
        return 0;
    const burin_ref narrow = burin_arg(m, ref, 0);
    const burin_type_info info = burin_value_info(m, narrow);
    if (!(info.traits & m->storage_only) || info.kind == BURIN_CLASS_ENCODED_FLOAT)
        return 0;
    for (uint32_t k = 0; k < info.rows; k++)
        if (!is_narrowed(m, origin_of(m, (component){narrow, k}).value))
            return 0;
    const burin_ref scalar = burin_resized_type(m, burin_type_of(m, ref), 1);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < info.rows; k++) {
        const burin_ref wide = widen(b, op, (component){narrow, k});
        components[k] = burin_info(m, scalar).bits == 32 ? burin_cast(b, scalar, wide)
                                                         : burin_build(b, op, scalar, wide);
    }
    return burin_construct_array(b, burin_type_of(m, ref), components, info.rows);
}

bool burin_bypass_narrow_values(burin_module *m)
{
    return burin_replace_each(m, bypass, NULL, BURIN_INHERIT_NO_FLAGS);
}
