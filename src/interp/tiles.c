/* Tile memory. A module from lower-blend reads and writes it itself. One that is compared with such
 * a module still has outputs, and this blends them as Vulkan's fixed function would. Either way the
 * trace holds the value of each channel of each sample. */
#include "interp/lowered.h"
#include "interp/stages.h"
#include "interp/texels.h"

#include <math.h>

enum { SOURCE, SECOND_SOURCE, DESTINATION, CONSTANT, COLORS };

/* One sample of one attachment. */
typedef struct sample {
    burin_machine *x;
    const burin_attachment *attachment;
    burin_texel_layout layout;
    uint32_t item, first_slot;
} sample;

static sample sample_at(burin_machine *x, uint32_t item, uint32_t location, uint32_t number)
{
    const burin_attachment *attachment =
        &x->inputs->assumed.attachments[location % BURIN_FORMATTED_LOCATIONS];
    return (sample){x, attachment, burin_layout_of_format(attachment->format), item,
                    BURIN_SLOT_SAMPLE * number + BURIN_CHANNELS * location};
}

static burin_place output_place(const sample *s, unsigned k)
{
    return burin_slot_place(BURIN_SPACE_OUTPUT, s->x->stage, s->item, s->first_slot + k,
                            burin_texel_scalar(&s->layout));
}

/* An attachment holds what was drawn, or else what was given, or else invented bits or zeros. */
static burin_cell load_code(const sample *s, unsigned k)
{
    burin_inputs *inputs = s->x->inputs;
    burin_cell cell = {0};
    if (burin_shadow_memory_read(&s->x->trace->written, output_place(s, k), &cell))
        return burin_code_of(&s->layout, k, burin_texel_scalar(&s->layout), cell);
    burin_place place = burin_tile_place(s->item, s->first_slot + k);
    if (!burin_shadow_memory_read(&inputs->given, place, &cell) && inputs->invents) {
        place.scalar = BURIN_F32;
        if (s->layout.numeric == BURIN_SFLOAT || s->layout.numeric == BURIN_UFLOAT)
            return burin_code_of(&s->layout, k, BURIN_F32,
                                 burin_known(burin_invent(inputs, place)));
        cell.bits = burin_mix(burin_mix_space(inputs->seed, place.space), place.address);
    }
    return burin_known(burin_truncate_bits(cell.bits, s->layout.widths[k]));
}

static void store_codes(const sample *s, const burin_cell codes[4], bool is_faulted)
{
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        if (s->layout.widths[k])
            burin_shadow_memory_write(
                &s->x->trace->written, s->x->inputs->arena, output_place(s, k),
                is_faulted ? BURIN_UNDEFINED : burin_value_of_code(&s->layout, k, codes[k]), 0);
}

static burin_cell blend_constant(const burin_machine *x, unsigned k)
{
    burin_place place = burin_tile_place(0, BURIN_SLOT_BLEND_CONSTANTS + k);
    burin_cell cell = {0};
    place.scalar = BURIN_F32;
    if (!burin_shadow_memory_read(&x->inputs->given, place, &cell) && x->inputs->invents)
        cell.bits = burin_invent(x->inputs, place);
    return cell;
}

static uint32_t samples_of(burin_machine *x, uint64_t lane)
{
    const burin_piece id = {BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * BURIN_BUILT_IN_SAMPLE_ID,
                            BURIN_U32, BURIN_FLAT};
    return burin_assumes(x, BURIN_DID_SAMPLE_SHADING)
               ? UINT32_C(1) << burin_input_cell(x, lane, false, 0, id).bits % 32
               : burin_covered_samples(x, lane);
}

/* In the equations, a NaN stands for what is undefined. */
static double least(double a, double b)
{
    return a < b || isnan(a) ? a : b;
}

static double in_range(const sample *s, double real)
{
    if (!burin_is_normalized(s->layout.numeric) || isnan(real))
        return real;
    return fmin(fmax(real, s->layout.numeric == BURIN_SNORM ? -1 : 0), 1);
}

static double operand(const sample *s, burin_scalar scalar, burin_cell cell)
{
    if (burin_scalar_class(scalar) != BURIN_CLASS_FLOAT || !burin_is_definite(scalar, cell))
        return NAN;
    const double real = burin_to_real(scalar, cell.bits);
    return isfinite(real) ? in_range(s, real) : NAN;
}

static double factor(double colors[COLORS][BURIN_CHANNELS], unsigned which, unsigned k)
{
    const double plain[] = {colors[SOURCE][k],           colors[DESTINATION][k],
                            colors[SOURCE][BURIN_ALPHA], colors[DESTINATION][BURIN_ALPHA],
                            colors[CONSTANT][k],         colors[CONSTANT][BURIN_ALPHA],
                            colors[SECOND_SOURCE][k],    colors[SECOND_SOURCE][BURIN_ALPHA]};
    if (which <= BURIN_BLEND_ONE || which > BURIN_BLEND_ONE_MINUS_SRC1_ALPHA)
        return which == BURIN_BLEND_ONE;
    if (which == BURIN_BLEND_SRC_ALPHA_SATURATE)
        return k == BURIN_ALPHA
                   ? 1
                   : least(colors[SOURCE][BURIN_ALPHA], 1 - colors[DESTINATION][BURIN_ALPHA]);
    /* The rest come in pairs: a number, and 1 minus it. */
    const unsigned index = which - BURIN_BLEND_SRC_COLOR - (which > BURIN_BLEND_SRC_ALPHA_SATURATE);
    return index % 2 ? 1 - plain[index / 2] : plain[index / 2];
}

static double term(const sample *s, double colors[COLORS][BURIN_CHANNELS], unsigned color,
                   unsigned which, unsigned k)
{
    return which == BURIN_BLEND_ZERO
               ? 0
               : burin_jittered(s->x, color,
                                colors[color][k] * in_range(s, factor(colors, which, k)));
}

static burin_cell blended(const sample *s, double colors[COLORS][BURIN_CHANNELS], unsigned k)
{
    const burin_blend_equation equation = s->attachment->equations[k == BURIN_ALPHA];
    const double source = term(s, colors, SOURCE, equation.source, k);
    const double destination = term(s, colors, DESTINATION, equation.destination, k);
    const double results[] = {source + destination, source - destination, destination - source,
                              least(colors[SOURCE][k], colors[DESTINATION][k]),
                              -least(-colors[SOURCE][k], -colors[DESTINATION][k])};
    const double real =
        equation.op <= BURIN_BLEND_MAX ? burin_jittered(s->x, k, results[equation.op]) : NAN;
    if (!(fabs(real) <= 0x1p127))
        return BURIN_UNDEFINED;
    return (burin_cell){burin_from_real(BURIN_F32, real), real == 0 ? UINT64_C(1) << 31 : 0};
}

static burin_cell combined(unsigned table, burin_cell source, burin_cell old, unsigned bits)
{
    if (table == BURIN_LOGIC_COPY)
        return source;
    const uint64_t result =
        (table & 1 ? source.bits & old.bits : 0) | (table & 2 ? source.bits & ~old.bits : 0) |
        (table & 4 ? ~source.bits & old.bits : 0) | (table & 8 ? ~source.bits & ~old.bits : 0);
    return (burin_cell){burin_truncate_bits(result, bits), source.unknown | old.unknown};
}

static void blend_sample(const sample *s, burin_output given[2][BURIN_CHANNELS], bool is_faulted)
{
    burin_cell codes[BURIN_CHANNELS];
    double colors[COLORS][BURIN_CHANNELS];
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        codes[k] = load_code(s, k);
        for (unsigned i = SOURCE; i <= SECOND_SOURCE; i++)
            colors[i][k] = operand(s, given[i][k].piece.scalar, given[i][k].cell);
        colors[DESTINATION][k] =
            operand(s, BURIN_F32, burin_read_code(s->x, &s->layout, k, codes[k]));
        colors[CONSTANT][k] = operand(s, BURIN_F32, blend_constant(s->x, k));
    }
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        if (!(s->attachment->mask >> k & 1) || !s->layout.widths[k])
            continue;
        const burin_output source = given[SOURCE][k];
        const burin_cell code =
            s->attachment->blends ? burin_code_of(&s->layout, k, BURIN_F32, blended(s, colors, k))
            : source.piece.scalar ? burin_code_of(&s->layout, k, source.piece.scalar, source.cell)
                                  : BURIN_UNDEFINED;
        codes[k] = combined(s->attachment->logic_op, code, codes[k], s->layout.widths[k]);
    }
    store_codes(s, codes, is_faulted);
}

bool burin_hold_for_blending(burin_machine *x, burin_output output)
{
    const uint32_t slot = output.piece.at & ~(uint32_t)BURIN_SLOT_SECOND_SOURCE;
    const uint32_t location = slot / BURIN_CHANNELS;
    if (x->model != BURIN_EXECUTION_MODEL_FRAGMENT || location >= BURIN_FORMATTED_LOCATIONS ||
        !x->inputs->assumed.attachments[location].format)
        return false;
    if (!x->lowered.colors)
        x->lowered.colors = burin_arena_zeroed(x->inputs->arena, BURIN_FORMATTED_LOCATIONS,
                                               sizeof *x->lowered.colors);
    if (!x->lowered.colors)
        return true;
    x->lowered.colors[location][slot != output.piece.at][slot % BURIN_CHANNELS] = output;
    x->lowered.held_colors |= UINT32_C(1) << location;
    return true;
}

static void export_coverage_alpha(burin_machine *x, uint32_t item, burin_scalar scalar,
                                  burin_cell alpha)
{
    if (scalar != BURIN_F32)
        alpha = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT && !alpha.unknown
                    ? burin_known(burin_from_real(BURIN_F32, burin_to_real(scalar, alpha.bits)))
                    : BURIN_UNDEFINED;
    burin_export_cell(x, item, (burin_output){{BURIN_SLOT_COVERAGE_ALPHA, BURIN_F32, 0}, alpha}, 0);
}

void burin_blend_held_colors(burin_machine *x, uint64_t lane, uint32_t item)
{
    burin_for_mask(location, x->lowered.held_colors) {
        burin_output(*given)[BURIN_CHANNELS] = x->lowered.colors[location];
        burin_for_mask(number,
                       x->inputs->assumed.attachments[location].mask ? samples_of(x, lane) : 0) {
            const sample s = sample_at(x, item, (uint32_t)location, (uint32_t)number);
            blend_sample(&s, given, x->subgroup->faulted >> lane & 1);
        }
        if (!location && x->inputs->assumed.has_coverage_alpha)
            export_coverage_alpha(x, item, given[SOURCE][BURIN_ALPHA].piece.scalar,
                                  given[SOURCE][BURIN_ALPHA].cell);
        for (unsigned k = 0; k < 2 * BURIN_CHANNELS; k++)
            given[k / BURIN_CHANNELS][k % BURIN_CHANNELS] = (burin_output){0};
    }
    x->lowered.held_colors = 0;
}

static void load_tile(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        const burin_cell number = burin_source_cell(x, f, 0, lane);
        const sample s =
            sample_at(x, burin_pixel_item(x, (uint32_t)lane),
                      burin_index(x->m, f->ref, BURIN_INDEX_LOCATION), number.bits % 32);
        burin_cell codes[BURIN_CHANNELS];
        for (unsigned k = 0; k < BURIN_CHANNELS; k++)
            codes[k] = load_code(&s, k);
        for (uint32_t i = 0; i < f->size; i++)
            burin_put(x, f, lane, i,
                      number.unknown ? BURIN_UNDEFINED : burin_word_of_codes(&s.layout, codes, i));
    }
}

static void store_tile(burin_machine *x, const burin_fact *f)
{
    const burin_fact *data = burin_operand(x, f, 1);
    burin_for_mask(lane, x->subgroup->active & ~x->subgroup->helpers) {
        const burin_cell samples = burin_source_cell(x, f, 0, lane);
        burin_cell words[BURIN_CHANNELS];
        burin_cell codes[BURIN_CHANNELS];
        for (uint32_t i = 0; i < BURIN_CHANNELS; i++)
            words[i] = i < data->size ? burin_get(x, data, lane, i) : BURIN_UNDEFINED;
        burin_for_mask(number, (samples.bits | samples.unknown) & samples_of(x, lane)) {
            const sample s =
                sample_at(x, burin_pixel_item(x, (uint32_t)lane),
                          burin_index(x->m, f->ref, BURIN_INDEX_LOCATION), (uint32_t)number);
            for (unsigned k = 0; k < BURIN_CHANNELS; k++)
                codes[k] = burin_code_in_words(&s.layout, words, k);
            store_codes(&s, codes, samples.unknown || x->subgroup->faulted >> lane & 1);
        }
    }
}

static void blend_constants(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k, blend_constant(x, k));
}

static void set_coverage_alpha(burin_machine *x, const burin_fact *f)
{
    burin_for_mask(lane, x->subgroup->active & ~x->subgroup->helpers)
        export_coverage_alpha(
            x, burin_pixel_item(x, (uint32_t)lane), burin_scalar_of(burin_operand(x, f, 0)),
            x->subgroup->faulted >> lane & 1 ? BURIN_UNDEFINED : burin_source_cell(x, f, 0, lane));
}

burin_handler *burin_tile_handler(burin_machine *x, const burin_fact *f)
{
    if (x->model != BURIN_EXECUTION_MODEL_FRAGMENT)
        return NULL;
    switch (f->op) {
    case BURIN_OP_LOAD_TILE:
        return load_tile;
    case BURIN_OP_STORE_TILE:
        return store_tile;
    case BURIN_OP_BLEND_CONSTANTS:
        return blend_constants;
    default:
        return f->op == BURIN_OP_SET_COVERAGE_ALPHA ? set_coverage_alpha : NULL;
    }
}
