/* The public description of a pipeline's samplers, image views and clipping. */
#include "pipeline/context.h"
#include "pipeline/linker.h"

#include <math.h>

enum { LAST_COMPARE_OP = 7, LAST_SWIZZLE = 6, PLANE_BYTES = 16 };

static bool suits(burin_texture_parameter which, float value)
{
    if (burin_is_lod_parameter(which))
        return isfinite(value);
    const int last = which == BURIN_PARAMETER_COMPARE_OP  ? LAST_COMPARE_OP
                     : which >= BURIN_PARAMETER_SWIZZLE_R ? LAST_SWIZZLE
                                                          : 1;
    return value >= 0 && value <= (float)last && value == (float)(int)value;
}

burin_status burin_pipeline_set_texture_parameter(burin_pipeline *pipeline, uint32_t set,
                                                  uint32_t binding, burin_texture_parameter which,
                                                  float value)
{
    if (!pipeline || (unsigned)which >= BURIN_TEXTURE_PARAMETER_COUNT || !suits(which, value))
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_state *state = &pipeline->state;
    uint32_t i = 0;
    while (i < state->texture_count &&
           (state->textures[i].set != set || state->textures[i].binding != binding))
        i++;
    if (i == BURIN_MAX_TEXTURE_STATES)
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (i == state->texture_count)
        state->textures[state->texture_count++] =
            (burin_texture_state){.set = set, .binding = binding};
    state->textures[i].given |= UINT32_C(1) << which;
    state->textures[i].values[which] = value;
    return BURIN_OK;
}

burin_status burin_pipeline_set_clip_planes(burin_pipeline *pipeline, uint32_t count,
                                            uint32_t offset)
{
    if (!pipeline || count > BURIN_MAX_CLIP_DISTANCES || offset % sizeof(float) ||
        offset > UINT32_MAX - BURIN_MAX_CLIP_DISTANCES * PLANE_BYTES)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.clip_planes = count;
    pipeline->state.clip_planes_offset = offset;
    return BURIN_OK;
}

burin_status burin_pipeline_set_clip_distances(burin_pipeline *pipeline, uint32_t count)
{
    if (!pipeline || count > BURIN_MAX_CLIP_DISTANCES)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.clip_distances = count;
    pipeline->state.knows_clip_distances = true;
    return BURIN_OK;
}

burin_status burin_pipeline_set_clip_location(burin_pipeline *pipeline, uint32_t location)
{
    if (!pipeline || location > UINT16_MAX)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->state.clip_location = location;
    pipeline->state.knows_clip_location = true;
    return BURIN_OK;
}
