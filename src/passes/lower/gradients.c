/* Implicit to explicit gradients. The derivatives of the coordinate, taken just before the sample,
 * are by definition the ones that it would use. */
#include "passes/lower/gradients.h"

/* SPIR-V reserves the sparse projective samples, so no module may use them. */
static bool is_reserved(burin_op op)
{
    return burin_has_variant(op, BURIN_VARIANT_SPARSE) && burin_has_variant(op, BURIN_VARIANT_PROJ);
}

bool burin_is_projective(burin_op op)
{
    return burin_has_variant(op, BURIN_VARIANT_PROJ) && !is_reserved(op);
}

burin_ref burin_image_type_of(const burin_module *m, burin_ref sample)
{
    const burin_ref type = burin_type_of(m, burin_arg(m, sample, 0));
    return burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE ? burin_arg(m, type, 0) : type;
}

static bool is_f32(const burin_module *m, burin_ref value, uint32_t min_components)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_FLOAT && info.bits == 32 && info.rows >= min_components &&
           !info.columns;
}

/* A bias of one level is a footprint twice as wide. */
void burin_take_gradients(burin_builder *b, burin_texture_access *access)
{
    const uint32_t axes = access->type.axes;
    burin_ref position = burin_slice(b, access->coordinate, 0, axes);
    if (access->is_projective)
        position = burin_fdiv(b, position,
                              burin_splat(b, burin_extract(b, access->coordinate, axes), axes));
    const burin_ref scale = access->bias ? burin_splat(b, burin_exp2(b, access->bias), axes) : 0;
    access->dx = burin_dpdx(b, position);
    access->dx = scale ? burin_fmul(b, access->dx, scale) : access->dx;
    access->dy = burin_dpdy(b, position);
    access->dy = scale ? burin_fmul(b, access->dy, scale) : access->dy;
    access->bias = 0;
}

bool burin_make_gradients_explicit(burin_module *m, burin_ref sample)
{
    burin_texture_access access;
    if (is_reserved(burin_op_of(m, sample)) || !burin_read_any_texture_access(m, sample, &access) ||
        access.action != BURIN_TEXTURE_SAMPLE || access.lod || access.dx ||
        !is_f32(m, access.coordinate, access.type.axes + access.is_projective) ||
        (access.bias &&
         (!is_f32(m, access.bias, 1) || !burin_is_scalar(burin_value_info(m, access.bias)))))
        return false;
    burin_builder b = burin_builder_before(m, sample);
    burin_take_gradients(&b, &access);
    burin_write_texture_access(m, sample, &access);
    return true;
}
