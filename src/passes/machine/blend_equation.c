/* Vulkan's blend equations, logic operations and write masks. A channel that is masked off keeps
 * its very bits, and so is never converted back. */
#include "passes/machine/blend_equation.h"

/* The colours that the factors draw on. */
enum { SOURCE, DESTINATION, CONSTANT, SECOND_SOURCE, COLORS };

typedef struct blender {
    burin_builder *b;
    burin_numeric_format numeric;
    burin_ref colors[COLORS][BURIN_CHANNELS];
} blender;

static burin_ref one_minus(burin_builder *b, burin_ref x)
{
    return burin_fsub(b, burin_float_like(b, x, 1), x);
}

static burin_ref clamped(const blender *self, burin_ref x)
{
    burin_builder *b = self->b;
    if (!burin_is_normalized(self->numeric))
        return x;
    return burin_nclamp(b, x, burin_float_like(b, x, self->numeric == BURIN_SNORM ? -1 : 0),
                        burin_float_like(b, x, 1));
}

/* Only the complement of a signed number can leave the format's range. */
static burin_ref build_factor(const blender *self, burin_blend_factor factor, uint32_t k)
{
    static const struct {
        uint8_t color;
        bool is_alpha, is_complement;
    } rows[] = {
        [BURIN_BLEND_SRC_COLOR] = {SOURCE, false, false},
        [BURIN_BLEND_ONE_MINUS_SRC_COLOR] = {SOURCE, false, true},
        [BURIN_BLEND_DST_COLOR] = {DESTINATION, false, false},
        [BURIN_BLEND_ONE_MINUS_DST_COLOR] = {DESTINATION, false, true},
        [BURIN_BLEND_SRC_ALPHA] = {SOURCE, true, false},
        [BURIN_BLEND_ONE_MINUS_SRC_ALPHA] = {SOURCE, true, true},
        [BURIN_BLEND_DST_ALPHA] = {DESTINATION, true, false},
        [BURIN_BLEND_ONE_MINUS_DST_ALPHA] = {DESTINATION, true, true},
        [BURIN_BLEND_CONSTANT_COLOR] = {CONSTANT, false, false},
        [BURIN_BLEND_ONE_MINUS_CONSTANT_COLOR] = {CONSTANT, false, true},
        [BURIN_BLEND_CONSTANT_ALPHA] = {CONSTANT, true, false},
        [BURIN_BLEND_ONE_MINUS_CONSTANT_ALPHA] = {CONSTANT, true, true},
        [BURIN_BLEND_SRC_ALPHA_SATURATE] = {DESTINATION, true, true},
        [BURIN_BLEND_SRC1_COLOR] = {SECOND_SOURCE, false, false},
        [BURIN_BLEND_ONE_MINUS_SRC1_COLOR] = {SECOND_SOURCE, false, true},
        [BURIN_BLEND_SRC1_ALPHA] = {SECOND_SOURCE, true, false},
        [BURIN_BLEND_ONE_MINUS_SRC1_ALPHA] = {SECOND_SOURCE, true, true},
    };
    burin_builder *b = self->b;
    const burin_ref x = self->colors[rows[factor].color][rows[factor].is_alpha ? BURIN_ALPHA : k];
    if (!rows[factor].is_complement)
        return x;
    if (factor == BURIN_BLEND_SRC_ALPHA_SATURATE)
        return burin_nmin(b, self->colors[SOURCE][BURIN_ALPHA], one_minus(b, x));
    return self->numeric == BURIN_SNORM ? burin_nmin(b, one_minus(b, x), burin_float_like(b, x, 1))
                                        : one_minus(b, x);
}

/* A factor of zero drops even an infinity or a NaN, which a buffer that was never cleared may hold.
 */
static burin_ref build_term(const blender *self, burin_ref x, burin_blend_factor factor, uint32_t k)
{
    if (factor == BURIN_BLEND_ZERO)
        return burin_float_like(self->b, x, 0);
    if (factor == BURIN_BLEND_ONE || (factor == BURIN_BLEND_SRC_ALPHA_SATURATE && k == BURIN_ALPHA))
        return x;
    return burin_fmul(self->b, x, build_factor(self, factor, k));
}

static burin_ref blend_channel(const blender *self, burin_blend_equation equation, uint32_t k)
{
    burin_builder *b = self->b;
    burin_ref source = self->colors[SOURCE][k];
    burin_ref destination = self->colors[DESTINATION][k];
    if (equation.op == BURIN_BLEND_MIN || equation.op == BURIN_BLEND_MAX)
        return burin_alu(b, equation.op == BURIN_BLEND_MIN ? BURIN_OP_NMIN : BURIN_OP_NMAX, source,
                         destination);
    source = build_term(self, source, (burin_blend_factor)equation.source, k);
    destination = build_term(self, destination, (burin_blend_factor)equation.destination, k);
    return equation.op == BURIN_BLEND_ADD        ? burin_fadd(b, source, destination)
           : equation.op == BURIN_BLEND_SUBTRACT ? burin_fsub(b, source, destination)
                                                 : burin_fsub(b, destination, source);
}

/* What the factors do not use is left for dce. */
static void blend(burin_pass_context *c, burin_builder *b, const burin_attachment *attachment,
                  burin_ref sources[2][BURIN_CHANNELS], burin_ref old, burin_ref *results)
{
    const burin_texel_layout layout = burin_layout_of_format(attachment->format);
    const burin_ref f32x4 = burin_float_type(b->m, 32, BURIN_CHANNELS);
    const burin_ref destination = burin_unpack_texel(c, b, &layout, old, f32x4, 0);
    const burin_ref constants = burin_blend_constants(b, f32x4);
    blender self = {.b = b, .numeric = layout.numeric};
    for (uint32_t k = 0; k < BURIN_CHANNELS; k++) {
        self.colors[SOURCE][k] = clamped(&self, sources[0][k]);
        self.colors[SECOND_SOURCE][k] = clamped(&self, sources[1][k]);
        self.colors[CONSTANT][k] = clamped(&self, burin_extract(b, constants, k));
        self.colors[DESTINATION][k] = burin_extract(b, destination, k);
    }
    for (uint32_t k = 0; k < BURIN_CHANNELS; k++)
        results[k] = blend_channel(&self, attachment->equations[k == BURIN_ALPHA], k);
}

/* The number of a logic operation is its truth table. Bits 0 and 1 are for a source of 1, with a
 * destination of 1 and of 0; bits 2 and 3 are the same for a source of 0. */
static burin_ref build_logic(burin_builder *b, unsigned table, burin_ref source, burin_ref old)
{
    if (table == BURIN_LOGIC_CLEAR)
        return burin_int_like(b, source, 0);
    if (table & 8)
        return burin_inot(b, build_logic(b, table ^ 15, source, old));
    switch (table) {
    case BURIN_LOGIC_AND:
        return burin_iand(b, source, old);
    case BURIN_LOGIC_AND_REVERSE:
        return burin_iand(b, source, burin_inot(b, old));
    case BURIN_LOGIC_AND_INVERTED:
        return burin_iand(b, burin_inot(b, source), old);
    case BURIN_LOGIC_XOR:
        return burin_ixor(b, source, old);
    case BURIN_LOGIC_OR:
        return burin_ior(b, source, old);
    default:
        return table == BURIN_LOGIC_COPY ? source : old;
    }
}

static bool masks_some(const burin_attachment *attachment)
{
    const burin_texel_layout layout = burin_layout_of_format(attachment->format);
    return burin_channels_of(&layout) & ~(unsigned)attachment->mask;
}

bool burin_reads_destination(const burin_attachment *attachment)
{
    return attachment->blends || masks_some(attachment) ||
           (attachment->logic_op ^ attachment->logic_op >> 1) & 5;
}

static burin_ref merge(burin_builder *b, const burin_texel_layout *layout, unsigned mask,
                       burin_ref texel, burin_ref old)
{
    uint32_t written[BURIN_CHANNELS] = {0};
    burin_ref words[BURIN_CHANNELS] = {0};
    for (uint32_t k = 0; k < BURIN_CHANNELS; k++)
        if (mask >> k & 1)
            written[layout->offsets[k] / 32] |=
                (uint32_t)(((UINT64_C(1) << layout->widths[k]) - 1) << layout->offsets[k] % 32);
    for (uint32_t i = 0; i < burin_texel_words(layout); i++)
        words[i] = burin_ior(b, burin_iand(b, burin_extract(b, texel, i), burin_u32(b, written[i])),
                             burin_iand(b, burin_extract(b, old, i), burin_u32(b, ~written[i])));
    return burin_construct_array(b, 0, words, burin_texel_words(layout));
}

burin_ref burin_build_new_texel(burin_pass_context *c, burin_builder *b,
                                const burin_attachment *attachment,
                                burin_ref sources[2][BURIN_CHANNELS], burin_ref old)
{
    const burin_texel_layout layout = burin_layout_of_format(attachment->format);
    burin_ref blended[BURIN_CHANNELS] = {0};
    if (attachment->blends)
        blend(c, b, attachment, sources, old, blended);
    burin_ref texel = burin_pack_texel(c, b, &layout, attachment->blends ? blended : sources[0],
                                       attachment->mask);
    texel = build_logic(b, attachment->logic_op, texel, old);
    return masks_some(attachment) ? merge(b, &layout, attachment->mask, texel, old) : texel;
}
