/* The pipeline state that a lowered module assumes, and the fixed-function stages that depend on
 * it: vertex fetch and colour conversion. A module that is compared with it runs under the same
 * state. */
#include "interp/lowered.h"
#include "interp/stages.h"
#include "interp/texels.h"

#include <math.h>

enum { CHANNELS = 4, ALPHA = 3, DEFAULT_SAMPLES = 4, MIN_SUBGROUP_SIZE = 4 };

void burin_assume(burin_inputs *inputs, const burin_module *m)
{
    burin_assumed *assumed = &inputs->assumed;
    if (burin_may_contain(m, BURIN_OP_SUBGROUP_SIZE)) {
        const uint32_t size = burin_declared_number(m, BURIN_OP_SUBGROUP_SIZE);
        if (size >= MIN_SUBGROUP_SIZE && size <= BURIN_MAX_SUBGROUP_SIZE && !(size & (size - 1)))
            inputs->subgroup_size = size;
    }
    if (!burin_may_contain(m, BURIN_OP_LOWERED))
        return;
    assumed->steps |= burin_steps_done(m);
    assumed->has_raw_attributes |= burin_may_contain(m, BURIN_OP_LOAD_RAW_ATTRIBUTE);
    assumed->has_coverage_alpha |= burin_may_contain(m, BURIN_OP_SET_COVERAGE_ALPHA);
    if (burin_may_contain(m, BURIN_OP_RASTER_SAMPLES))
        assumed->samples = inputs->seed % 2 ? 1 : DEFAULT_SAMPLES;
    burin_for_declarations(ref, m) {
        const burin_op op = burin_op_of(m, ref);
        const uint32_t location = burin_index(m, ref, BURIN_INDEX_LOCATION);
        assumed->has_attachments |= op == BURIN_OP_ATTACHMENT || op == BURIN_OP_TILE_ATTACHMENT;
        if (op == BURIN_OP_SAMPLE_COUNT)
            assumed->samples = burin_literal_arg(m, ref, 0);
        if (op == BURIN_OP_TILE_ATTACHMENT && location < BURIN_FORMATTED_LOCATIONS)
            assumed->attachments[location] = burin_read_attachment(m, ref);
        if ((op == BURIN_OP_ATTRIBUTE || op == BURIN_OP_ATTACHMENT) &&
            location < BURIN_FORMATTED_LOCATIONS)
            (op == BURIN_OP_ATTRIBUTE ? assumed->vertex_formats
                                      : assumed->color_formats)[location] =
                burin_index(m, ref, BURIN_INDEX_FORMAT);
    }
}

bool burin_assumes(const burin_machine *x, uint32_t step)
{
    return x->inputs->assumed.steps & step;
}

static void read_table(burin_machine *x, burin_ref table)
{
    const burin_module *m = x->m;
    const uint64_t start = burin_literal_arg(m, table, 0);
    const burin_space space = {.kind = BURIN_SPACE_SCRATCH};
    for (uint32_t i = 1; i < burin_arg_count(m, table); i++)
        burin_shadow_memory_write(&x->lowered.constants, x->inputs->arena,
                                  (burin_place){space, start + UINT64_C(4) * (i - 1), BURIN_U32},
                                  burin_known(burin_literal_arg(m, table, i)), 0);
}

bool burin_plan_lowered(burin_machine *x)
{
    const burin_module *m = x->m;
    burin_lowered *lowered = &x->lowered;
    burin_assume(x->inputs, m);
    const uint32_t subgroup_size = burin_declared_number(m, BURIN_OP_SUBGROUP_SIZE);
    if (subgroup_size && subgroup_size != x->inputs->subgroup_size)
        burin_fail_to_interpret(
            x, "the interpreter cannot run subgroups of the size that the module declares");
    lowered->shared_size = burin_declared_number(m, BURIN_OP_SHARED_SIZE);
    lowered->payload_size = burin_declared_number(m, BURIN_OP_PAYLOAD_SIZE);
    lowered->scratch_size = burin_declared_number(m, BURIN_OP_SCRATCH_SIZE);
    burin_for_declarations(ref, m) {
        const burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_SET_BINDING || op == BURIN_OP_FLAT_BINDING)
            burin_push(x->inputs->arena, lowered->bindings, ref);
        else if (op == BURIN_OP_CAPTURE)
            burin_push(x->inputs->arena, lowered->captures, ref);
        else if (op == BURIN_OP_CONSTANT_DATA)
            read_table(x, ref);
    }
    return !burin_stopped(x);
}

static burin_color_format format_at(const uint32_t *formats, uint32_t slot)
{
    return burin_describe_format(
        slot / CHANNELS < BURIN_FORMATTED_LOCATIONS ? formats[slot / CHANNELS] : 0);
}

/* Maps an invented value to one of the four that a two-bit alpha can have. */
static burin_cell two_bit_alpha(burin_cell cell, burin_scalar scalar, burin_numeric_format numeric,
                                bool is_signed)
{
    static const double values[2][2][4] = {{{0, 1, 2, 3}, {0, 1, -2, -1}},
                                           {{0, 1.0 / 3, 2.0 / 3, 1}, {0, 1, -1, -1}}};
    const bool is_normalized =
        numeric == BURIN_SNORM && burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
    return (burin_cell){
        burin_from_real(scalar, values[is_normalized][is_signed][burin_mix(cell.bits, 0) % 4]),
        cell.unknown};
}

static burin_texel_layout attribute_layout(const burin_machine *x, uint32_t slot)
{
    return burin_layout_of_format(slot / CHANNELS < BURIN_FORMATTED_LOCATIONS
                                      ? x->inputs->assumed.vertex_formats[slot / CHANNELS]
                                      : 0);
}

/* Where a shader converts an attribute, its value is first rounded to the format. */
static burin_cell attribute_code(burin_machine *x, uint32_t vertex, uint32_t slot)
{
    const burin_texel_layout layout = attribute_layout(x, slot);
    const burin_scalar scalar = burin_texel_scalar(&layout);
    if (!layout.widths[slot % CHANNELS])
        return burin_known(0);
    return burin_code_of(&layout, slot % CHANNELS, scalar,
                         burin_incoming(x, vertex, (burin_piece){slot, scalar, 0}));
}

burin_cell burin_fetch_word(burin_machine *x, uint32_t vertex, burin_piece piece)
{
    const burin_texel_layout layout = attribute_layout(x, piece.at);
    const uint32_t word = piece.at % CHANNELS;
    burin_cell codes[CHANNELS];
    for (uint32_t k = 0; k < CHANNELS; k++)
        codes[k] = attribute_code(x, vertex, piece.at - word + k);
    return word < burin_texel_words(&layout) ? burin_word_of_codes(&layout, codes, word)
                                             : BURIN_UNDEFINED;
}

static burin_cell fetch_rounded(burin_machine *x, uint32_t vertex, burin_piece piece)
{
    const burin_texel_layout layout = attribute_layout(x, piece.at);
    const burin_cell cell =
        burin_read_code(x, &layout, piece.at % CHANNELS, attribute_code(x, vertex, piece.at));
    const burin_class kind = burin_scalar_class(piece.scalar);
    if ((kind == BURIN_CLASS_FLOAT) == burin_holds_integers(layout.numeric) || cell.unknown)
        return BURIN_UNDEFINED;
    return burin_known(kind == BURIN_CLASS_FLOAT
                           ? burin_from_real(piece.scalar, burin_to_real(BURIN_F32, cell.bits))
                           : cell.bits & burin_scalar_mask(piece.scalar));
}

static burin_cell fetch(burin_machine *x, uint32_t vertex, burin_piece piece, bool extends_sign)
{
    const burin_color_format format = format_at(x->inputs->assumed.vertex_formats, piece.at);
    const uint32_t component = piece.at % CHANNELS;
    if (x->inputs->assumed.has_raw_attributes && format.channels && format.bits < 32)
        return fetch_rounded(x, vertex, piece);
    if (format.channels && component >= format.channels)
        return burin_known(burin_from_real(piece.scalar, component == ALPHA));
    const burin_cell cell = burin_incoming(x, vertex, piece);
    return component == ALPHA && burin_has_signed_alpha(format)
               ? two_bit_alpha(cell, piece.scalar, format.numeric, extends_sign)
               : cell;
}

burin_cell burin_fetch_attribute(burin_machine *x, uint32_t vertex, burin_piece piece)
{
    return fetch(x, vertex, piece, true);
}

burin_cell burin_fetch_channel(burin_machine *x, uint32_t vertex, burin_piece piece)
{
    const burin_color_format format = format_at(x->inputs->assumed.vertex_formats, piece.at);
    const uint32_t channel = piece.at % CHANNELS;
    if (channel >= format.channels)
        return BURIN_UNDEFINED;
    if (format.is_swapped && channel % 2 == 0)
        piece.at ^= 2;
    return fetch(x, vertex, piece, !burin_assumes(x, BURIN_DID_UNSIGNED_ALPHA));
}

static double to_steps(double real, double min, float steps)
{
    const double scaled =
        burin_to_real(BURIN_F32, burin_from_real(BURIN_F32, fmin(fmax(real, min), 1) * steps));
    return scaled - remainder(scaled, 1);
}

burin_cell burin_unpack_color(burin_packing packing, burin_cell word, unsigned half,
                              burin_scalar *scalar)
{
    const burin_scalar narrow = BURIN_SCALAR(
        packing == BURIN_PACKING_HALF                                         ? BURIN_CLASS_FLOAT
        : packing == BURIN_PACKING_SNORM16 || packing == BURIN_PACKING_SINT16 ? BURIN_CLASS_SINT
                                                                              : BURIN_CLASS_UINT,
        2);
    const double steps = packing == BURIN_PACKING_UNORM16   ? UINT16_MAX
                         : packing == BURIN_PACKING_SNORM16 ? INT16_MAX
                                                            : 1;
    *scalar =
        packing >= BURIN_PACKING_UINT16 ? BURIN_SCALAR(burin_scalar_class(narrow), 4) : BURIN_F32;
    const double real = burin_to_real(narrow, word.bits >> 16 * half & UINT16_MAX) / steps;
    return (burin_cell){burin_from_real(*scalar, real),
                        word.unknown >> 16 * half & UINT16_MAX ? UINT64_MAX : 0};
}

/* The 16 bits that an attachment is sent. */
static uint64_t pack_color(burin_packing packing, double real, unsigned bits)
{
    const double max = ldexp(1, (int)bits - (packing == BURIN_PACKING_SINT16)) - 1;
    const burin_scalar whole = BURIN_SCALAR(BURIN_CLASS_SINT, 2);
    switch (packing) {
    case BURIN_PACKING_HALF:
        return burin_from_real(BURIN_SCALAR(BURIN_CLASS_FLOAT, 2), real);
    case BURIN_PACKING_UNORM16:
        return burin_from_real(whole, to_steps(real, 0, UINT16_MAX));
    case BURIN_PACKING_SNORM16:
        return burin_from_real(whole, to_steps(real, -1, INT16_MAX));
    default:
        return burin_from_real(
            whole, fmin(fmax(real, packing == BURIN_PACKING_SINT16 ? -max - 1 : 0), max));
    }
}

void burin_convert_color(const burin_machine *x, burin_piece *piece, burin_cell *cell)
{
    const uint32_t slot = piece->at & ~(uint32_t)BURIN_SLOT_SECOND_SOURCE;
    const burin_color_format format = format_at(x->inputs->assumed.color_formats, slot);
    if (x->model != BURIN_EXECUTION_MODEL_FRAGMENT || !format.channels ||
        piece->flags & BURIN_CONVERTED)
        return;
    const burin_class kind = burin_scalar_class(piece->scalar);
    const burin_packing packing = burin_packing_for(format, kind != BURIN_CLASS_FLOAT);
    const burin_scalar wide = BURIN_SCALAR(kind, 4);
    burin_cell widened = {burin_from_real(wide, burin_to_real(piece->scalar, cell->bits)),
                          cell->unknown ? UINT64_MAX : 0};
    if (burin_scalar_bytes(piece->scalar) == 4)
        widened = *cell;
    if (burin_assumes(x, BURIN_DID_NAN_TO_ZERO) && burin_is_some_nan(piece->scalar, *cell))
        widened = burin_known(0);
    piece->scalar = wide;
    *cell = widened;
    if (packing == BURIN_PACKING_WORDS)
        return;
    const burin_class read_as = packing == BURIN_PACKING_SINT16   ? BURIN_CLASS_SINT
                                : packing == BURIN_PACKING_UINT16 ? BURIN_CLASS_UINT
                                                                  : kind;
    const double real = burin_to_real(BURIN_SCALAR(read_as, 4), widened.bits);
    const unsigned bits =
        slot % CHANNELS == ALPHA && format.alpha_bits ? format.alpha_bits : format.bits;
    const bool is_known = !widened.unknown && !isnan(real);
    *cell = burin_unpack_color(
        packing, (burin_cell){pack_color(packing, real, bits), is_known ? 0 : UINT64_MAX}, 0,
        &piece->scalar);
}
