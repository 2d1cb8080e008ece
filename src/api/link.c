/* Links the stages of a pipeline, from SPIR-V to SPIR-V. */
#include "pipeline/context.h"
#include "pipeline/linker.h"

#include <stdio.h>

static bool load_source(burin_context *context, const burin_stage_source *source, size_t index)
{
    char number[32];
    if (!source->name)
        snprintf(number, sizeof number, "module %zu", index + 1);
    const char *name = source->name ? source->name : number;
    burin_load_spirv(context, source->words, source->count);
    return burin_blame(&context->report, name) &&
           burin_take_stages(context, name, source->entry_point) == BURIN_OK;
}

burin_status burin_link(burin_context *context, const burin_options *options,
                        const burin_pipeline *pipeline)
{
    if (!context)
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (!burin_start_link(context))
        return context->report.status;
    if (!pipeline || !pipeline->source_count) {
        burin_mismatch(&context->module, "burin_link needs a pipeline with a module in it");
        return context->report.status;
    }
    for (size_t i = 0; i < pipeline->source_count; i++)
        if (!load_source(context, &pipeline->sources[i], i))
            return context->report.status;
    static const burin_options defaults = {0};
    options = options ? options : &defaults;
    if (burin_start_stages(context, options, &pipeline->state, false) == BURIN_OK &&
        burin_transform_stages(context, options, NULL) == BURIN_OK)
        burin_store_stages(context);
    return context->report.status;
}

const uint32_t *burin_linked_stage(const burin_context *context, burin_stage stage, size_t *count)
{
    const bool exists = context && context->linker && (unsigned)stage < BURIN_STAGE_COUNT;
    if (count)
        *count = exists ? context->linker->counts[stage] : 0;
    return exists ? context->linker->words[stage] : NULL;
}
