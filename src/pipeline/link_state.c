/* The public description of a pipeline. */
#include "pipeline/linker.h"

enum { ALL_CHANNELS = 0xf };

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
    if (pipeline)
        pipeline->allocator.release(pipeline->allocator.user, pipeline);
}

burin_status burin_pipeline_add(burin_pipeline *pipeline, const char *name, const uint32_t *words,
                                size_t count, const char *entry_point)
{
    if (!pipeline || (!words && count) || pipeline->source_count == BURIN_STAGE_COUNT)
        return BURIN_ERROR_INVALID_ARGUMENT;
    pipeline->sources[pipeline->source_count++] = (burin_source){name, entry_point, words, count};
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
    if (!pipeline || (!write_masks && count) || count > BURIN_MOST_ATTACHMENTS)
        return BURIN_ERROR_INVALID_ARGUMENT;
    uint32_t written = 0;
    for (size_t i = 0; i < count; i++) {
        if (write_masks[i] > ALL_CHANNELS)
            return BURIN_ERROR_INVALID_ARGUMENT;
        written |= write_masks[i] ? UINT32_C(1) << i : 0;
    }
    pipeline->state.ignored_attachments = ~written;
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
