/* Finds the image or sampler that a handle names, and invents one that was not given. */
#include "interp/images.h"
#include "interp/memory.h"
#include "ir/image_types.h"

enum { SAMPLED_TYPE, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };

bool burin_view_type(const burin_machine *x, burin_ref type, burin_image_view *view)
{
    static const unsigned axes[] = {1, 2, 3, 2, 2, 1, 2};
    const burin_module *m = x->m;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE)
        type = burin_arg(m, type, 0);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_IMAGE ||
        burin_literal_arg(m, type, DIM) > BURIN_SUBPASS)
        return false;
    burin_type_info texel = burin_info(m, burin_arg(m, type, SAMPLED_TYPE));
    *view = (burin_image_view){.dim = burin_literal_arg(m, type, DIM),
                               .channels =
                                   burin_image_format_channels(burin_literal_arg(m, type, FORMAT)),
                               .format = burin_literal_arg(m, type, FORMAT),
                               .arrayed = burin_literal_arg(m, type, ARRAYED),
                               .multisampled = burin_literal_arg(m, type, MULTISAMPLED),
                               .scalar = BURIN_SCALAR(texel.kind, texel.bits == 64 ? 8 : 4)};
    view->axes = axes[view->dim];
    return burin_is_scalar(texel) && (view->dim != BURIN_3D || !view->arrayed);
}

/* A lowered module sees a 1D image or an input attachment through another type than the original,
 * which ran first, did. So what an invented image has been seen as is kept with the inputs. */
bool burin_has_been_seen_as(burin_inputs *inputs, const burin_image_view *view, enum burin_dim dim)
{
    const burin_place place = {view->space, UINT64_MAX - dim, BURIN_SCALAR(BURIN_CLASS_UINT, 1)};
    burin_cell cell = {0};
    if (view->dim == dim && inputs->invents)
        burin_shadow_memory_write(&inputs->given, inputs->arena, place, burin_known(1), 0);
    return view->dim == dim ||
           (view->dim == BURIN_2D && burin_shadow_memory_read(&inputs->given, place, &cell));
}

static burin_image invent_image(burin_inputs *inputs, const burin_image_view *view)
{
    uint64_t hash = burin_mix_space(inputs->seed, view->space);
    uint32_t side = inputs->seed % 3 == 2 ? 16 : 96;
    const bool is_line = burin_has_been_seen_as(inputs, view, BURIN_1D);
    const bool is_attachment = burin_has_been_seen_as(inputs, view, BURIN_SUBPASS);
    uint32_t layers = view->arrayed && !is_attachment ? 5 + hash % 4 : 1;
    burin_image image = {.planes[0].size = {side + 4 * (hash / 4 % 8), 1, layers},
                         .levels = view->multisampled ? 1 : 4 + (uint32_t)(hash >> 20 & 1),
                         .samples = view->multisampled ? 4 : 1};
    uint32_t *size = image.planes[0].size;
    if (view->axes > 1 && !is_line)
        size[1] = view->dim == BURIN_CUBE ? size[0] : side + 4 * (hash / 32 % 4);
    size[2] = view->dim == BURIN_3D ? side / 2 : view->dim == BURIN_CUBE ? 6 * layers : layers;
    size[0] *= view->dim == BURIN_TEXEL_BUFFER ? 64 : 1;
    return image;
}

burin_sampler burin_sampler_of(const burin_machine *x, burin_cell handle)
{
    burin_space space = burin_descriptor_space(x, handle.bits & UINT32_MAX);
    const burin_resource *given = burin_find_resource(x->inputs, space);
    uint64_t hash = x->inputs->invents ? burin_mix_space(~x->inputs->seed, space) : 1;
    if (given)
        return given->sampler;
    return (burin_sampler){hash % 8 != 0, hash / 8 % 2 ? BURIN_MIRROR : BURIN_REPEAT,
                           hash / 16 % 2 ? BURIN_GREATER : BURIN_LESS | BURIN_EQUAL};
}

float burin_parameter_of(const burin_machine *x, burin_cell handle, burin_sampler sampler,
                         burin_texture_parameter which)
{
    float value = which <= BURIN_PARAMETER_MIPMAP_MODE  ? (float)sampler.linear
                  : which == BURIN_PARAMETER_COMPARE_OP ? (float)sampler.passes
                  : which == BURIN_PARAMETER_MAX_LOD    ? BURIN_NO_LOD_LIMIT
                                                        : 0;
    /* The shader adds the bias that a pipeline gives. */
    if (!x->inputs->state || which == BURIN_PARAMETER_LOD_BIAS)
        return value;
    const burin_space space = burin_descriptor_space(
        x, which >= BURIN_PARAMETER_UNORM_DEPTH ? handle.bits >> 32 : handle.bits & UINT32_MAX);
    burin_find_texture_parameter(x->inputs->state, space.set, space.binding, which, &value);
    return value;
}

bool burin_open_view(const burin_machine *x, burin_ref type, burin_cell handle,
                     burin_image_view *view)
{
    if (!burin_view_type(x, type, view) || handle.unknown)
        return false;
    view->space = burin_descriptor_space(x, handle.bits >> 32);
    const burin_resource *given = burin_find_resource(x->inputs, view->space);
    bool is_given = given && given->image.planes[0].texels;
    view->image = is_given ? given->image : invent_image(x->inputs, view);
    return is_given || x->inputs->invents;
}
