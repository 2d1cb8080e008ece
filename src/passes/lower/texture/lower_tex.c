/* lower-tex: takes projectors and offsets out of texture operations. Every API needs those, and
 * sampling.c has the rest, which a program that only translates can leave out. */
#include "passes/lower/texture/texture.h"

#include "ir/capabilities.h"

/* The component of a gather that has the texel at its offset. */
enum { GATHER_ORIGIN = 3 };

static uint32_t forms_of_offsets(const burin_module *m, const burin_texture_access *access)
{
    if (access->offsets)
        return BURIN_TEXTURING_GATHER_OFFSETS | BURIN_TEXTURING_OFFSETS;
    if (!access->offset)
        return 0;
    if (!access->sampler)
        return BURIN_TEXTURING_FETCH_OFFSETS;
    return BURIN_TEXTURING_OFFSETS |
           (burin_is_immediate_offset(m, access->offset) ? 0 : BURIN_TEXTURING_DYNAMIC_OFFSETS);
}

uint32_t burin_forms_of_access(const burin_module *m, const burin_texture_access *access)
{
    const bool is_cube = access->sampler && access->type.dim == BURIN_DIM_CUBE;
    uint32_t forms = forms_of_offsets(m, access);
    forms |= access->is_projective ? BURIN_TEXTURING_PROJECTORS : 0;
    forms |= access->action == BURIN_TEXTURE_GATHER ? BURIN_TEXTURING_GATHERS : 0;
    forms |= access->reference ? BURIN_TEXTURING_COMPARISON : 0;
    forms |= access->min_lod ? BURIN_TEXTURING_MIN_LOD : 0;
    forms |= is_cube ? BURIN_TEXTURING_CUBE_COORDINATES : 0;
    forms |= access->sampler && access->type.is_arrayed ? BURIN_TEXTURING_LAYER_ROUNDING : 0;
    if (access->dx)
        forms |= BURIN_TEXTURING_GRADIENTS | (is_cube ? BURIN_TEXTURING_CUBE_GRADIENTS : 0);
    else if (access->action == BURIN_TEXTURE_SAMPLE && !access->lod)
        forms |= BURIN_TEXTURING_IMPLICIT_LOD;
    return forms;
}

static bool is_sparse(const burin_tex_lowering *t)
{
    return burin_has_variant(burin_op_of(t->c->m, t->inst), BURIN_VARIANT_SPARSE);
}

void burin_start_lookups(burin_tex_lowering *t, burin_builder *b, burin_ref inst)
{
    const burin_module *m = b->m;
    /* A texel's precision says nothing of its coordinate's. */
    b->flags &= ~(unsigned)BURIN_RELAXED;
    t->b = b;
    t->inst = inst;
    t->type = burin_is_value(m, inst) ? burin_type_of(m, inst) : 0;
    t->type = is_sparse(t) ? burin_member_type(m, t->type, 1) : t->type;
    t->residency = 0;
}

burin_ref burin_finish_lookups(const burin_tex_lowering *t, burin_ref texel)
{
    burin_module *m = t->c->m;
    if (t->residency)
        return burin_construct(t->b, burin_type_of(m, t->inst), t->residency, texel);
    if (t->type)
        return texel;
    burin_remove(m, t->inst);
    return t->inst;
}

static burin_ref sparse_type(const burin_tex_lowering *t, burin_ref texel)
{
    burin_module *m = t->c->m;
    if (texel == t->type)
        return burin_type_of(m, t->inst);
    const burin_ref pair = burin_duplicate(m, burin_type_of(m, t->inst));
    burin_set_arg(m, pair, 1, texel);
    return burin_finish_type(m, pair);
}

/* Residency codes are opaque, so the first that is not resident stands for them all. */
burin_ref burin_build_lookup(burin_tex_lowering *t, const burin_texture_access *access,
                             burin_ref type)
{
    burin_builder *b = t->b;
    burin_module *m = b->m;
    const burin_ref result = access->is_sparse ? sparse_type(t, type) : type;
    const burin_ref lookup = burin_duplicate(m, t->inst);
    burin_write_texture_access(m, lookup, access);
    if (result)
        burin_at(m, lookup)->type = result;
    burin_insert_before(m, lookup, b->before);
    if (!access->is_sparse)
        return lookup;
    const burin_ref code = burin_extract(b, lookup, 0);
    t->residency =
        t->residency
            ? burin_select(
                  b, burin_image_sparse_texels_resident(b, burin_bool_type(m, 1), t->residency),
                  code, t->residency)
            : code;
    return burin_extract(b, lookup, 1);
}

burin_ref burin_image_to_query(const burin_tex_lowering *t, const burin_texture_access *access)
{
    burin_module *m = t->c->m;
    burin_require_capability(m, BURIN_CAPABILITY_IMAGE_QUERY);
    if (burin_type_of(m, access->texture) == access->type.image)
        return access->texture;
    const burin_ref image = burin_build(t->b, BURIN_OP_IMAGE, access->type.image, access->texture);
    burin_set_flag(m, image, burin_at(m, access->texture)->flags & BURIN_NON_UNIFORM);
    return image;
}

/* A null descriptor has a size of 0 at every level. */
burin_ref burin_shrink_size(burin_builder *b, burin_ref size, uint32_t axes, burin_ref level)
{
    burin_module *m = b->m;
    const burin_ref sides = burin_slice(b, size, 0, axes);
    const burin_ref halved = burin_ushr(b, sides, burin_splat(b, level, axes));
    const burin_ref shrunk =
        burin_umin(b, burin_umax(b, halved, burin_int_like(b, sides, 1)), sides);
    if (burin_value_info(m, size).rows == axes)
        return shrunk;
    return burin_vec(b, shrunk, burin_extract(b, size, axes));
}

burin_ref burin_texels_per_unit(const burin_tex_lowering *t, const burin_texture_access *access,
                                burin_ref level)
{
    burin_builder *b = t->b;
    burin_module *m = b->m;
    const uint32_t axes = burin_level_axes(&access->type);
    const burin_ref floats = burin_float_type(m, 32, axes);
    if (access->type.dim == BURIN_DIM_RECT)
        return burin_const_float(m, floats, 1);
    const burin_ref image = burin_image_to_query(t, access);
    const burin_ref size = burin_slice(
        b,
        burin_image_query_size_lod(b, burin_uint_type(m, 32, axes + access->type.is_arrayed), image,
                                   burin_u32(b, 0)),
        0, axes);
    return burin_u2f(b, floats, level ? burin_shrink_size(b, size, axes, level) : size);
}

void burin_move_lookup(burin_builder *b, burin_texture_access *access, burin_ref place)
{
    access->coordinate =
        access->type.is_arrayed
            ? burin_vec(b, place, burin_extract(b, access->coordinate, access->type.axes))
            : place;
}

/* The operands of a lookup may differ in width. Both have as many components. */
static burin_ref with_width_of(burin_builder *b, burin_ref model, burin_ref value)
{
    const burin_type_info info = burin_value_info(b->m, value);
    if (info.bits == burin_value_info(b->m, model).bits)
        return value;
    return burin_build(b, burin_is_integer(info) ? BURIN_OP_S2S : BURIN_OP_F2F,
                       burin_type_of(b->m, model), value);
}

void burin_add_texel_offset(const burin_tex_lowering *t, burin_texture_access *access,
                            burin_ref level)
{
    burin_builder *b = t->b;
    const burin_ref place = burin_slice(b, access->coordinate, 0, access->type.axes);
    burin_move_lookup(
        b, access,
        access->sampler
            ? burin_fadd(b, place,
                         burin_fdiv(b, burin_s2f(b, burin_type_of(b->m, place), access->offset),
                                    burin_texels_per_unit(t, access, level)))
            : burin_iadd(b, place, with_width_of(b, place, access->offset)));
    access->offset = 0;
}

bool burin_reads_first_level(const burin_module *m, const burin_texture_access *access)
{
    if (!access->sampler || access->type.dim == BURIN_DIM_RECT)
        return true;
    if (access->lod)
        return burin_op_of(m, access->lod) == BURIN_OP_CONST && !burin_const_bits(m, access->lod);
    return access->action == BURIN_TEXTURE_GATHER && !access->bias;
}

/* Only images without layers are projected. */
static void divide_projector(burin_builder *b, burin_texture_access *access)
{
    const uint32_t axes = access->type.axes;
    const burin_ref divisor = burin_extract(b, access->coordinate, axes);
    access->coordinate =
        burin_fdiv(b, burin_slice(b, access->coordinate, 0, axes), burin_splat(b, divisor, axes));
    if (access->reference)
        access->reference =
            burin_fdiv(b, access->reference, with_width_of(b, access->reference, divisor));
    access->is_projective = false;
}

burin_ref burin_lower_lookup(burin_tex_lowering *t, burin_texture_access *access,
                             burin_lookup_lowerer *lower)
{
    burin_builder *b = t->b;
    if (access->is_projective)
        divide_projector(b, access);
    if (!access->offsets)
        return lower(t, access);
    burin_ref texels[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < BURIN_MAX_COMPONENTS && !burin_failed(b->m); i++) {
        burin_texture_access one = *access;
        one.offsets = 0;
        one.offset = burin_extract(b, access->offsets, i);
        texels[i] = burin_extract(b, lower(t, &one), GATHER_ORIGIN);
    }
    return burin_construct_array(b, t->type, texels, BURIN_MAX_COMPONENTS);
}

/* An offset counts the texels of the level that is read. */
static bool can_add_offset(const burin_tex_lowering *t, const burin_texture_access *access)
{
    return access->offset && forms_of_offsets(t->c->m, access) & t->lacks &&
           burin_reads_first_level(t->c->m, access);
}

static burin_ref lower_offset(burin_tex_lowering *t, burin_texture_access *access)
{
    if (can_add_offset(t, access))
        burin_add_texel_offset(t, access, 0);
    return burin_build_lookup(t, access, t->type);
}

static burin_ref lower_coordinate(burin_builder *b, burin_ref inst, void *state)
{
    burin_tex_lowering *t = state;
    burin_texture_access access;
    if (!burin_read_any_texture_access(b->m, inst, &access))
        return 0;
    const uint32_t forms = burin_forms_of_access(b->m, &access) & t->lacks;
    if (!(forms & (BURIN_TEXTURING_PROJECTORS | BURIN_TEXTURING_GATHER_OFFSETS)) &&
        !can_add_offset(t, &access))
        return 0;
    burin_start_lookups(t, b, inst);
    return burin_finish_lookups(t, burin_lower_lookup(t, &access, lower_offset));
}

bool burin_lower_tex(burin_pass_context *c, const burin_lower_tex_options *options)
{
    if (options->lacks & ~(uint32_t)BURIN_TEXTURING_BASICS || options->applies ||
        c->target->texture_parameters || (c->state && c->state->texture_count))
        return burin_lower_all_texturing(c, options);
    return burin_may_contain(c->m, BURIN_OP_TYPE_IMAGE) &&
           burin_replace_each(c->m, lower_coordinate,
                              &(burin_tex_lowering){.c = c, .lacks = options->lacks}, 0);
}
