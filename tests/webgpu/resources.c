/* Binds finite resources in place of the endless ones that `verify` invents. Their contents are
 * still invented, within what every format can hold and every sampler computes alike. */
#include "interp/memory.h"
#include "predict.h"

#include <string.h>

enum {
    FORMAT_OPERAND = 6,
    SIDE = 12,
    SCREEN_SIDE = 68, /* Covers every invented fragment. */
    LEVELS = 3,
    FACES = 6,
    MAX_BUFFER_BYTES = 1 << 21,
    /* WebGPU counts only whole elements of a run-time array, of which a run may touch a part. */
    SPARE_BYTES = 1024,
    BUFFER_GRANULE = 16,
};

/* What a texel must be a multiple of. */
typedef enum grain { ANY_FLOAT, DEPTH16, SIXTEENTHS, THIRDS, WHOLE } grain;

/* Returns the resource of a space, which is added if it is new. */
static burin_resource *resource_at(burin_inputs *inputs, burin_space space)
{
    const burin_resource *found = burin_find_resource(inputs, space);
    const size_t index =
        found ? (size_t)(found - inputs->resources.items) : inputs->resources.count;
    if (!found)
        burin_push(inputs->arena, inputs->resources, (burin_resource){.space = space});
    return &inputs->resources.items[index];
}

static grain grain_of(const prediction *p, const burin_machine *x, burin_ref var, burin_ref type)
{
    const burin_module *m = x->m;
    if (p->uses.by_ref[var] & BURIN_USE_COMPARED)
        return DEPTH16;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE)
        type = burin_arg(m, type, 0);
    const uint32_t format = burin_literal_arg(m, type, FORMAT_OPERAND);
    const char *name = burin_enumerant_name(BURIN_KIND_IMAGE_FORMAT, format);
    if (!format)
        return ANY_FLOAT;
    return strstr(name, "Snorm") ? WHOLE : name[strlen(name) - 1] == 'f' ? SIXTEENTHS : THIRDS;
}

static uint32_t invent_texel(const burin_inputs *inputs, burin_place place, grain kind)
{
    const uint64_t bits = burin_invent(inputs, place);
    const uint64_t hash = burin_mix(bits, place.address);
    if (place.scalar != BURIN_F32)
        return (uint32_t)bits % 128;
    const unsigned channel = place.address / BURIN_ENTRY_BYTES % 4;
    const double reals[] = {
        [ANY_FLOAT] = burin_to_real(BURIN_F32, bits),
        [DEPTH16] = channel ? channel == 3 : (double)(hash % (UINT16_MAX - 1) + 1) / UINT16_MAX,
        [SIXTEENTHS] = (double)(hash % 32) / 16,
        [THIRDS] = (double)(hash % 4) / 3,
        [WHOLE] = (double)(hash % 3) - 1,
    };
    return (uint32_t)burin_from_real(BURIN_F32, reals[kind]);
}

/* Devices only approximate the level of detail that derivatives give, so it must not matter. */
static void size_image(const prediction *p, const burin_machine *x, burin_ref var,
                       burin_image_view *view)
{
    const uint64_t hash = burin_mix_space(x->inputs->seed, view->space);
    const unsigned uses = p->uses.by_ref[var];
    const bool is_sampled = uses & (BURIN_USE_SAMPLED | BURIN_USE_COMPARED);
    const bool is_plain = view->axes == 2 && !view->arrayed && view->dim != BURIN_CUBE;
    const uint32_t side = !is_sampled && (is_plain || view->axes == 1) ? SCREEN_SIDE : SIDE;
    const uint32_t layers = view->arrayed ? 2 + hash % 3 : 1;
    uint32_t *size = view->image.planes[0].size;
    size[0] = side + 4 * (hash / 4 % 3);
    size[1] = view->axes == 1 ? 1 : view->dim == BURIN_CUBE ? size[0] : side + 4 * (hash / 16 % 2);
    size[2] = view->dim == BURIN_3D ? SIDE : view->dim == BURIN_CUBE ? FACES * layers : layers;
    view->image.samples = view->multisampled ? 4 : 1;
    const bool is_flat = view->multisampled || view->dim == BURIN_SUBPASS ||
                         view->dim == BURIN_TEXEL_BUFFER || (is_sampled && p->has_slopes);
    view->image.levels = is_flat ? 1 : LEVELS;
}

static void bind_image(prediction *p, const burin_machine *x, burin_ref type, uint64_t descriptor)
{
    burin_inputs *inputs = x->inputs;
    const burin_ref var = burin_variable_of(x, descriptor)->ref;
    texture made = {0};
    burin_image_view *view = &made.view;
    const burin_space space = burin_descriptor_space(x, descriptor);
    const burin_resource *bound = burin_find_resource(inputs, space);
    if ((bound && bound->image.levels) || !burin_view_type(x, type, view))
        return;
    view->space = space;
    size_image(p, x, var, view);
    const uint32_t *size = view->image.planes[0].size;
    uint32_t *texels = burin_arena_allocate(inputs->arena, (size_t)8 * size[0] * size[1] * size[2],
                                            sizeof *texels);
    const grain kind = view->multisampled ? SIXTEENTHS : grain_of(p, x, var, type);
    for (uint32_t level = 0; level < view->image.levels; level++) {
        const uint32_t width = burin_level_size(view, 0, level);
        const uint32_t height = burin_level_size(view, 1, level);
        for (uint32_t i = 0; i < 4 * width * height * burin_level_size(view, 2, level); i++) {
            const uint32_t at[4] = {i / 4 % width, i / 4 / width % height, i / 4 / width / height,
                                    level};
            const burin_place place = {space, burin_texel_address(at, i % 4), view->scalar};
            texels[made.words++] = i % 4 < view->channels
                                       ? invent_texel(inputs, place, kind)
                                       : (uint32_t)burin_from_real(view->scalar, i % 4 == 3);
        }
    }
    view->image.planes[0].texels = texels;
    burin_push(inputs->arena, p->textures, made);
    resource_at(inputs, space)->image = view->image;
}

/* The interpreter filters each face of a cube separately, and devices blend across the edges.
 * WebGPU filters a depth texture only when it compares. */
static bool may_filter(const prediction *p, const burin_machine *x, uint64_t image)
{
    const unsigned uses = p->uses.by_ref[burin_variable_of(x, image)->ref];
    return !p->has_cube && !(uses & BURIN_USE_COMPARED && uses & BURIN_USE_SAMPLED);
}

static void bind_sampler(prediction *p, const burin_machine *x, uint64_t descriptor, bool filters)
{
    burin_inputs *inputs = x->inputs;
    burin_resource made = {.space = burin_descriptor_space(x, descriptor)};
    burin_for_items(i, p->samplers)
        if (burin_same_space(p->samplers.items[i].space, made.space))
            return;
    const uint64_t hash = burin_mix_space(~inputs->seed, made.space);
    made.sampler = (burin_sampler){filters && hash % 8 != 0, (burin_wrap)(hash / 8 % 3),
                                   hash / 32 % 2 ? BURIN_GREATER : BURIN_LESS | BURIN_EQUAL};
    burin_push(inputs->arena, p->samplers, made);
    resource_at(inputs, made.space)->sampler = made.sampler;
}

static burin_op type_op_of(const burin_machine *x, const burin_fact *value)
{
    return burin_op_of(x->m, value->repr ? value->repr->type : 0);
}

void bind_on_first_use(void *watcher, const burin_machine *x, const burin_fact *f)
{
    prediction *p = watcher;
    if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT && x->group == p->triangles.count)
        burin_push(x->inputs->arena, p->triangles, x->raster);
    if (!f->count)
        return;
    const burin_fact *image = burin_operand(x, f, 0);
    const burin_op type = type_op_of(x, image);
    if ((type != BURIN_OP_TYPE_IMAGE && type != BURIN_OP_TYPE_SAMPLED_IMAGE) || !image->size)
        return;
    burin_for_active(lane, x) {
        const burin_cell handle = burin_get(x, image, lane, 0);
        if (!handle.unknown)
            bind_image(p, x, image->repr->type, handle.bits >> 32);
        if (!burin_op_is(f->op, BURIN_IS_TEXTURE))
            continue;
        const burin_cell sampler = burin_get(x, burin_operand(x, f, 1), lane, 0);
        if (!sampler.unknown)
            bind_sampler(p, x, sampler.bits & UINT32_MAX, may_filter(p, x, handle.bits >> 32));
    }
}

/* A new buffer has the size that `verify` would report for it. */
static burin_resource *buffer_at(burin_inputs *inputs, burin_space space)
{
    const uint64_t size = burin_bound_buffer_size(&(burin_machine){.inputs = inputs}, space);
    burin_resource *buffer = resource_at(inputs, space);
    buffer->size = size;
    return buffer;
}

static bool cover(prediction *p, const burin_shadow_memory *memory)
{
    burin_inputs *inputs = &p->trial.inputs;
    burin_for_items(i, memory->entries) {
        const burin_entry *entry = &memory->entries.items[i];
        if (entry->space.kind != BURIN_SPACE_BUFFER && entry->space.kind != BURIN_SPACE_PUSH)
            continue;
        if (entry->address > MAX_BUFFER_BYTES)
            return false;
        burin_resource *buffer = buffer_at(inputs, entry->space);
        if (entry->address + SPARE_BYTES / 2 > buffer->size)
            buffer->size = (entry->address + SPARE_BYTES) / BUFFER_GRANULE * BUFFER_GRANULE;
    }
    return true;
}

bool bound_buffers(prediction *p)
{
    burin_inputs *inputs = &p->trial.inputs;
    const burin_module *m = p->uses.m;
    /* A shader may ask for the length of a buffer that it never touches. */
    burin_for_declarations(ref, m) {
        burin_descriptor found;
        if (p->reads_length && burin_find_descriptor(m, ref, &found) &&
            found.type == BURIN_DESCRIPTOR_STORAGE_BUFFER)
            buffer_at(inputs, burin_binding_of(m, ref));
    }
    return cover(p, &inputs->given) && cover(p, &p->trial.traces->written);
}
