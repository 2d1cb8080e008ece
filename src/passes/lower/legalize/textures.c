/* lower-tex takes projectors and offsets out of texture operations, and lower-input-attachments
 * makes a subpass input an ordinary texture. */
#include "analysis/pointers.h"
#include "analysis/texture_access.h"
#include "ir/capabilities.h"
#include "ir/edit_decorations.h"
#include "passes/lower/legalize/legalize.h"

/* The component of a gather that has the texel at its offset. */
enum { GATHER_ORIGIN = 3 };

static void divide_projector(burin_builder *b, burin_texture_access *access)
{
    const uint32_t axes = access->type.axes;
    const burin_ref divisor = burin_extract(b, access->coordinate, axes);
    access->coordinate =
        burin_fdiv(b, burin_slice(b, access->coordinate, 0, axes), burin_splat(b, divisor, axes));
    if (access->reference)
        access->reference = burin_fdiv(b, access->reference, divisor);
    access->is_projective = false;
}

static burin_ref size_of_first_level(burin_builder *b, const burin_texture_access *access)
{
    burin_module *m = b->m;
    const uint32_t axes = access->type.axes;
    burin_ref image = access->texture;
    if (burin_type_of(m, image) != access->type.image)
        image = burin_build(b, BURIN_OP_IMAGE, access->type.image, image);
    burin_require_capability(m, BURIN_CAPABILITY_IMAGE_QUERY);
    const burin_ref size = burin_image_query_size_lod(
        b, burin_uint_type(m, 32, axes + access->type.is_arrayed), image, burin_u32(b, 0));
    return burin_u2f(b, burin_float_type(m, 32, axes), burin_slice(b, size, 0, axes));
}

/* The layer stays as it is. */
static void add_offset(burin_builder *b, burin_texture_access *access)
{
    const uint32_t axes = access->type.axes;
    burin_ref place = burin_slice(b, access->coordinate, 0, axes);
    if (access->sampler)
        place = burin_fadd(b, place,
                           burin_fdiv(b, burin_s2f(b, burin_type_of(b->m, place), access->offset),
                                      size_of_first_level(b, access)));
    else
        place = burin_iadd(b, place, access->offset);
    access->coordinate = access->type.is_arrayed
                             ? burin_vec(b, place, burin_extract(b, access->coordinate, axes))
                             : place;
    access->offset = 0;
}

/* An offset counts the texels of the level that is read, which only these are sure to know. */
static bool reads_first_level(const burin_module *m, const burin_texture_access *access)
{
    if (access->lod)
        return burin_op_of(m, access->lod) == BURIN_OP_CONST && !burin_const_bits(m, access->lod);
    return access->action == BURIN_TEXTURE_GATHER && !access->bias;
}

static bool lower_offset(burin_builder *b, burin_texture_access *access)
{
    if (!access->offset || (access->sampler && (burin_is_immediate_offset(b->m, access->offset) ||
                                                !reads_first_level(b->m, access))))
        return false;
    add_offset(b, access);
    return true;
}

static burin_ref gather_four_times(burin_builder *b, burin_ref inst,
                                   const burin_texture_access *access)
{
    burin_module *m = b->m;
    burin_ref texels[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < BURIN_MAX_COMPONENTS && !burin_failed(m); i++) {
        burin_texture_access one = *access;
        one.offsets = 0;
        one.offset = burin_extract(b, access->offsets, i);
        lower_offset(b, &one);
        const burin_ref gather = burin_duplicate(m, inst);
        burin_write_texture_access(m, gather, &one);
        burin_insert_before(m, gather, inst);
        texels[i] = burin_extract(b, gather, GATHER_ORIGIN);
    }
    return burin_construct_array(b, burin_type_of(m, inst), texels, BURIN_MAX_COMPONENTS);
}

static burin_ref lower_texture(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    burin_texture_access access;
    if (!burin_read_texture_access(b->m, inst, &access) || access.type.dim == BURIN_DIM_RECT)
        return 0;
    if (access.offsets)
        return gather_four_times(b, inst, &access);
    const bool projects = access.is_projective;
    if (projects)
        divide_projector(b, &access);
    if (!lower_offset(b, &access) && !projects)
        return 0;
    burin_write_texture_access(b->m, inst, &access);
    return inst;
}

bool burin_lower_tex(burin_pass_context *c)
{
    return burin_may_contain(c->m, BURIN_OP_TYPE_IMAGE) &&
           burin_replace_each(c->m, lower_texture, NULL, 0);
}

/* The type with each subpass input in it made a sampled 2D image; or the same type. */
static burin_ref as_texture(burin_module *m, burin_ref type)
{
    const burin_op op = burin_op_of(m, type);
    const uint32_t inner = op == BURIN_OP_TYPE_POINTER;
    burin_ref element = 0;
    if (op == BURIN_OP_TYPE_POINTER || op == BURIN_OP_TYPE_ARRAY ||
        op == BURIN_OP_TYPE_RUNTIME_ARRAY) {
        if (inner && burin_literal_arg(m, type, 0) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
            return type;
        element = as_texture(m, burin_arg(m, type, inner));
        if (element == burin_arg(m, type, inner))
            return type;
    } else if (op != BURIN_OP_TYPE_IMAGE ||
               burin_describe_texture(m, type).dim != BURIN_DIM_SUBPASS_DATA) {
        return type;
    }
    const burin_ref copy = burin_create(m, op, 0);
    burin_append_from(m, copy, type, 0);
    if (element) {
        burin_set_arg(m, copy, inner, element);
    } else {
        burin_set_arg(m, copy, BURIN_IMAGE_DIM, burin_small_literal(BURIN_DIM_2D));
        burin_set_arg(m, copy, BURIN_IMAGE_SAMPLED, burin_small_literal(BURIN_IMAGE_FOR_SAMPLING));
    }
    return burin_finish_type(m, copy);
}

static burin_ref fetch_attachment(burin_builder *b, burin_ref inst, void *position)
{
    burin_module *m = b->m;
    burin_texture_access access;
    if (burin_is(m, inst, BURIN_HAS_TYPE)) {
        const burin_ref type = as_texture(m, burin_type_of(m, inst));
        burin_at(m, inst)->type = type;
    }
    if (burin_op_of(m, inst) != BURIN_OP_IMAGE_READ ||
        !burin_read_texture_access(m, inst, &access) || access.type.is_storage)
        return 0;
    const burin_ref pixel = burin_f2s(b, burin_sint_type(m, 32, 2),
                                      burin_slice(b, burin_load(b, *(burin_ref *)position), 0, 2));
    const bool is_here =
        burin_const_null(m, burin_type_of(m, access.coordinate)) == access.coordinate;
    access.coordinate = is_here ? pixel : burin_iadd(b, pixel, access.coordinate);
    access.action = BURIN_TEXTURE_FETCH;
    burin_write_texture_access(m, inst, &access);
    return inst;
}

static bool drop_attachment_index(burin_module *m, burin_ref copy, const void *user)
{
    (void)user;
    return burin_decoration_kind(m, copy) != BURIN_DECORATION_INPUT_ATTACHMENT_INDEX;
}

bool burin_lower_input_attachments(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_be_decorated(m, BURIN_DECORATION_INPUT_ATTACHMENT_INDEX) ||
        !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    burin_ref position = 0;
    burin_for_declarations(var, m) {
        const burin_ref type =
            burin_op_of(m, var) == BURIN_OP_VAR ? as_texture(m, burin_type_of(m, var)) : 0;
        if (!type || type == burin_type_of(m, var) || burin_failed(m))
            continue;
        if (!position)
            position =
                burin_require_stage_input(m, BURIN_EXECUTION_MODEL_FRAGMENT,
                                          BURIN_BUILT_IN_FRAG_COORD, burin_float_type(m, 32, 4));
        if (!position)
            return false;
        burin_at(m, var)->type = type;
        burin_edit_decorations(m, var, drop_attachment_index, NULL);
    }
    if (position)
        burin_replace_each(m, fetch_attachment, &position, 0);
    return position != 0;
}
