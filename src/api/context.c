/* Creates and destroys contexts, and starts a public call on one. */
#include "api/call.h"
#include "pipeline/translation_job.h"

const char *burin_version(void)
{
    return BURIN_VERSION;
}

burin_context *burin_context_create(const burin_allocator *allocator)
{
    burin_allocator chosen = burin_allocator_or_default(allocator);
    if (!chosen.allocate || !chosen.release)
        return NULL;
    burin_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (!context)
        return NULL;
    burin_arena empty = {.allocator = chosen, .report = &context->report};
    *context = (burin_context){.scratch = empty,
                               .output = empty,
                               .plans = empty,
                               .bindings = {.arena = &context->plans},
                               .reflections = empty,
                               .module = {.scratch = &context->scratch, .report = &context->report},
                               .passes = burin_pass_context_for(&context->module)};
    return context;
}

static void destroy_linker(burin_context *context)
{
    burin_linker *linker = context->linker;
    if (!linker)
        return;
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
        burin_module_destroy(&linker->stages[i].module);
    burin_arena_destroy(&linker->output);
    context->scratch.allocator.release(context->scratch.allocator.user, linker);
}

static void destroy_dxil(burin_context *context)
{
    if (!context->dxil)
        return;
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
        burin_module_destroy(&context->dxil->declared[i]);
    context->scratch.allocator.release(context->scratch.allocator.user, context->dxil);
}

void burin_context_destroy(burin_context *context)
{
    if (!context)
        return;
    destroy_linker(context);
    destroy_dxil(context);
    burin_module_destroy(&context->module);
    burin_arena_destroy(&context->scratch);
    burin_arena_destroy(&context->output);
    burin_arena_destroy(&context->plans);
    burin_arena_destroy(&context->reflections);
    context->scratch.allocator.release(context->scratch.allocator.user, context);
}

const char *burin_context_message(const burin_context *context)
{
    return context ? context->report.message : "there is no context";
}

bool burin_begin_call(burin_context *context, bool has_arguments, const char *function)
{
    if (!context)
        return false;
    burin_report_clear(&context->report);
    return has_arguments ||
           burin_report_failure(&context->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "%s needs something to read and a place for its output", function);
}

bool burin_clear_output(const uint32_t **out, size_t *out_count)
{
    if (out)
        *out = NULL;
    if (out_count)
        *out_count = 0;
    return out && out_count;
}
