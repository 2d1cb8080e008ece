/* The state of samplers and image views. What the pipeline gives is a constant. A target with
 * `texture_parameters` reads the rest from the descriptor. */
#include "passes/lower/texture/texture.h"

#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "analysis/refusal.h"

#include <math.h>

/* VkComponentSwizzle */
enum { IDENTITY, ZERO, ONE, RED };
enum { CHANNELS = 4 };

/* Where the source had the descriptor of a handle. False if that is not known. */
static bool find_binding(const burin_pass_context *c, burin_ref handle, burin_binding_point *at)
{
    const burin_module *m = c->m;
    while (burin_op_of(m, handle) == BURIN_OP_IMAGE || burin_op_of(m, handle) == BURIN_OP_COPY)
        handle = burin_arg(m, handle, 0);
    burin_descriptor found;
    if (burin_op_of(m, handle) != BURIN_OP_LOAD ||
        !burin_find_descriptor(m, burin_root_of(m, burin_arg(m, handle, 0)), &found))
        return false;
    const burin_binding_move *move = burin_find_move(c->bindings, found.at, found.type);
    *at = move ? move->from : found.at;
    return true;
}

static burin_ref holder_of(const burin_texture_access *access, burin_texture_parameter which)
{
    return which >= BURIN_PARAMETER_UNORM_DEPTH ? access->texture : access->sampler;
}

/* Leaves `*value` alone if the pipeline does not give it. */
static bool find_given(const burin_tex_lowering *t, const burin_texture_access *access,
                       burin_texture_parameter which, float *value)
{
    burin_binding_point at;
    return t->c->state && t->c->state->texture_count &&
           find_binding(t->c, holder_of(access, which), &at) &&
           burin_find_texture_parameter(t->c->state, at.set, at.binding, which, value);
}

static bool knows(const burin_tex_lowering *t, const burin_texture_access *access,
                  burin_texture_parameter which)
{
    float value = 0;
    return t->c->target->texture_parameters || find_given(t, access, which, &value);
}

/* A sample that stands for one level is still held to the sampler's limits. */
static bool can_reach_levels(const burin_tex_lowering *t, const burin_texture_access *access,
                             bool filters)
{
    float least = 0, greatest = 0, blends = 0;
    find_given(t, access, BURIN_PARAMETER_MIN_LOD, &least);
    find_given(t, access, BURIN_PARAMETER_MAX_LOD, &greatest);
    find_given(t, access, BURIN_PARAMETER_MIPMAP_MODE, &blends);
    if (access->action == BURIN_TEXTURE_GATHER && t->lacks & BURIN_TEXTURING_GATHERS && least > 0)
        return burin_refuse_to(t->c->m, "lower", t->inst,
                               "its sampler's min_lod keeps a sample from the first level");
    if (filters && burin_op_of(t->c->m, t->inst) != BURIN_OP_IMAGE_QUERY_LOD && blends != 0 &&
        (least != floorf(least) || greatest != floorf(greatest)))
        return burin_refuse_to(t->c->m, "lower", t->inst,
                               "its sampler's min_lod or max_lod lies between two levels");
    return true;
}

bool burin_knows_sampler(const burin_tex_lowering *t, const burin_texture_access *access,
                         bool filters, bool compares)
{
    const char *need = NULL;
    if (filters && !(knows(t, access, BURIN_PARAMETER_MAG_FILTER) &&
                     knows(t, access, BURIN_PARAMETER_MIN_FILTER) &&
                     knows(t, access, BURIN_PARAMETER_MIPMAP_MODE)))
        need = "the sampler's filters, in the state's 'textures'";
    else if (compares && !(knows(t, access, BURIN_PARAMETER_COMPARE_OP) &&
                           knows(t, access, BURIN_PARAMETER_UNORM_DEPTH)))
        need = "the sampler's 'compare' and the image's 'unorm_depth', in the state's 'textures'";
    return need ? burin_pass_needs(t->c, need) : can_reach_levels(t, access, filters);
}

burin_ref burin_sampler_parameter(const burin_tex_lowering *t, const burin_texture_access *access,
                                  burin_texture_parameter which)
{
    burin_module *m = t->c->m;
    const bool is_float = burin_is_lod_parameter(which);
    const burin_ref type = is_float ? burin_float_type(m, 32, 1) : burin_uint_type(m, 32, 1);
    float value = which == BURIN_PARAMETER_MAX_LOD ? BURIN_NO_LOD_LIMIT : 0;
    if (!find_given(t, access, which, &value) && t->c->target->texture_parameters)
        return burin_load_texture_parameter(t->b, type, holder_of(access, which),
                                            .parameter = which);
    if (is_float)
        return burin_const_float(m, type, which == BURIN_PARAMETER_LOD_BIAS ? 0 : value);
    return burin_const_u32(m, (uint32_t)value);
}

static void add_bias(burin_builder *b, burin_texture_access *access, float bias)
{
    if (access->dx) {
        const burin_ref scale = burin_exp2(b, burin_float_like(b, access->dx, bias));
        access->dx = burin_fmul(b, access->dx, scale);
        access->dy = burin_fmul(b, access->dy, scale);
        return;
    }
    burin_ref *level = access->lod ? &access->lod : &access->bias;
    *level = *level ? burin_fadd(b, *level, burin_float_like(b, *level, bias))
                    : burin_const_float(b->m, burin_float_type(b->m, 32, 1), bias);
}

static burin_ref constant_channel(burin_module *m, burin_ref type, bool is_one)
{
    return burin_info(m, type).kind == BURIN_CLASS_FLOAT ? burin_const_float(m, type, is_one)
                                                         : burin_const_splat(m, type, is_one);
}

/* A comparison gives the texel (result, 0, 0, 1), of which the shader sees the first channel. */
static burin_ref look_up_swizzled(burin_tex_lowering *t, burin_texture_access *access,
                                  const uint32_t sources[CHANNELS])
{
    burin_builder *b = t->b;
    burin_module *m = b->m;
    if (access->component && burin_op_of(m, access->component) != BURIN_OP_CONST)
        return burin_refuse_to(m, "swizzle", t->inst, "its component is still to be specialised");
    const uint32_t only =
        sources[access->component ? burin_const_bits(m, access->component) % CHANNELS : 0];
    if (access->component && only >= RED)
        access->component = burin_int_like(b, access->component, only - RED);
    const burin_ref texel = burin_build_lookup(t, access, t->type);
    if (access->component || access->reference)
        return only == RED || (access->component && only > RED)
                   ? texel
                   : constant_channel(m, t->type, only == ONE || only == RED + CHANNELS - 1);
    burin_ref parts[CHANNELS];
    for (uint32_t i = 0; i < CHANNELS; i++)
        parts[i] = sources[i] >= RED
                       ? burin_extract(b, texel, sources[i] - RED)
                       : constant_channel(m, burin_member_type(m, t->type, 0), sources[i] == ONE);
    return burin_construct_array(b, t->type, parts, CHANNELS);
}

/* False for the identity. */
static bool find_swizzle(const burin_tex_lowering *t, const burin_texture_access *access,
                         uint32_t sources[CHANNELS])
{
    bool swizzles = false;
    for (uint32_t i = 0; i < CHANNELS; i++) {
        float source = IDENTITY;
        find_given(t, access, (burin_texture_parameter)(BURIN_PARAMETER_SWIZZLE_R + i), &source);
        sources[i] = source == IDENTITY ? RED + i : (uint32_t)source;
        swizzles |= sources[i] != RED + i;
    }
    return swizzles;
}

typedef struct applying {
    burin_tex_lowering *t;
    uint32_t applies;
} applying;

static burin_ref apply(burin_builder *b, burin_ref inst, void *state)
{
    const applying *s = state;
    burin_tex_lowering *t = s->t;
    burin_module *m = b->m;
    const bool is_query = burin_op_of(m, inst) == BURIN_OP_IMAGE_QUERY_LOD;
    burin_texture_access access = {0};
    burin_binding_point at;
    if (is_query)
        access.texture = access.sampler = burin_arg(m, inst, 1);
    else if (!burin_read_any_texture_access(m, inst, &access) ||
             access.action > BURIN_TEXTURE_FETCH)
        return 0;
    if (!find_binding(t->c, access.texture, &at) ||
        (access.sampler && !find_binding(t->c, access.sampler, &at)))
        return burin_refuse_to(m, "apply the pipeline's state to", inst,
                               "its binding is not known there; inline the module first");
    float bias = 0;
    if (s->applies & BURIN_LOWER_TEX_APPLIES_LOD_BIAS && access.action == BURIN_TEXTURE_SAMPLE &&
        access.type.dim != BURIN_DIM_RECT)
        find_given(t, &access, BURIN_PARAMETER_LOD_BIAS, &bias);
    burin_start_lookups(t, b, inst);
    if (is_query)
        return bias != 0 ? burin_compute_lod_query(t, bias) : 0;
    uint32_t sources[CHANNELS];
    const bool swizzles =
        s->applies & BURIN_LOWER_TEX_APPLIES_SWIZZLES && find_swizzle(t, &access, sources);
    if (bias != 0)
        add_bias(b, &access, bias);
    else if (!swizzles)
        return 0;
    return burin_finish_lookups(t, swizzles ? look_up_swizzled(t, &access, sources)
                                            : burin_build_lookup(t, &access, t->type));
}

bool burin_apply_texture_state(burin_tex_lowering *t, uint32_t applies)
{
    if (!t->c->state || !t->c->state->texture_count)
        return burin_pass_needs(t->c, "a state with 'textures'");
    return burin_replace_each(t->c->m, apply, &(applying){t, applies}, 0);
}
