/* The level of detail, by the isotropic formulas of Vulkan's chapter on image operations. */
#include "passes/lower/texture/texture.h"

#include "analysis/refusal.h"
#include "passes/lower/gradients.h"

/* Keeps the logarithm finite. Its level is far below any that a bias can bring back. */
static const double smallest_footprint = 1e-15;

static burin_ref squared_length(burin_builder *b, burin_ref vector)
{
    return burin_value_info(b->m, vector).rows > 1 ? burin_dot(b, vector, vector)
                                                   : burin_fmul(b, vector, vector);
}

/* A place on a face is half of (s, t) / major, so its derivative follows by the quotient rule. */
static void project_gradients(burin_builder *b, burin_ref direction, burin_ref gradients[2])
{
    const burin_cube_face face = burin_find_cube_face(b, direction);
    const burin_ref point = burin_onto_face(b, face, direction);
    const burin_ref major = burin_splat(b, burin_extract(b, point, 2), 2);
    const burin_ref place = burin_fdiv(b, burin_slice(b, point, 0, 2), major);
    const burin_ref scale = burin_fdiv(b, burin_float_like(b, major, 0.5), major);
    for (unsigned i = 0; i < 2; i++) {
        const burin_ref change = burin_onto_face(b, face, gradients[i]);
        const burin_ref outward = burin_splat(b, burin_extract(b, change, 2), 2);
        gradients[i] = burin_fmul(
            b, burin_fsub(b, burin_slice(b, change, 0, 2), burin_fmul(b, place, outward)), scale);
    }
}

static burin_ref level_of_gradients(const burin_tex_lowering *t, const burin_texture_access *access)
{
    burin_builder *b = t->b;
    burin_ref gradients[2] = {access->dx, access->dy};
    if (access->type.dim == BURIN_DIM_CUBE)
        project_gradients(b, access->coordinate, gradients);
    const burin_ref size = burin_texels_per_unit(t, access, 0);
    const burin_ref widest = burin_fmax(b, squared_length(b, burin_fmul(b, gradients[0], size)),
                                        squared_length(b, burin_fmul(b, gradients[1], size)));
    return burin_fmul(
        b, burin_log2(b, burin_fmax(b, widest, burin_float_like(b, widest, smallest_footprint))),
        burin_float_like(b, widest, 0.5));
}

/* The sampler adds its own bias to an explicit level too, and the least level applies after. */
void burin_make_level_explicit(const burin_tex_lowering *t, burin_texture_access *access)
{
    burin_builder *b = t->b;
    if (access->type.dim == BURIN_DIM_RECT)
        access->lod = burin_const_float(b->m, burin_float_type(b->m, 32, 1), 0);
    if (!access->lod && !access->dx)
        burin_take_gradients(b, access);
    if (!access->lod)
        access->lod = level_of_gradients(t, access);
    if (access->min_lod)
        access->lod =
            burin_fmax(b, access->lod,
                       burin_fsub(b, access->min_lod,
                                  burin_sampler_parameter(t, access, BURIN_PARAMETER_LOD_BIAS)));
    access->dx = access->dy = access->bias = access->min_lod = 0;
}

static burin_ref last_level(const burin_tex_lowering *t, const burin_texture_access *access)
{
    burin_builder *b = t->b;
    const burin_ref f32 = burin_float_type(b->m, 32, 1);
    if (access->type.dim == BURIN_DIM_RECT)
        return burin_const_float(b->m, f32, 0);
    const burin_ref count =
        burin_image_query_levels(b, burin_uint_type(b->m, 32, 1), burin_image_to_query(t, access));
    return burin_fsub(b, burin_u2f(b, f32, count), burin_const_float(b->m, f32, 1));
}

burin_level_choice burin_choose_level(const burin_tex_lowering *t,
                                      const burin_texture_access *access)
{
    burin_builder *b = t->b;
    const burin_ref lod = access->lod;
    const burin_ref last = last_level(t, access);
    burin_level_choice chosen = {0};
    chosen.biased =
        burin_fadd(b, lod, burin_sampler_parameter(t, access, BURIN_PARAMETER_LOD_BIAS));
    chosen.clamped = burin_fmin(
        b,
        burin_fmax(b, chosen.biased, burin_sampler_parameter(t, access, BURIN_PARAMETER_MIN_LOD)),
        burin_sampler_parameter(t, access, BURIN_PARAMETER_MAX_LOD));
    const burin_ref between =
        burin_fmax(b, burin_fmin(b, chosen.clamped, last), burin_float_like(b, lod, 0));
    chosen.level = burin_ceil(b, burin_fsub(b, between, burin_float_like(b, lod, 0.5)));
    if (burin_info(b->m, access->type.texel).kind != BURIN_CLASS_FLOAT)
        return chosen;
    const burin_ref mode = burin_sampler_parameter(t, access, BURIN_PARAMETER_MIPMAP_MODE);
    chosen.may_blend = burin_and(b, burin_ine(b, mode, burin_u32(b, 0)),
                                 burin_fgt(b, last, burin_float_like(b, last, 0)));
    chosen.level = burin_select(b, chosen.may_blend, between, chosen.level);
    return chosen;
}

burin_ref burin_compute_lod_query(const burin_tex_lowering *t, float bias)
{
    burin_builder *b = t->b;
    burin_module *m = b->m;
    burin_texture_access access = {.texture = burin_arg(m, t->inst, 0),
                                   .sampler = burin_arg(m, t->inst, 1),
                                   .coordinate = burin_arg(m, t->inst, 2)};
    access.type = burin_describe_texture(m, burin_type_of(m, access.texture));
    if (burin_value_info(m, access.coordinate).bits != 32 || burin_info(m, t->type).bits != 32)
        return burin_refuse_to(m, "lower", t->inst, "its floats are not of 32 bits");
    if (!burin_knows_sampler(t, &access, true, false))
        return 0;
    burin_make_level_explicit(t, &access);
    if (bias != 0)
        access.lod = burin_fadd(b, access.lod, burin_float_like(b, access.lod, bias));
    const burin_level_choice chosen = burin_choose_level(t, &access);
    return burin_vec(b, burin_fabs(b, chosen.level), chosen.biased);
}
