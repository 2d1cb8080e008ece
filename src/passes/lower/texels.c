/* Packs and unpacks texels as Vulkan's chapters on fixed-point and small floats say. */
#include "passes/lower/texels.h"

#include "ir/intrinsics.h"
#include "passes/lower/numeric/expansions.h"

static burin_ref steps_of(burin_module *m, unsigned bits, bool is_signed)
{
    return burin_const_float(m, burin_float_type(m, 32, 1),
                             (float)((UINT32_C(1) << (bits - is_signed)) - 1));
}

/* The two least signed integers both stand for -1. */
burin_ref burin_from_normalized(burin_builder *b, burin_ref integer, unsigned bits, bool is_signed)
{
    const burin_ref steps = steps_of(b->m, bits, is_signed);
    const burin_ref x = burin_fdiv(b, burin_s2f(b, burin_type_of(b->m, steps), integer), steps);
    return is_signed ? burin_fmax(b, x, burin_float_like(b, x, -1)) : x;
}

burin_ref burin_to_normalized(burin_builder *b, burin_ref type, burin_ref x, unsigned bits,
                              bool is_signed)
{
    const burin_ref zero = burin_float_like(b, x, 0);
    if (is_signed)
        x = burin_select(b, burin_is_nan(b, x), zero, x);
    x = burin_nclamp(b, x, is_signed ? burin_float_like(b, x, -1) : zero,
                     burin_float_like(b, x, 1));
    return burin_f2s(b, type,
                     burin_round_even(b, burin_fmul(b, x, steps_of(b->m, bits, is_signed))));
}

burin_ref burin_saturate_integer(burin_builder *b, burin_ref x, unsigned bits, bool is_signed)
{
    const uint32_t largest = (UINT32_C(1) << (bits - is_signed)) - 1;
    x = burin_cast(b, burin_uint_type(b->m, 32, 1), x);
    x = burin_alu(b, is_signed ? BURIN_OP_SMIN : BURIN_OP_UMIN, x, burin_u32(b, largest));
    return is_signed ? burin_smax(b, x, burin_u32(b, ~largest)) : x;
}

burin_ref burin_missing_channel(burin_module *m, burin_ref type, uint32_t channel)
{
    return burin_is_integer(burin_info(m, type))
               ? burin_const(m, type, channel == BURIN_ALPHA)
               : burin_const_float(m, type, channel == BURIN_ALPHA ? 1 : 0);
}

burin_ref burin_resize_channels(burin_builder *b, burin_ref value, unsigned bits)
{
    const burin_type_info info = burin_value_info(b->m, value);
    const burin_op op = info.kind == BURIN_CLASS_FLOAT  ? BURIN_OP_F2F
                        : info.kind == BURIN_CLASS_SINT ? BURIN_OP_S2S
                                                        : BURIN_OP_U2U;
    const burin_ref scalar = burin_scalar_type(b->m, (burin_class)info.kind, bits);
    return info.bits == bits
               ? value
               : burin_build(b, op, burin_vector_type(b->m, scalar, info.rows), value);
}

burin_ref burin_channel_type(burin_module *m, const burin_texel_layout *layout)
{
    return burin_holds_integers(layout->numeric) ? burin_uint_type(m, 32, 1)
                                                 : burin_float_type(m, 32, 1);
}

static burin_ref expand(burin_pass_context *c, burin_builder *b, const burin_expansion *expansion,
                        burin_ref x, burin_ref y)
{
    return burin_build_expansion(&(burin_expander){.c = c, .m = c->m}, b, expansion,
                                 BURIN_SOURCES(x, y));
}

static burin_ref unpack_channel(burin_pass_context *c, burin_builder *b,
                                const burin_texel_layout *layout, burin_ref words, uint32_t k)
{
    const burin_ref type = burin_channel_type(b->m, layout);
    const burin_numeric_format numeric = burin_numeric_of_channel(layout, k);
    const unsigned bits = layout->widths[k];
    const bool is_signed = burin_is_twos_complement(numeric);
    if (!bits)
        return burin_missing_channel(b->m, type, k);
    const burin_ref word = burin_extract(b, words, layout->offsets[k] / 32U);
    if (bits == 32)
        return burin_cast(b, type, word);
    if (numeric == BURIN_SFLOAT)
        return burin_extract(b, burin_unpack_half2x16(b, word), layout->offsets[k] / 16U % 2);
    const burin_ref field =
        burin_alu(b, is_signed ? BURIN_OP_BITFIELD_SEXTRACT : BURIN_OP_BITFIELD_UEXTRACT, word,
                  burin_u32(b, layout->offsets[k] % 32U), burin_u32(b, bits));
    switch (numeric) {
    case BURIN_UNORM:
    case BURIN_SNORM:
        return burin_from_normalized(b, field, bits, is_signed);
    case BURIN_SRGB:
        return expand(c, b, &burin_expansion_from_srgb,
                      burin_from_normalized(b, field, bits, false), 0);
    case BURIN_USCALED:
    case BURIN_SSCALED:
        return burin_s2f(b, type, field);
    case BURIN_UFLOAT: /* It is a half without its sign and its last digits. */
        return burin_extract(
            b, burin_unpack_half2x16(b, burin_shl(b, field, burin_u32(b, 15 - bits))), 0);
    default:
        return field;
    }
}

burin_ref burin_unpack_texel(burin_pass_context *c, burin_builder *b,
                             const burin_texel_layout *layout, burin_ref words, burin_ref type,
                             uint32_t first)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_info(m, type);
    const burin_ref scalar = burin_scalar_type(m, (burin_class)info.kind, 32);
    burin_ref channels[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < info.rows; i++)
        channels[i] = burin_cast(b, scalar,
                                 unpack_channel(c, b, layout, words, (first + i) % BURIN_CHANNELS));
    return burin_resize_channels(b, burin_construct_array(b, 0, channels, info.rows), info.bits);
}

/* Any bits above the channel's may be set. */
static burin_ref pack_channel(burin_pass_context *c, burin_builder *b,
                              const burin_texel_layout *layout, burin_ref x, uint32_t k)
{
    const burin_ref u32 = burin_uint_type(b->m, 32, 1);
    const burin_numeric_format numeric = burin_numeric_of_channel(layout, k);
    const unsigned bits = layout->widths[k];
    if (bits == 32)
        return burin_cast(b, u32, x);
    x = burin_cast(b, burin_channel_type(b->m, layout), x);
    switch (numeric) {
    case BURIN_UNORM:
    case BURIN_SNORM:
        return burin_to_normalized(b, u32, x, bits, numeric == BURIN_SNORM);
    case BURIN_SRGB:
        x = burin_nclamp(b, x, burin_float_like(b, x, 0), burin_float_like(b, x, 1));
        return burin_to_normalized(b, u32, expand(c, b, &burin_expansion_to_srgb, x, 0), bits,
                                   false);
    case BURIN_SFLOAT:
        return burin_pack_half2x16(b, burin_vec(b, x, burin_float_like(b, x, 0)));
    case BURIN_UFLOAT:
        return expand(c, b, &burin_expansion_bits_of_small_float, x, burin_u32(b, bits - 5));
    default:
        return burin_saturate_integer(b, x, bits, numeric == BURIN_SINT);
    }
}

burin_ref burin_pack_texel(burin_pass_context *c, burin_builder *b,
                           const burin_texel_layout *layout, const burin_ref channels[4],
                           unsigned mask)
{
    burin_ref words[BURIN_CHANNELS] = {0};
    for (uint32_t k = 0; k < BURIN_CHANNELS; k++) {
        const unsigned bits = layout->widths[k];
        const unsigned shift = layout->offsets[k] % 32U;
        burin_ref *word = &words[layout->offsets[k] / 32];
        if (!bits || !(mask >> k & 1))
            continue;
        burin_ref field = pack_channel(c, b, layout, channels[k], k);
        /* Neither a sign nor an undefined channel may spill into the next one. */
        if (bits < 32)
            field = burin_iand(b, field, burin_u32(b, (UINT32_C(1) << bits) - 1));
        if (shift)
            field = burin_shl(b, field, burin_u32(b, shift));
        *word = *word ? burin_ior(b, *word, field) : field;
    }
    for (uint32_t i = 0; i < burin_texel_words(layout); i++)
        words[i] = words[i] ? words[i] : burin_u32(b, 0);
    return burin_construct_array(b, 0, words, burin_texel_words(layout));
}
