/* lower-fs-intrinsics: what hardware leaves to the fragment shader to work out. */
#include "passes/link/stage.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { DEPTH = 2, TWO_PIXELS_WIDE = 4 };

typedef struct lowering {
    burin_module *m;
    uint32_t samples; /* 0 if that is dynamic. */
    bool shades_samples, adjusts_depth;
} lowering;

/* An invocation that runs for one sample has only that one's bit. */
static burin_ref sample_mask(const lowering *l, burin_builder *b, burin_ref type)
{
    const burin_ref coverage = burin_intrinsic(b, BURIN_OP_SAMPLE_COVERAGE, type, NULL);
    if (!l->shades_samples || l->samples == 1)
        return coverage;
    const burin_ref sample = burin_system_value(b, type, .built_in = BURIN_BUILT_IN_SAMPLE_ID);
    const burin_ref bit = burin_shl(b, burin_const(l->m, type, 1), sample);
    return burin_iand(b, coverage, bit);
}

/* A position is from the pixel's corner, and an offset from its centre, where a lone sample is. */
static burin_ref at_sample(const lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = l->m;
    const burin_ref pair = burin_type_of(m, ref);
    if (l->samples == 1)
        return burin_barycentric_pixel(b, pair);
    const burin_ref position = burin_sample_position(b, pair, burin_arg(m, ref, 0));
    burin_ref offset = burin_fsub(b, position, burin_float_like(b, position, 0.5));
    if (!l->samples) {
        const burin_ref count = burin_raster_samples(b);
        const burin_ref is_lone = burin_ieq(b, count, burin_const_u32(m, 1));
        offset = burin_select(b, is_lone, burin_const_null(m, pair), offset);
    }
    return burin_barycentric_at_offset(b, pair, offset);
}

/* Some hardware takes the depth of a fragment that is two pixels wide a sixteenth of it too early.
 * The derivative is taken at the start, where the whole quad runs. */
static burin_ref adjusted_coordinate(burin_module *m, burin_ref func, burin_ref type)
{
    burin_builder builder = burin_builder_at_start(m, func), *b = &builder;
    const burin_ref coordinate = burin_system_value(b, type, .built_in = BURIN_BUILT_IN_FRAG_COORD);
    const burin_ref depth = burin_extract(b, coordinate, DEPTH);
    const burin_ref step =
        burin_fmul(b, burin_dpdx_fine(b, depth), burin_float_like(b, depth, 0.0625));
    const burin_ref rate = burin_system_value(b, burin_uint_type(m, 32, 1),
                                              .built_in = BURIN_BUILT_IN_SHADING_RATE_KHR);
    const burin_ref is_wide =
        burin_ine(b, burin_iand(b, rate, burin_u32(b, TWO_PIXELS_WIDE)), burin_u32(b, 0));
    return burin_insert(b, burin_select(b, is_wide, burin_fadd(b, depth, step), depth), coordinate,
                        DEPTH);
}

static bool lower_function(const lowering *l, burin_ref func)
{
    burin_module *m = l->m;
    burin_ref coordinate = 0;
    bool changed = false;
    burin_for_body(ref, m, func) {
        burin_builder b = burin_builder_before(m, ref);
        const uint32_t built_in =
            burin_op_of(m, ref) == BURIN_OP_SYSTEM_VALUE ? burin_literal_arg(m, ref, 0) : 0;
        const burin_type_info info = built_in ? burin_value_info(m, ref) : (burin_type_info){0};
        burin_ref value = 0;
        burin_resolve_args(m, ref);
        if (built_in == BURIN_BUILT_IN_SAMPLE_MASK && burin_is_scalar(info) &&
            burin_is_integer(info) && info.bits == 32) {
            value = sample_mask(l, &b, burin_type_of(m, ref));
        } else if (built_in == BURIN_BUILT_IN_FRAG_COORD && l->adjusts_depth && info.rows == 4 &&
                   info.kind == BURIN_CLASS_FLOAT) {
            value = coordinate =
                coordinate ? coordinate : adjusted_coordinate(m, func, burin_type_of(m, ref));
        } else if (burin_op_of(m, ref) == BURIN_OP_BARYCENTRIC_AT_SAMPLE) {
            value = at_sample(l, &b, ref);
            burin_set_index(m, value, BURIN_INDEX_IO, burin_index(m, ref, BURIN_INDEX_IO));
        }
        if (value)
            burin_replace_with_name(m, ref, value);
        changed |= value != 0;
    }
    return changed;
}

bool burin_lower_fs_intrinsics(burin_pass_context *c,
                               const burin_lower_fs_intrinsics_options *options)
{
    burin_module *m = c->m;
    const lowering l = {
        .m = m,
        .samples = c->state ? c->state->samples : 0,
        .shades_samples = (c->state && c->state->shades_samples) ||
                          burin_steps_done(m) & BURIN_DID_SAMPLE_SHADING,
        .adjusts_depth = options->adjust_depth,
    };
    if (!burin_may_contain(m, BURIN_OP_SYSTEM_VALUE) &&
        !burin_may_contain(m, BURIN_OP_BARYCENTRIC_AT_SAMPLE))
        return false;
    bool changed = false;
    burin_for_functions(func, m)
        changed |= lower_function(&l, func);
    if (!changed)
        return false;
    burin_declare_number(m, BURIN_OP_SAMPLE_COUNT, l.samples);
    burin_record_steps(m, l.shades_samples ? BURIN_DID_SAMPLE_SHADING : 0, 0);
    return true;
}
