/* built-ins-to-varyings: a fragment's position, facing and point coordinate become inputs, for a
 * rasteriser that delivers them as it does any other. Their slots follow the rest, on whose numbers
 * linked stages have agreed. */
#include "ir/rewrite.h"
#include "ir/shape.h"
#include "passes/machine/slots.h"
#include "passes/passes.h"

/* In the order of BURIN_VARYING_BUILT_IN_NAMES. */
static const uint32_t built_ins[] = {BURIN_BUILT_IN_FRAG_COORD, BURIN_BUILT_IN_FRONT_FACING,
                                     BURIN_BUILT_IN_POINT_COORD};

typedef struct moving {
    uint32_t wanted;
    bool has_barycentrics, shades_samples;
} moving;

static bool is_among(const burin_module *m, burin_ref inst, uint32_t wanted)
{
    for (size_t i = 0; i < sizeof built_ins / sizeof *built_ins; i++)
        if (wanted >> i & 1 && burin_literal_arg(m, inst, 0) == built_ins[i])
            return true;
    return false;
}

static uint32_t slot_for(burin_module *m, uint32_t location)
{
    const burin_slot_runs runs = burin_read_slot_runs(m, BURIN_MODE_INPUT);
    uint32_t base = 0;
    if (burin_find_base(&runs, location, &base))
        return base;
    base = burin_declared_number(m, BURIN_OP_INPUT_SLOTS);
    const burin_ref run = burin_declare_intrinsic(m, BURIN_OP_VARYING);
    burin_set_index(m, run, BURIN_INDEX_MODES, BURIN_MODE_INPUT);
    burin_set_index(m, run, BURIN_INDEX_LOCATION, location);
    burin_set_index(m, run, BURIN_INDEX_SLOTS, 1);
    burin_set_index(m, run, BURIN_INDEX_BASE, base);
    burin_declare_number(m, BURIN_OP_INPUT_SLOTS, base + 1);
    return base;
}

/* The position and the point coordinate are linear on the screen, and the position is that of the
 * sample under sample shading. The facing is a flat word, which is not 0 for the front. */
static burin_ref load_as_input(burin_builder *b, burin_ref inst, void *state)
{
    const moving *s = state;
    burin_module *m = b->m;
    if (!is_among(m, inst, s->wanted))
        return 0;
    const uint32_t built_in = burin_literal_arg(m, inst, 0);
    const uint32_t location = BURIN_FIRST_BUILT_IN_LOCATION + 2 * built_in;
    const uint32_t base = slot_for(m, location);
    const burin_ref type = burin_type_of(m, inst);
    const burin_ref zero = burin_u32(b, 0);
    if (built_in == BURIN_BUILT_IN_FRONT_FACING) {
        const burin_ref word =
            burin_load_input(b, burin_uint_type(m, 32, 1), zero, .base = base, .location = location,
                             .slots = 1, .io = BURIN_IO_FLAT);
        return burin_ine(b, word, zero);
    }
    const bool is_at_sample = s->shades_samples && built_in == BURIN_BUILT_IN_FRAG_COORD;
    const uint32_t io = BURIN_IO_NO_PERSPECTIVE | (is_at_sample ? BURIN_IO_SAMPLE : 0);
    if (!s->has_barycentrics)
        return burin_load_input(b, type, zero, .base = base, .location = location, .slots = 1,
                                .io = io);
    const burin_ref pair =
        burin_intrinsic(b, is_at_sample ? BURIN_OP_BARYCENTRIC_SAMPLE : BURIN_OP_BARYCENTRIC_PIXEL,
                        burin_float_type(m, 32, 2), NULL);
    burin_set_index(m, pair, BURIN_INDEX_IO, BURIN_IO_NO_PERSPECTIVE);
    return burin_load_interpolated_input(b, type, pair, zero, .base = base, .location = location,
                                         .slots = 1, .io = io);
}

bool burin_built_ins_to_varyings(burin_pass_context *c,
                                 const burin_built_ins_to_varyings_options *options)
{
    /* lower-interpolation has no differences between corners to build these from. */
    moving s = {options->built_ins, c->target->barycentrics && !c->target->input_deltas,
                (c->state && c->state->shades_samples) ||
                    burin_steps_done(c->m) & BURIN_DID_SAMPLE_SHADING};
    return burin_replace_each_op(c->m, BURIN_OP_SYSTEM_VALUE, load_as_input, &s);
}

bool burin_check_varying_built_ins(burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    return burin_op_of(m, inst) != BURIN_OP_SYSTEM_VALUE ||
           !is_among(m, inst, c->target->varying_built_ins) ||
           burin_fail_unsupported(m,
                                  "the system value %s is left, which the target has as an input",
                                  burin_find_enumerant(burin_enumeration_of(BURIN_KIND_BUILT_IN),
                                                       burin_literal_arg(m, inst, 0))
                                      ->name);
}
