/* Makes 1D images 2D ones that are one texel high. A sample goes to the middle of that row, where
 * no filter reaches a border. */
#include "passes/lower/texture/texture.h"

#include "ir/capabilities.h"

/* Inserts a second component. */
static burin_ref with_row(burin_builder *b, burin_ref value, double row)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_value_info(m, value);
    const burin_ref x = burin_extract(b, value, 0);
    const burin_ref y =
        info.kind == BURIN_CLASS_FLOAT ? burin_float_like(b, x, row) : burin_int_like(b, x, 0);
    if (info.rows > 1)
        return burin_vec(b, x, y, burin_extract(b, value, 1));
    if (!burin_is(m, x, BURIN_IS_CONSTANT))
        return burin_vec(b, x, y);
    return burin_const_composite(m, burin_vector_type(m, burin_type_of(m, x), 2),
                                 (const burin_ref[]){x, y}, 2);
}

static burin_ref without_height(burin_builder *b, burin_ref query)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_value_info(m, query);
    const burin_ref type =
        burin_vector_type(m, burin_scalar_type(m, info.kind, info.bits), info.rows + 1U);
    const burin_ref size = burin_duplicate(m, query);
    burin_at(m, size)->type = type;
    burin_insert_before(m, size, query);
    return burin_swizzle(b, size, (const uint32_t[]){0, 2}, info.rows > 1 ? 2 : 1);
}

static burin_ref add_axis(burin_builder *b, burin_ref inst, void *state)
{
    static const burin_texture_operand widened[] = {BURIN_TEXTURE_COORDINATE, BURIN_TEXTURE_DX,
                                                    BURIN_TEXTURE_DY, BURIN_TEXTURE_OFFSET};
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_texture_positions at = burin_locate_texture_operands(m, inst);
    (void)state;
    if (at.of[BURIN_TEXTURE_IMAGE] >= burin_arg_count(m, inst))
        return 0;
    const burin_ref image = burin_arg(m, inst, 0);
    const burin_texture_type type = burin_describe_texture(
        m, burin_is_pointer(m, image) ? burin_pointee_of(m, image) : burin_type_of(m, image));
    if (!type.image || type.dim != BURIN_DIM_1D)
        return 0;
    if (op == BURIN_OP_IMAGE_QUERY_SIZE || op == BURIN_OP_IMAGE_QUERY_SIZE_LOD)
        return without_height(b, inst);
    for (size_t i = 0; i < sizeof widened / sizeof *widened; i++) {
        const uint32_t position = at.of[widened[i]];
        if (position >= burin_arg_count(m, inst))
            continue;
        const burin_ref old = burin_arg(m, inst, position);
        burin_ref value = with_row(b, old, i ? 0 : 0.5);
        /* The row is divided by the projector too. */
        if (!i && burin_has_variant(op, BURIN_VARIANT_PROJ)) {
            const burin_ref divisor = burin_extract(b, old, 1);
            value = burin_insert(b, burin_fmul(b, divisor, burin_float_like(b, divisor, 0.5)),
                                 value, 1);
        }
        burin_set_arg(m, inst, position, value);
    }
    return inst;
}

static burin_ref as_2d(burin_module *m, burin_ref image, const void *user)
{
    (void)user;
    if (burin_literal_arg(m, image, BURIN_IMAGE_DIM) != BURIN_DIM_1D)
        return image;
    const burin_ref copy = burin_duplicate(m, image);
    burin_set_arg(m, copy, BURIN_IMAGE_DIM, burin_small_literal(BURIN_DIM_2D));
    return burin_finish_type(m, copy);
}

bool burin_make_images_2d(burin_module *m)
{
    if (!burin_find_capability(m, BURIN_CAPABILITY_SAMPLED1D) &&
        !burin_find_capability(m, BURIN_CAPABILITY_IMAGE1D))
        return false;
    const bool changed = burin_replace_each(m, add_axis, NULL, BURIN_INHERIT_NO_FLAGS);
    return burin_change_image_types(m, as_2d, NULL) || changed;
}
