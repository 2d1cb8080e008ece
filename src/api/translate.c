/* The public calls of translation. They have a file to themselves because they bring the back ends
 * into a program that links statically. */
#include "pipeline/translate.h"

#include "api/call.h"
#include "api/shader.h"
#include "ir/ir.h"
#include "pipeline/context.h"

#include <string.h>

burin_status burin_translate(burin_context *context, const burin_options *options,
                             burin_language language, const uint32_t *words, size_t count,
                             burin_translation *out)
{
    if (out)
        *out = (burin_translation){0};
    if (!burin_begin_call(context, out && (words || !count), "burin_translate"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (burin_load_spirv(context, words, count) != BURIN_OK)
        return context->report.status;
    return burin_translate_held(context, options, language, NULL, out);
}

static void keep_entry_point(burin_module *m, const char *name)
{
    burin_for_entry_points(entry, m)
        if (strcmp(burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)), name) == 0) {
            burin_keep_only_entry_point(m, entry);
            return;
        }
    burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT, "it has no entry point '%.60s'",
                         name);
}

burin_status burin_translate_pipeline(burin_context *context, const burin_options *options,
                                      burin_language language, const burin_pipeline *pipeline,
                                      burin_translation *out)
{
    const uint32_t count = pipeline && out ? (uint32_t)pipeline->source_count : 0;
    for (uint32_t i = 0; i < count; i++)
        out[i] = (burin_translation){0};
    if (!burin_begin_call(context, count, "burin_translate_pipeline") || !count)
        return BURIN_ERROR_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++) {
        const burin_stage_source *source = &pipeline->sources[i];
        const char *name = source->name ? source->name : "a module";
        if (burin_load_spirv(context, source->words, source->count) == BURIN_OK &&
            source->entry_point)
            keep_entry_point(&context->module, source->entry_point);
        if (!burin_blame(&context->report, name) ||
            burin_keep_for_translation(context, i, &context->module, name) != BURIN_OK)
            return context->report.status;
    }
    burin_options with_state = options ? *options : (burin_options){0};
    with_state.state = with_state.state ? with_state.state : &pipeline->state;
    return burin_translate_kept(context, &with_state, language, count, out);
}

burin_status burin_translate_shader(burin_context *context, const burin_options *options,
                                    burin_language language, const burin_shader *shader,
                                    const char *entry_point, burin_translation *out)
{
    if (out)
        *out = (burin_translation){0};
    if (!burin_begin_call(context, out && shader, "burin_translate_shader"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_options room;
    options = burin_load_shader(context, options, shader, &room);
    if (context->report.status == BURIN_OK && entry_point)
        keep_entry_point(&context->module, entry_point);
    if (context->report.status != BURIN_OK)
        return context->report.status;
    return burin_translate_held(context, options, language, NULL, out);
}

burin_status burin_root_signature(burin_context *context, burin_translation *out)
{
    if (out)
        *out = (burin_translation){0};
    if (!burin_begin_call(context, out, "burin_root_signature"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    return burin_root_signature_of(context, out);
}
