/* lower-input-attachments: a subpass input becomes an ordinary texture, which is fetched at the
 * fragment's pixel and layer. A read names its sample itself. */
#include "passes/lower/texture/texture.h"

#include "analysis/refusal.h"
#include "ir/capabilities.h"
#include "ir/edit_decorations.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "passes/lower/variables.h"
#include "passes/passes.h"

typedef struct fetching {
    burin_ref position,
        layer; /* Built-in variables. `layer` is 0 unless the textures are arrays. */
} fetching;

static burin_ref as_texture(burin_module *m, burin_ref image, const void *user)
{
    const fetching *f = user;
    if (burin_literal_arg(m, image, BURIN_IMAGE_DIM) != BURIN_DIM_SUBPASS_DATA)
        return image;
    const burin_ref copy = burin_duplicate(m, image);
    burin_set_arg(m, copy, BURIN_IMAGE_DIM, burin_small_literal(BURIN_DIM_2D));
    burin_set_arg(m, copy, BURIN_IMAGE_ARRAYED, burin_small_literal(f->layer != 0));
    burin_set_arg(m, copy, BURIN_IMAGE_SAMPLED, burin_small_literal(BURIN_IMAGE_FOR_SAMPLING));
    return burin_finish_type(m, copy);
}

/* A fetch gives four channels, where a read may ask for fewer. */
static burin_ref fetch_attachment(burin_builder *b, burin_ref inst, void *state)
{
    const fetching *f = state;
    burin_module *m = b->m;
    burin_texture_access access;
    if (!burin_read_texture_access(m, inst, &access) || access.type.dim != BURIN_DIM_SUBPASS_DATA)
        return 0;
    if (!burin_value_info(m, inst).rows) {
        burin_refuse_to(m, "lower", inst, "a texel has at most four components");
        return 0;
    }
    b->flags = 0;
    const burin_ref pixel =
        burin_f2s(b, burin_sint_type(m, 32, 2), burin_slice(b, burin_load(b, f->position), 0, 2));
    const bool is_here =
        burin_const_null(m, burin_type_of(m, access.coordinate)) == access.coordinate;
    access.coordinate = is_here ? pixel : burin_iadd(b, pixel, access.coordinate);
    if (f->layer)
        access.coordinate =
            burin_vec(b, access.coordinate,
                      burin_cast(b, burin_sint_type(m, 32, 1), burin_load(b, f->layer)));
    access.action = BURIN_TEXTURE_FETCH;
    const burin_type_info info = burin_value_info(m, inst);
    const burin_ref texel = burin_build_lookup(
        &(burin_tex_lowering){.b = b, .inst = inst}, &access,
        burin_vector_type(m, burin_scalar_type(m, info.kind, info.bits), BURIN_MAX_COMPONENTS));
    return info.rows == BURIN_MAX_COMPONENTS ? texel : burin_slice(b, texel, 0, info.rows);
}

static bool drop_attachment_index(burin_module *m, burin_ref copy, const void *user)
{
    (void)user;
    return burin_decoration_kind(m, copy) != BURIN_DECORATION_INPUT_ATTACHMENT_INDEX;
}

static burin_ref require_layer(burin_module *m, bool is_view)
{
    const burin_ref var = burin_require_stage_input(
        m, BURIN_EXECUTION_MODEL_FRAGMENT,
        is_view ? BURIN_BUILT_IN_VIEW_INDEX : BURIN_BUILT_IN_LAYER, burin_sint_type(m, 32, 1));
    if (!burin_is_decorated(m, var, BURIN_DECORATION_FLAT))
        burin_decorate(m, var, BURIN_DECORATION_FLAT);
    burin_require_capability(m, is_view ? BURIN_CAPABILITY_MULTI_VIEW : BURIN_CAPABILITY_GEOMETRY);
    if (is_view && m->version < 0x10300)
        burin_require_extension(m, "SPV_KHR_multiview");
    return var;
}

static void carry_capability(burin_module *m, uint32_t of_attachments, uint32_t of_textures)
{
    if (burin_find_capability(m, of_attachments))
        burin_require_capability(m, of_textures);
}

static uint32_t layer_source(const burin_pass_context *c, uint32_t asked)
{
    if (asked != BURIN_OMITTED)
        return asked;
    if (c->state && c->state->has_multiview)
        return BURIN_LOWER_INPUT_ATTACHMENTS_LAYER_VIEW;
    return c->target->input_attachments == BURIN_ATTACHMENTS_AS_ARRAYS
               ? BURIN_LOWER_INPUT_ATTACHMENTS_LAYER_LAYER
               : BURIN_LOWER_INPUT_ATTACHMENTS_LAYER_NONE;
}

bool burin_lower_input_attachments(burin_pass_context *c,
                                   const burin_lower_input_attachments_options *options)
{
    burin_module *m = c->m;
    bool has_any = false;
    if (!burin_may_contain(m, BURIN_OP_TYPE_IMAGE) ||
        !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    burin_for_declared(var, m, BURIN_OP_VAR)
        has_any |=
            burin_describe_texture(m, burin_without_arrays(m, burin_pointee_of(m, var))).dim ==
            BURIN_DIM_SUBPASS_DATA;
    fetching f = {0};
    if (has_any)
        f.position =
            burin_require_stage_input(m, BURIN_EXECUTION_MODEL_FRAGMENT, BURIN_BUILT_IN_FRAG_COORD,
                                      burin_float_type(m, 32, 4));
    if (!f.position)
        return false;
    const uint32_t source = layer_source(c, options->layer);
    if (source != BURIN_LOWER_INPUT_ATTACHMENTS_LAYER_NONE)
        f.layer = require_layer(m, source == BURIN_LOWER_INPUT_ATTACHMENTS_LAYER_VIEW);
    burin_replace_each_op(m, BURIN_OP_IMAGE_READ, fetch_attachment, &f);
    burin_change_image_types(m, as_texture, &f);
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_is_decorated(m, var, BURIN_DECORATION_INPUT_ATTACHMENT_INDEX))
            burin_edit_decorations(m, var, drop_attachment_index, NULL);
    carry_capability(m, BURIN_CAPABILITY_INPUT_ATTACHMENT_ARRAY_DYNAMIC_INDEXING,
                     BURIN_CAPABILITY_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING);
    carry_capability(m, BURIN_CAPABILITY_INPUT_ATTACHMENT_ARRAY_NON_UNIFORM_INDEXING,
                     BURIN_CAPABILITY_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING);
    return true;
}
