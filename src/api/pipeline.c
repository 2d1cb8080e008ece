/* The public description of a pipeline. */
#include "ir/formats.h"
#include "pipeline/context.h"
#include "pipeline/linker.h"

#include <string.h>

enum { ALL_CHANNELS = 0xf, MAX_SAMPLES = 32, MIN_BINDINGS = 16 };

burin_pipeline *burin_pipeline_create(const burin_allocator *allocator)
{
    burin_allocator chosen = burin_allocator_or_default(allocator);
    if (!chosen.allocate || !chosen.release)
        return NULL;
    burin_pipeline *pipeline = chosen.allocate(chosen.user, sizeof *pipeline);
    if (pipeline)
        *pipeline = (burin_pipeline){.allocator = chosen};
    return pipeline;
}

void burin_pipeline_destroy(burin_pipeline *pipeline)
{
    if (pipeline && pipeline->state.bindings)
        pipeline->allocator.release(pipeline->allocator.user, pipeline->state.bindings);
    if (pipeline)
        pipeline->allocator.release(pipeline->allocator.user, pipeline);
}

burin_status burin_pipeline_add(burin_pipeline *pipeline, const char *name, const uint32_t *words,
                                size_t count, const char *entry_point)
{
    if (!pipeline || (!words && count) || pipeline->source_count == BURIN_STAGE_COUNT)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->sources[pipeline->source_count++] =
        (burin_stage_source){name, entry_point, words, count};
    return BURIN_OK;
}

burin_status burin_pipeline_set_topology(burin_pipeline *pipeline, burin_topology topology)
{
    if (!pipeline || (unsigned)topology > BURIN_TOPOLOGY_PATCHES)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.topology = topology;
    return BURIN_OK;
}

burin_status burin_pipeline_set_polygon_mode(burin_pipeline *pipeline, burin_polygon_mode mode)
{
    if (!pipeline || (unsigned)mode > BURIN_POLYGON_MODE_POINT)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.polygon_mode = mode;
    return BURIN_OK;
}

burin_status burin_pipeline_set_attachments(burin_pipeline *pipeline, const uint32_t *write_masks,
                                            size_t count)
{
    if (!pipeline || (!write_masks && count) || count > BURIN_MAX_ATTACHMENTS)
        return BURIN_ERROR_INVALID_ARGUMENT;
    uint32_t written = 0;
    for (size_t i = 0; i < count; i++) {
        if (write_masks[i] > ALL_CHANNELS)
            return BURIN_ERROR_INVALID_ARGUMENT;
        written |= write_masks[i] ? UINT32_C(1) << i : 0;
    }
    pipeline->state.ignored_attachments = ~written;
    for (size_t i = 0; i < BURIN_MAX_ATTACHMENTS; i++)
        pipeline->state.masked_channels[i] =
            (uint8_t)((i < count ? write_masks[i] : 0) ^ ALL_CHANNELS);
    return BURIN_OK;
}

burin_status burin_pipeline_promise(burin_pipeline *pipeline, burin_promise promise, bool on)
{
    if (!pipeline)
        return BURIN_ERROR_INVALID_ARGUMENT;
    switch (promise) {
    case BURIN_PROMISE_NO_ALPHA_TO_COVERAGE:
        pipeline->state.lacks_alpha_to_coverage = on;
        return BURIN_OK;
    case BURIN_PROMISE_SHARED_UNIFORMS:
        pipeline->state.shares_uniforms = on;
        return BURIN_OK;
    default:
        return BURIN_ERROR_INVALID_ARGUMENT;
    }
}

static bool make_room_for_binding(burin_pipeline *pipeline)
{
    burin_state *state = &pipeline->state;
    const burin_allocator *allocator = &pipeline->allocator;
    if (state->binding_count < state->binding_capacity)
        return true;
    const size_t capacity = 2 * (size_t)state->binding_capacity + MIN_BINDINGS;
    burin_binding_layout *grown =
        capacity <= INT32_MAX / sizeof *grown
            ? allocator->allocate(allocator->user, capacity * sizeof *grown)
            : NULL;
    if (!grown)
        return false;
    if (state->bindings) {
        memcpy(grown, state->bindings, state->binding_count * sizeof *grown);
        allocator->release(allocator->user, state->bindings);
    }
    state->bindings = grown;
    state->binding_capacity = (uint32_t)capacity;
    return true;
}

burin_status burin_pipeline_add_binding(burin_pipeline *pipeline, uint32_t set, uint32_t binding,
                                        burin_descriptor_type type, uint32_t count)
{
    if (!pipeline || (unsigned)type > BURIN_DESCRIPTOR_COMBINED_IMAGE_IMMUTABLE_SAMPLER)
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (!make_room_for_binding(pipeline))
        return BURIN_ERROR_OUT_OF_MEMORY;
    burin_state *state = &pipeline->state;
    const burin_binding_layout added = {
        .set = set, .binding = binding, .type = type, .count = count};
    burin_binding_layout *end = state->bindings + state->binding_count;
    burin_binding_layout *place = end;
    for (; place != state->bindings && burin_binding_key(place - 1) >= burin_binding_key(&added);
         place--)
        if (burin_binding_key(place - 1) == burin_binding_key(&added))
            return BURIN_ERROR_INVALID_ARGUMENT;
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = added;
    state->binding_count++;
    return BURIN_OK;
}

static bool is_format(uint32_t format)
{
    return !format || burin_describe_format(format).channels;
}

burin_status burin_pipeline_set_vertex_format(burin_pipeline *pipeline, uint32_t location,
                                              uint32_t format)
{
    if (!pipeline || location >= BURIN_MAX_ATTRIBUTES || !is_format(format))
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.vertex_formats[location] = (uint8_t)format;
    return BURIN_OK;
}

burin_status burin_pipeline_set_color_format(burin_pipeline *pipeline, uint32_t location,
                                             uint32_t format)
{
    if (!pipeline || location >= BURIN_MAX_ATTACHMENTS || !is_format(format))
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.color_formats[location] = (uint8_t)format;
    return BURIN_OK;
}

static const burin_blend_equation replacing = {BURIN_BLEND_ONE, BURIN_BLEND_ZERO, BURIN_BLEND_ADD};

/* Sets the equations from `first` on: 0 is colour's, and 1 is alpha's. */
static burin_status set_equations(burin_pipeline *pipeline, uint32_t location, unsigned first,
                                  unsigned source, unsigned destination, unsigned op)
{
    if (!pipeline || location >= BURIN_MAX_ATTACHMENTS ||
        source > BURIN_BLEND_ONE_MINUS_SRC1_ALPHA ||
        destination > BURIN_BLEND_ONE_MINUS_SRC1_ALPHA || op > BURIN_BLEND_MAX)
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_state *state = &pipeline->state;
    burin_blend_equation *equations = state->blend_equations[location];
    const burin_blend_equation given = {(uint8_t)source, (uint8_t)destination, (uint8_t)op};
    const uint32_t bit = UINT32_C(1) << location;
    bool blends = false;
    for (unsigned part = 0; part < 2; part++) {
        if (part >= first || !(state->blended_attachments & bit))
            equations[part] = part >= first ? given : replacing;
        blends |= memcmp(&equations[part], &replacing, sizeof replacing) != 0;
    }
    state->blended_attachments = (state->blended_attachments & ~bit) | (blends ? bit : 0);
    return BURIN_OK;
}

burin_status burin_pipeline_set_blend(burin_pipeline *pipeline, uint32_t location,
                                      burin_blend_factor source, burin_blend_factor destination,
                                      burin_blend_op op)
{
    return set_equations(pipeline, location, 0, source, destination, op);
}

burin_status burin_pipeline_set_alpha_blend(burin_pipeline *pipeline, uint32_t location,
                                            burin_blend_factor source,
                                            burin_blend_factor destination, burin_blend_op op)
{
    return set_equations(pipeline, location, 1, source, destination, op);
}

burin_status burin_pipeline_set_logic_op(burin_pipeline *pipeline, bool on, burin_logic_op op)
{
    if (!pipeline || (unsigned)op > BURIN_LOGIC_SET)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.has_logic_op = on;
    pipeline->state.logic_op = (uint8_t)op;
    return BURIN_OK;
}

burin_status burin_pipeline_set_samples(burin_pipeline *pipeline, uint32_t samples)
{
    if (!pipeline || samples > MAX_SAMPLES || samples & (samples - 1))
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.samples = samples;
    return BURIN_OK;
}

burin_status burin_pipeline_set_tessellation(burin_pipeline *pipeline,
                                             burin_tessellation_setting which, uint32_t value)
{
    enum { MAX_CHOICE = 3, MAX_PATCH_SIZE = 32 };
    if (!pipeline || (unsigned)which >= BURIN_TESSELLATION_SETTINGS ||
        value > (which < BURIN_TESSELLATION_OUTPUT_VERTICES ? MAX_CHOICE : MAX_PATCH_SIZE))
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.tessellation[which] = (uint8_t)value;
    return BURIN_OK;
}

burin_status burin_pipeline_set_payload_size(burin_pipeline *pipeline, uint32_t size)
{
    enum { MIN_SIZE = 12, MAX_SIZE = 16 << 10 };
    if (!pipeline || size % 4 || (size && size < MIN_SIZE) || size > MAX_SIZE)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.payload_size = size;
    return BURIN_OK;
}

burin_status burin_pipeline_set_switch(burin_pipeline *pipeline, burin_pipeline_switch which,
                                       bool on)
{
    if (!pipeline)
        return BURIN_ERROR_INVALID_ARGUMENT;
    switch (which) {
    case BURIN_SWITCH_SAMPLE_SHADING:
        pipeline->state.shades_samples = on;
        return BURIN_OK;
    case BURIN_SWITCH_MULTIVIEW:
        pipeline->state.has_multiview = on;
        return BURIN_OK;
    default:
        return BURIN_ERROR_INVALID_ARGUMENT;
    }
}
