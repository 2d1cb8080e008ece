/* Keeps fetches, reads, writes and atomics inside their images, by asking for the size. Sampling
 * needs nothing, since the sampler wraps or clamps. */
#include "passes/lower/robust_access.h"

#include "analysis/alias.h"
#include "ir/capabilities.h"
#include "ir/image_operands.h"
#include "ir/image_types.h"

enum { CUBE_FACES = 6, COORDINATE = 1, POINTER_SAMPLE = 2 };

bool burin_addresses_texel(burin_op op)
{
    return op == BURIN_OP_IMAGE_TEXEL_POINTER ||
           (burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS &&
            !burin_op_is(op, BURIN_IS_TEXTURE));
}

burin_ref burin_addressed_image(const burin_module *m, burin_ref access)
{
    const burin_ref image = burin_arg(m, access, 0);
    return burin_is_pointer(m, image) ? burin_pointee_of(m, image) : burin_type_of(m, image);
}

/* The position of the operand that this bit of the image operands gives, or 0. */
static uint32_t find_operand(const burin_module *m, burin_ref access, uint32_t bit)
{
    if (burin_op_of(m, access) == BURIN_OP_IMAGE_TEXEL_POINTER)
        return bit == BURIN_IMAGE_OPERANDS_SAMPLE ? POINTER_SAMPLE : 0;
    return burin_find_image_operand(m, access, bit, NULL);
}

/* The size along each coordinate. A cube's third counts its faces. */
static burin_ref size_of(burin_builder *b, burin_ref image, burin_ref level)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, image);
    const uint32_t dim = burin_literal_arg(m, type, BURIN_IMAGE_DIM);
    const bool is_arrayed = burin_literal_arg(m, type, BURIN_IMAGE_ARRAYED);
    const uint32_t axes =
        dim == BURIN_DIM_1D || dim == BURIN_DIM_BUFFER ? 1 : 2U + (dim == BURIN_DIM_3D);
    const burin_ref result = burin_sint_type(m, 32, axes + is_arrayed);
    const burin_ref size = level ? burin_image_query_size_lod(b, result, image, level)
                                 : burin_image_query_size(b, result, image);
    if (dim != BURIN_DIM_CUBE)
        return size;
    burin_ref faces = burin_const(m, burin_sint_type(m, 32, 1), CUBE_FACES);
    if (is_arrayed)
        faces = burin_imul(b, burin_extract(b, size, 2), faces);
    return burin_vec(b, burin_extract(b, size, 0), burin_extract(b, size, 1), faces);
}

/* A signed vector of 32 bits with `count` components, from one that may have more or fewer. */
static burin_ref fit(burin_builder *b, burin_ref value, uint32_t count)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_value_info(m, value);
    const burin_ref type = burin_sint_type(m, 32, info.rows);
    value = info.bits == 32 ? burin_cast(b, type, value) : burin_s2s(b, type, value);
    if (info.rows >= count)
        return info.rows == count ? value : burin_slice(b, value, 0, count);
    return burin_vec(b, value, burin_const_null(m, burin_sint_type(m, 32, count - info.rows)));
}

static burin_ref bound_operand(burin_builder *b, burin_ref access, uint32_t at, burin_ref count,
                               bool guards)
{
    burin_ref is_inside = 0;
    burin_set_arg(
        b->m, access, at,
        burin_clamp_index(b, burin_arg(b->m, access, at), count, guards ? &is_inside : NULL));
    return is_inside;
}

/* An offset is added before the bounds apply, so it is taken off again afterwards. */
static burin_ref bound_coordinate(burin_builder *b, burin_ref access, burin_ref size, bool guards)
{
    burin_module *m = b->m;
    const uint32_t count = burin_value_info(m, size).rows;
    uint32_t at = find_operand(m, access, BURIN_IMAGE_OPERANDS_CONST_OFFSET);
    at = at ? at : find_operand(m, access, BURIN_IMAGE_OPERANDS_OFFSET);
    const burin_ref offset = at ? fit(b, burin_arg(m, access, at), count) : 0;
    burin_ref is_inside = 0;
    burin_ref texel = fit(b, burin_arg(m, access, COORDINATE), count);
    texel = burin_clamp_index(b, offset ? burin_iadd(b, texel, offset) : texel, size,
                              guards ? &is_inside : NULL);
    burin_set_arg(m, access, COORDINATE, offset ? burin_isub(b, texel, offset) : texel);
    return is_inside;
}

burin_ref burin_bound_texel(burin_builder *b, burin_ref access, bool guards)
{
    burin_module *m = b->m;
    const burin_ref type = burin_addressed_image(m, access);
    const uint32_t dim = burin_literal_arg(m, type, BURIN_IMAGE_DIM);
    const bool is_multisampled = burin_literal_arg(m, type, BURIN_IMAGE_MULTISAMPLED);
    const bool has_levels =
        burin_literal_arg(m, type, BURIN_IMAGE_SAMPLED) == BURIN_IMAGE_FOR_SAMPLING &&
        !is_multisampled && dim <= BURIN_DIM_CUBE;
    const uint32_t level_at = find_operand(m, access, BURIN_IMAGE_OPERANDS_LOD);
    const uint32_t sample_at = find_operand(m, access, BURIN_IMAGE_OPERANDS_SAMPLE);
    if (level_at && !has_levels) {
        burin_fail_unsupported(m, "cannot bound an access to a level of a storage image");
        return 0;
    }
    burin_require_capability(m, BURIN_CAPABILITY_IMAGE_QUERY);
    burin_ref image = burin_arg(m, access, 0);
    if (burin_is_pointer(m, image)) {
        const unsigned flags = burin_at(m, image)->flags & BURIN_NON_UNIFORM;
        image = burin_load(b, image);
        burin_set_flag(m, image, flags);
    }
    const burin_ref i32 = burin_sint_type(m, 32, 1);
    burin_ref may_run = 0;
    if (level_at && !burin_is_index_of(m, burin_arg(m, access, level_at), 0))
        may_run =
            bound_operand(b, access, level_at, burin_image_query_levels(b, i32, image), guards);
    if (sample_at && is_multisampled)
        may_run =
            bound_operand(b, access, sample_at, burin_image_query_samples(b, i32, image), guards);
    burin_ref level = has_levels ? burin_const(m, i32, 0) : 0;
    level = level_at ? burin_arg(m, access, level_at) : level;
    const burin_ref size = size_of(b, image, level);
    const burin_ref is_inside = bound_coordinate(b, access, size, guards);
    if (!guards && dim == BURIN_DIM_BUFFER)
        return burin_ine(b, size, burin_int_like(b, size, 0));
    return burin_both(b, may_run, is_inside);
}

/* As in Vulkan, alpha is 1 where the format has none. */
burin_ref burin_missing_texel(burin_module *m, burin_ref access)
{
    const burin_ref type = burin_type_of(m, access);
    const burin_type_info info = burin_info(m, type);
    const uint32_t format =
        burin_literal_arg(m, burin_addressed_image(m, access), BURIN_IMAGE_FORMAT);
    if (info.rows != 4 || burin_image_format_channels(format) == 4)
        return burin_const_null(m, type);
    const burin_ref scalar = burin_arg(m, type, 0);
    const burin_ref zero = burin_const(m, scalar, 0);
    const burin_ref one = info.kind == BURIN_CLASS_FLOAT ? burin_const_float(m, scalar, 1)
                                                         : burin_const(m, scalar, 1);
    return burin_const_composite(m, type, (const burin_ref[]){zero, zero, zero, one}, 4);
}
