/* Implicit to explicit gradients. The derivatives of the coordinate, taken just before the sample,
 * are by definition the ones that it would use. */
#include "passes/lower/gradients.h"

#include "ir/rewrite.h"

enum { COORDINATE = 2, IMAGE_DIM = 1, DIM_3D = 2, DIM_CUBE = 3 };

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

static uint32_t axes_of(const burin_module *m, burin_ref sample)
{
    const uint32_t dim = burin_literal_arg(m, burin_image_type_of(m, sample), IMAGE_DIM);
    return dim == DIM_3D || dim == DIM_CUBE ? 3 : dim ? 2 : 1;
}

static bool is_f32(const burin_module *m, burin_ref value, uint32_t min_components)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_FLOAT && info.bits == 32 && info.rows >= min_components &&
           !info.columns;
}

/* A bias of one level is a footprint twice as wide. */
static void build_gradients(burin_module *m, burin_ref sample, bool projects, burin_ref bias,
                            burin_ref gradients[2])
{
    burin_builder builder = burin_builder_before(m, sample), *b = &builder;
    const burin_ref coordinate = burin_arg(m, sample, COORDINATE);
    const uint32_t axes = axes_of(m, sample);
    burin_ref position = burin_slice(b, coordinate, 0, axes);
    if (projects)
        position =
            burin_fdiv(b, position, burin_splat(b, burin_extract(b, coordinate, axes), axes));
    const burin_ref scale = bias ? burin_splat(b, burin_exp2(b, bias), axes) : 0;
    for (unsigned i = 0; i < 2; i++) {
        gradients[i] = i ? burin_dpdy(b, position) : burin_dpdx(b, position);
        if (scale)
            gradients[i] = burin_fmul(b, gradients[i], scale);
    }
}

bool burin_make_gradients_explicit(burin_module *m, burin_ref sample)
{
    const burin_op op = burin_op_of(m, sample);
    const burin_op explicit_form = burin_explicit_lod_form(op);
    if (explicit_form == BURIN_OP_NONE || is_reserved(op))
        return false;
    const uint32_t at = COORDINATE + 1 + burin_has_variant(op, BURIN_VARIANT_DREF);
    const uint32_t mask = at < burin_arg_count(m, sample) ? burin_literal_arg(m, sample, at) : 0;
    const burin_ref bias = mask & BURIN_IMAGE_OPERANDS_BIAS ? burin_arg(m, sample, at + 1) : 0;
    if (!is_f32(m, burin_arg(m, sample, COORDINATE),
                axes_of(m, sample) + burin_is_projective(op)) ||
        mask & (BURIN_IMAGE_OPERANDS_LOD | BURIN_IMAGE_OPERANDS_GRAD) ||
        (bias && (!is_f32(m, bias, 1) || !burin_is_scalar(burin_value_info(m, bias)))))
        return false;

    burin_ref gradients[2];
    build_gradients(m, sample, burin_is_projective(op), bias, gradients);
    const burin_ref old = burin_duplicate(m, sample);
    const uint32_t kept = mask & ~(uint32_t)BURIN_IMAGE_OPERANDS_BIAS;
    burin_truncate(m, sample, at);
    burin_change_op(m, sample, explicit_form);
    burin_append(m, sample, burin_literal(m, kept | BURIN_IMAGE_OPERANDS_GRAD));
    burin_append(m, sample, gradients[0]);
    burin_append(m, sample, gradients[1]);
    burin_append_from(m, sample, old, at + 1 + (bias != 0));
    return true;
}
