/* Decides what becomes of each texture operation and derivative under lower-tex. Each step leaves
 * forms that only later steps take apart: an implicit level becomes gradients, those become a
 * level, and a sample at a level becomes one for each level that it blends. */
#include "passes/lower/texture/texture.h"

#include "analysis/refusal.h"
#include "ir/entry_points.h"
#include "passes/lower/gradients.h"

#include <string.h>

enum {
    CUBE_FACES = 6,
    ANY_OFFSETS =
        BURIN_TEXTURING_OFFSETS | BURIN_TEXTURING_DYNAMIC_OFFSETS | BURIN_TEXTURING_FETCH_OFFSETS,
    /* An instruction does not show whether these have been seen to. */
    CONVENTIONS = BURIN_TEXTURING_CUBE_COORDINATES | BURIN_TEXTURING_LAYER_ROUNDING |
                  BURIN_TEXTURING_CUBE_ARRAY_SIZES,
};

typedef struct texturing {
    burin_tex_lowering t;
    const burin_ref *entries; /* By function. */
    bool any_has_quads;       /* Some entry point has, or there is none. */
    bool has_quads;           /* The function in hand may have. */
} texturing;

static uint32_t lacking_forms(const burin_tex_lowering *t, const burin_texture_access *access)
{
    return burin_forms_of_access(t->c->m, access) & t->lacks;
}

/* An offset counts the texels of the level that is read, and a comparison comes before filtering.
 * Without the sampler's state, a sample at level 0 is taken to read that level. */
static bool goes_by_levels(const burin_tex_lowering *t, const burin_texture_access *access)
{
    const uint32_t forms = lacking_forms(t, access);
    return access->action == BURIN_TEXTURE_SAMPLE &&
           (forms & BURIN_TEXTURING_COMPARISON ||
            (forms & ANY_OFFSETS && access->type.dim != BURIN_DIM_RECT &&
             (t->c->target->texture_parameters || !burin_reads_first_level(t->c->m, access))));
}

static void round_layer(burin_builder *b, burin_texture_access *access)
{
    const uint32_t axes = access->type.axes;
    access->coordinate =
        burin_insert(b, burin_round_even(b, burin_extract(b, access->coordinate, axes)),
                     access->coordinate, axes);
}

static burin_ref lower_lookup(burin_tex_lowering *t, burin_texture_access *access)
{
    const uint32_t forms = lacking_forms(t, access);
    const bool by_levels = goes_by_levels(t, access);
    const bool is_sample = access->action == BURIN_TEXTURE_SAMPLE;
    if (forms & BURIN_TEXTURING_LAYER_ROUNDING)
        round_layer(t->b, access);
    /* The derivatives of a normalised direction are not those of the direction. */
    if (is_sample && !access->lod && !access->dx &&
        forms & (BURIN_TEXTURING_IMPLICIT_LOD | BURIN_TEXTURING_CUBE_COORDINATES))
        burin_take_gradients(t->b, access);
    if (by_levels ||
        lacking_forms(t, access) &
            (BURIN_TEXTURING_GRADIENTS | BURIN_TEXTURING_MIN_LOD | BURIN_TEXTURING_CUBE_GRADIENTS))
        burin_make_level_explicit(t, access);
    if (forms & BURIN_TEXTURING_CUBE_COORDINATES)
        burin_normalize_direction(t->b, access);
    if (by_levels)
        return burin_sample_by_levels(t, access);
    if (forms & ANY_OFFSETS && !(forms & BURIN_TEXTURING_GATHERS))
        burin_add_texel_offset(t, access, 0);
    if (!is_sample && forms & (BURIN_TEXTURING_GATHERS | BURIN_TEXTURING_COMPARISON))
        return burin_emulate_gather(t, access);
    return burin_build_lookup(t, access, t->type);
}

static bool is_f32(const burin_module *m, burin_ref value)
{
    return !value || burin_value_info(m, value).bits == 32;
}

static bool can_lower(const burin_tex_lowering *t, const burin_texture_access *access)
{
    burin_module *m = t->c->m;
    const uint32_t forms = lacking_forms(t, access);
    const bool is_gather = access->action == BURIN_TEXTURE_GATHER;
    if (access->sampler &&
        !(is_f32(m, access->coordinate) && is_f32(m, access->lod) && is_f32(m, access->bias) &&
          is_f32(m, access->dx) && is_f32(m, access->min_lod) && is_f32(m, access->reference)))
        return burin_refuse_to(m, "lower", t->inst, "its operands are not of 32 bits");
    if (is_gather && (access->lod || access->bias) &&
        forms & (ANY_OFFSETS | BURIN_TEXTURING_GATHERS))
        return burin_refuse_to(m, "lower", t->inst, "it gathers from a level other than the first");
    /* SPIR-V has no explicit level for a rectangle, which has only one. */
    if (access->type.dim == BURIN_DIM_RECT && !t->c->target->machine &&
        forms & ~(uint32_t)(BURIN_TEXTURING_BASICS | BURIN_TEXTURING_OFFSETS))
        return burin_pass_needs(t->c, "a target at machine level, for a rectangle texture");
    return burin_knows_sampler(t, access, goes_by_levels(t, access),
                               forms & BURIN_TEXTURING_COMPARISON);
}

static burin_ref lower_access(texturing *s, burin_texture_access *access)
{
    burin_tex_lowering *t = &s->t;
    const bool is_baseless = !s->has_quads && access->type.dim != BURIN_DIM_RECT &&
                             burin_forms_of_access(t->c->m, access) & BURIN_TEXTURING_IMPLICIT_LOD;
    if (is_baseless && (t->lacks & BURIN_TEXTURING_STAGE_LOD || lacking_forms(t, access))) {
        access->lod = access->bias
                          ? access->bias
                          : burin_const_float(t->c->m, burin_float_type(t->c->m, 32, 1), 0);
        access->bias = 0;
        if (access->min_lod)
            burin_make_level_explicit(t, access);
    } else if (!lacking_forms(t, access)) {
        return 0;
    }
    return can_lower(t, access)
               ? burin_finish_lookups(t, burin_lower_lookup(t, access, lower_lookup))
               : 0;
}

static bool is_zero(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_CONST && !burin_const_bits(m, value);
}

/* The forms of an instruction that is no access. */
static uint32_t forms_of_other(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (burin_has_variant(op, BURIN_VARIANT_ALONG_X) &&
        burin_has_variant(op, BURIN_VARIANT_ALONG_Y))
        return BURIN_TEXTURING_FWIDTH;
    if (burin_category_of(op) != BURIN_CATEGORY_IMAGE_QUERY)
        return 0;
    const burin_texture_type type =
        burin_describe_texture(m, burin_type_of(m, burin_arg(m, inst, 0)));
    const bool is_cube = type.dim == BURIN_DIM_CUBE;
    if (op == BURIN_OP_IMAGE_QUERY_LOD)
        return BURIN_TEXTURING_LOD_QUERIES | (is_cube ? BURIN_TEXTURING_CUBE_COORDINATES : 0);
    const bool has_level = op == BURIN_OP_IMAGE_QUERY_SIZE_LOD;
    if (!has_level && op != BURIN_OP_IMAGE_QUERY_SIZE)
        return 0;
    return (has_level && !is_zero(m, burin_arg(m, inst, 1)) ? BURIN_TEXTURING_LEVEL_SIZES : 0) |
           (is_cube && type.is_arrayed ? BURIN_TEXTURING_CUBE_ARRAY_SIZES : 0);
}

static burin_ref lower_fwidth(burin_builder *b, burin_ref inst)
{
    const burin_op op = burin_op_of(b->m, inst);
    const burin_ref type = burin_type_of(b->m, inst), x = burin_arg(b->m, inst, 0);
    const bool is_fine = op == BURIN_OP_FWIDTH_FINE, is_coarse = op == BURIN_OP_FWIDTH_COARSE;
    const burin_op across = is_fine     ? BURIN_OP_DPDX_FINE
                            : is_coarse ? BURIN_OP_DPDX_COARSE
                                        : BURIN_OP_DPDX;
    const burin_op down = is_fine     ? BURIN_OP_DPDY_FINE
                          : is_coarse ? BURIN_OP_DPDY_COARSE
                                      : BURIN_OP_DPDY;
    return burin_fadd(b, burin_fabs(b, burin_build(b, across, type, x)),
                      burin_fabs(b, burin_build(b, down, type, x)));
}

static burin_ref lower_size(burin_builder *b, burin_ref inst, uint32_t forms)
{
    burin_module *m = b->m;
    const burin_texture_type type =
        burin_describe_texture(m, burin_type_of(m, burin_arg(m, inst, 0)));
    burin_ref size = burin_duplicate(m, inst);
    burin_insert_before(m, size, inst);
    if (forms & BURIN_TEXTURING_LEVEL_SIZES) {
        const burin_ref level = burin_arg(m, inst, 1);
        burin_set_arg(m, size, 1, burin_int_like(b, level, 0));
        size = burin_shrink_size(b, size, burin_level_axes(&type), level);
    }
    if (!(forms & BURIN_TEXTURING_CUBE_ARRAY_SIZES))
        return size;
    const burin_ref faces = burin_extract(b, size, 2);
    const burin_ref word = burin_uint_type(m, burin_value_info(m, faces).bits, 1);
    const burin_ref cubes =
        burin_udiv(b, burin_cast(b, word, faces), burin_const(m, word, CUBE_FACES));
    return burin_insert(b, burin_cast(b, burin_type_of(m, faces), cubes), size, 2);
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    texturing *s = state;
    burin_module *m = b->m;
    burin_texture_access access;
    if (burin_read_any_texture_access(m, inst, &access)) {
        burin_start_lookups(&s->t, b, inst);
        return lower_access(s, &access);
    }
    const uint32_t forms = forms_of_other(m, inst) & s->t.lacks;
    if (!forms)
        return 0;
    if (forms & BURIN_TEXTURING_FWIDTH)
        return lower_fwidth(b, inst);
    burin_start_lookups(&s->t, b, inst);
    return burin_op_of(m, inst) == BURIN_OP_IMAGE_QUERY_LOD ? burin_compute_lod_query(&s->t, 0)
                                                            : lower_size(b, inst, forms);
}

/* A function that is no entry point may be called from any. */
static bool lower_functions(texturing *s)
{
    burin_module *m = s->t.c->m;
    bool changed = false;
    s->entries = burin_entry_points_by_function(m);
    s->any_has_quads = !m->stages_seen;
    burin_for_entry_points(entry, m)
        s->any_has_quads |= burin_has_quads(m, entry);
    burin_for_functions(func, m) {
        s->has_quads = s->entries[func] ? burin_has_quads(m, s->entries[func]) : s->any_has_quads;
        changed |= burin_replace_each_in(m, func, lower, s, 0);
    }
    return changed;
}

bool burin_lower_all_texturing(burin_pass_context *c, const burin_lower_tex_options *options)
{
    burin_module *m = c->m;
    texturing s = {.t = {.c = c, .lacks = options->lacks}};
    const bool has_images = burin_may_contain(m, BURIN_OP_TYPE_IMAGE);
    if (!has_images && !burin_may_contain(m, BURIN_OP_FWIDTH) &&
        !burin_may_contain(m, BURIN_OP_FWIDTH_FINE) &&
        !burin_may_contain(m, BURIN_OP_FWIDTH_COARSE))
        return false;
    bool changed = options->applies && burin_apply_texture_state(&s.t, options->applies);
    changed |= options->lacks && lower_functions(&s);
    return (has_images && options->lacks & BURIN_TEXTURING_1D && burin_make_images_2d(m)) ||
           changed;
}

bool burin_check_texturing(burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    const burin_category category = burin_category_of(burin_op_of(m, inst));
    const bool has_image =
        category == BURIN_CATEGORY_IMAGE_ACCESS || category == BURIN_CATEGORY_IMAGE_QUERY;
    if (!has_image && category != BURIN_CATEGORY_DERIVATIVE)
        return true;
    const burin_texture_type type =
        burin_describe_texture(m, burin_type_of(m, burin_arg(m, inst, 0)));
    if (type.dim == BURIN_DIM_SUBPASS_DATA && c->target->input_attachments)
        return burin_fail_unsupported(m,
                                      "%s is left with an input attachment, which the target lacks",
                                      burin_op_name(m, inst));
    burin_texture_access access;
    uint32_t forms = burin_read_any_texture_access(m, inst, &access)
                         ? burin_forms_of_access(m, &access)
                         : forms_of_other(m, inst);
    forms |= type.image && type.dim == BURIN_DIM_1D ? BURIN_TEXTURING_1D : 0;
    forms &= c->target->lacks_texturing & ~(uint32_t)CONVENTIONS;
    if (!forms)
        return true;
    const char *name = BURIN_TEXTURING_NAMES;
    for (; !(forms & 1); forms >>= 1)
        name += strcspn(name, "+") + 1;
    return burin_fail_unsupported(m, "%s is left, but the target's lacks_texturing has '%.*s'",
                                  burin_op_name(m, inst), (int)strcspn(name, "+"), name);
}
