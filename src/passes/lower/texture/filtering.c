/* Filtering in the shader. A sample at the centre of a texel returns that texel under any filter,
 * and leaves wrapping and borders to the sampler, so gathers and comparisons are built from those.
 */
#include "passes/lower/formulas.h"
#include "passes/lower/texture/texture.h"

/* A level that no sampler's bias can raise above the first. */
static const double below_first_level = -32;

/* The least step of a level in hardware. It makes a sampler minify while it reads level 0. */
static const double barely_minified = 1.0 / 256;

/* The texels that a linear filter blends. */
typedef struct footprint {
    burin_cube_face face;
    burin_ref size;
    burin_ref first;   /* The number of the first texel along each axis, as floats. */
    burin_ref weights; /* Of the second along each axis. */
} footprint;

/* `is_linear` is 0 if it always is. Otherwise the nearest texel gets all the weight. */
static footprint find_footprint(const burin_tex_lowering *t, const burin_texture_access *access,
                                burin_ref level, burin_ref is_linear)
{
    burin_builder *b = t->b;
    const bool is_cube = access->type.dim == BURIN_DIM_CUBE;
    footprint found = {.size = burin_texels_per_unit(t, access, level)};
    const burin_ref half = burin_float_like(b, found.size, 0.5);
    burin_ref place = burin_slice(b, access->coordinate, 0, access->type.axes);
    if (is_cube) {
        found.face = burin_find_cube_face(b, place);
        const burin_ref point = burin_onto_face(b, found.face, place);
        place = burin_fdiv(b, burin_slice(b, point, 0, 2),
                           burin_splat(b, burin_extract(b, point, 2), 2));
        place = burin_fadd(b, burin_fmul(b, place, half), half);
    }
    place = burin_fmul(b, place, found.size);
    burin_ref between = burin_fsub(b, place, half);
    if (is_linear) {
        const burin_ref inside =
            is_cube ? burin_fmin(b, burin_fmax(b, place, half), burin_fsub(b, found.size, half))
                    : place;
        between = burin_select(b, is_linear, between, burin_floor(b, inside));
    }
    found.first = burin_floor(b, between);
    found.weights = burin_fsub(b, between, found.first);
    if (access->offset)
        found.first =
            burin_fadd(b, found.first, burin_s2f(b, burin_type_of(b->m, place), access->offset));
    return found;
}

/* `corner` has a bit for each axis along which the texel is the second. */
static burin_ref read_texel(burin_tex_lowering *t, const burin_texture_access *access,
                            const footprint *around, unsigned corner, burin_ref channel)
{
    burin_builder *b = t->b;
    burin_module *m = b->m;
    const burin_ref f32 = burin_float_type(m, 32, 1);
    burin_ref centre = burin_const_float(m, f32, 0.5 + (corner & 1));
    if (burin_value_info(m, around->size).rows > 1)
        centre = burin_vec(b, centre, burin_const_float(m, f32, 0.5 + (corner >> 1)));
    burin_ref place = burin_fdiv(b, burin_fadd(b, around->first, centre), around->size);
    if (access->type.dim == BURIN_DIM_CUBE)
        place = burin_cube_texel_direction(b, around->face, place, around->size);
    burin_texture_access one = *access;
    burin_move_lookup(b, &one, place);
    one.action = BURIN_TEXTURE_SAMPLE;
    one.offset = one.component = 0;
    one.reference = t->lacks & BURIN_TEXTURING_COMPARISON ? 0 : one.reference;
    const burin_type_info info = burin_info(m, t->type);
    const burin_ref scalar = burin_scalar_type(m, info.kind, info.bits);
    if (one.reference)
        return burin_build_lookup(t, &one, scalar);
    const burin_ref texel = burin_build_lookup(t, &one, burin_vector_type(m, scalar, 4));
    if (!channel || burin_op_of(m, channel) == BURIN_OP_CONST)
        return burin_extract(b, texel, channel ? (uint32_t)burin_const_bits(m, channel) % 4 : 0);
    return burin_extract_dynamic(b, texel, channel);
}

static burin_ref is_set(const burin_tex_lowering *t, const burin_texture_access *access,
                        burin_texture_parameter which)
{
    return burin_ine(t->b, burin_sampler_parameter(t, access, which), burin_u32(t->b, 0));
}

/* Compares each component. A VkCompareOp has a bit for each of less, equal and greater. */
static burin_ref compare(const burin_tex_lowering *t, const burin_texture_access *access,
                         burin_ref depths)
{
    burin_builder *b = t->b;
    const burin_type_info info = burin_value_info(b->m, depths);
    const burin_ref op = burin_sampler_parameter(t, access, BURIN_PARAMETER_COMPARE_OP);
    burin_ref outcomes[3];
    for (unsigned i = 0; i < 3; i++)
        outcomes[i] =
            burin_select(b, burin_ine(b, burin_iand(b, op, burin_u32(b, 1U << i)), burin_u32(b, 0)),
                         burin_float_like(b, depths, 1), burin_float_like(b, depths, 0));
    burin_ref reference = access->reference;
    const burin_ref clamped =
        burin_fmin(b, burin_fmax(b, reference, burin_float_like(b, reference, 0)),
                   burin_float_like(b, reference, 1));
    reference = burin_select(b, is_set(t, access, BURIN_PARAMETER_UNORM_DEPTH), clamped, reference);
    reference = burin_splat(b, reference, info.rows);
    depths = burin_resize_float(b, burin_type_of(b->m, reference), depths);
    return burin_select(b, burin_flt(b, reference, depths), outcomes[0],
                        burin_select(b, burin_fgt(b, reference, depths), outcomes[2], outcomes[1]));
}

static burin_ref blend(burin_builder *b, burin_ref first, burin_ref second, burin_ref weight)
{
    const burin_type_info info = burin_value_info(b->m, first);
    weight = burin_resize_float(b, burin_float_type(b->m, info.bits, 1), weight);
    return burin_fmix(b, first, second, burin_splat(b, weight, info.rows));
}

static burin_ref filter_comparisons(burin_tex_lowering *t, const burin_texture_access *access,
                                    burin_ref level, burin_ref is_linear)
{
    burin_builder *b = t->b;
    const footprint around = find_footprint(t, access, level, is_linear);
    const uint32_t count = access->type.dim == BURIN_DIM_1D ? 2 : 4;
    burin_ref depths[4] = {0};
    for (unsigned corner = 0; corner < count; corner++)
        depths[corner] = read_texel(t, access, &around, corner, 0);
    burin_ref passes = compare(t, access, burin_construct_array(b, 0, depths, count));
    if (count == 4) {
        const burin_ref top = burin_slice(b, passes, 0, 2);
        const burin_ref bottom = burin_slice(b, passes, 2, 2);
        passes = blend(b, top, bottom, burin_extract(b, around.weights, 1));
    }
    const burin_ref left = burin_extract(b, passes, 0);
    const burin_ref right = burin_extract(b, passes, 1);
    return blend(b, left, right, burin_extract(b, around.weights, 0));
}

/* `level` is a whole number. */
static burin_ref sample_level(burin_tex_lowering *t, burin_texture_access access, burin_ref level,
                              burin_ref minifies)
{
    burin_builder *b = t->b;
    const burin_ref number = burin_f2u(b, burin_uint_type(b->m, 32, 1), level);
    const burin_ref bias = burin_sampler_parameter(t, &access, BURIN_PARAMETER_LOD_BIAS);
    const burin_ref min_is_linear = is_set(t, &access, BURIN_PARAMETER_MIN_FILTER);
    const burin_ref mag_is_linear = is_set(t, &access, BURIN_PARAMETER_MAG_FILTER);
    if (access.reference && t->lacks & BURIN_TEXTURING_COMPARISON) {
        access.lod = burin_fsub(b, level, bias);
        return filter_comparisons(t, &access, number,
                                  burin_select(b, minifies, min_is_linear, mag_is_linear));
    }
    const burin_ref must_minify =
        burin_and(b, minifies, burin_bne(b, min_is_linear, mag_is_linear));
    const burin_ref least = burin_select(
        b, must_minify, burin_float_like(b, level, barely_minified), burin_float_like(b, level, 0));
    access.lod = burin_fsub(b, burin_fmax(b, level, least), bias);
    burin_add_texel_offset(t, &access, number);
    return burin_build_lookup(t, &access, t->type);
}

/* The level is explicit by now, so the branch holds no derivative. It goes by the descriptors
 * alone, since an implicit level is undefined where a quad has diverged. */
burin_ref burin_sample_by_levels(burin_tex_lowering *t, const burin_texture_access *access)
{
    burin_builder *b = t->b;
    const burin_level_choice chosen = burin_choose_level(t, access);
    const burin_ref minifies = burin_fgt(b, chosen.clamped, burin_float_like(b, chosen.level, 0));
    const burin_ref level = burin_floor(b, chosen.level);
    const burin_ref finer = sample_level(t, *access, level, minifies);
    if (!chosen.may_blend)
        return finer;
    const burin_ref finer_residency = t->residency;
    const burin_ref branch = burin_begin_if(b, chosen.may_blend);
    const burin_ref coarser = sample_level(t, *access, burin_ceil(b, chosen.level), minifies);
    const burin_ref blended = blend(b, finer, coarser, burin_fsub(b, chosen.level, level));
    burin_yield(b, burin_select(b, burin_fgt(b, chosen.level, level), blended, finer),
                t->residency);
    burin_else(b);
    burin_yield(b, finer, finer_residency);
    const burin_ref texel = burin_end_if(b);
    t->residency = burin_result(b->m, branch, 1);
    return texel;
}

static burin_ref gather_by_samples(burin_tex_lowering *t, burin_texture_access access)
{
    /* A gather starts at the bottom left, and goes round anticlockwise. */
    static const unsigned corners[] = {2, 3, 1, 0};
    const footprint around = find_footprint(t, &access, 0, 0);
    burin_ref texels[4];
    access.lod = burin_const_float(t->b->m, burin_float_type(t->b->m, 32, 1), below_first_level);
    for (unsigned i = 0; i < 4; i++)
        texels[i] = read_texel(t, &access, &around, corners[i], access.component);
    return burin_construct_array(t->b, t->type, texels, 4);
}

burin_ref burin_emulate_gather(burin_tex_lowering *t, const burin_texture_access *access)
{
    const bool compares = access->reference && t->lacks & BURIN_TEXTURING_COMPARISON;
    burin_texture_access plain = *access;
    if (compares) {
        plain.reference = 0;
        plain.component = burin_u32(t->b, 0);
    }
    const burin_ref texels = t->lacks & BURIN_TEXTURING_GATHERS
                                 ? gather_by_samples(t, plain)
                                 : burin_build_lookup(t, &plain, t->type);
    return compares ? compare(t, access, texels) : texels;
}
