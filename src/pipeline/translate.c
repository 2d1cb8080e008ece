/* Takes modules through the passes for a language's target, and then through its writer. The stages
 * of a pipeline share one plan of bindings, and the fragment stage goes first, so that the vertex
 * stage can give what it reads. */
#include "pipeline/translate.h"

#include "formats/wgsl/wgsl.h"
#include "ir/custom_ops.h"
#include "ir/ir.h"
#include "passes/lower/exits.h"
#include "passes/machine/machine.h"
#include "passes/opt/specialize.h"
#include "pipeline/manager.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"
#include "pipeline/translation_job.h"

typedef burin_translation_job job;

static void write_wgsl(const job *j, burin_reflection *root, burin_translation *out)
{
    burin_context *context = j->context;
    burin_wgsl_request request = {
        .target = &j->options.target,
        .minifies = j->options.small && j->options.strip_debug,
        .output = &context->output,
        .tree_arena = &context->reflections,
        .webgpu = burin_start_webgpu_reflection(&context->reflections, root),
    };
    for (uint32_t i = 0; i < j->count && context->report.status == BURIN_OK; i++) {
        burin_module *m = j->modules[i];
        const char *text = NULL;
        request.module_index = i;
        burin_for_functions(func, m)
            burin_lower_exits_for_source(m, func);
        if (burin_check_after(m, "lowering exits") &&
            burin_write_wgsl(m, &request, &text, &out[i].size))
            out[i].bytes = text;
        burin_stage_is_well(j, i);
    }
}

static const struct {
    const char *target;
    uint32_t api, machine;
    burin_output_kind output;
    /* Comes before any pass, and may be NULL. False if it has reported a failure. */
    bool (*start)(job *j);
    void (*write)(const job *j, burin_reflection *root, burin_translation *out);
} languages[] = {
    [BURIN_LANGUAGE_WGSL] = {"webgpu", BURIN_API_WEBGPU, BURIN_NO_MACHINE, BURIN_OUTPUT_TRANSLATED,
                             NULL, write_wgsl},
    [BURIN_LANGUAGE_DXIL] = {"d3d12", BURIN_API_D3D12, BURIN_SCALAR_MACHINE, BURIN_OUTPUT_DXIL,
                             burin_start_dxil, burin_write_dxil_stages},
};

const char *burin_target_of_language(burin_language language)
{
    return (size_t)language < sizeof languages / sizeof *languages ? languages[language].target
                                                                   : NULL;
}

static bool choose_options(job *j, const burin_options *given, burin_language language)
{
    burin_report *report = &j->context->report;
    const char *name = burin_target_of_language(language);
    if (!name)
        return burin_report_failure(report, BURIN_ERROR_INVALID_ARGUMENT, "there is no language %d",
                                    (int)language);
    if (given)
        j->options = *given;
    if (!j->options.has_target) {
        if (j->context->language_target_name != name)
            burin_init_built_in_target(&j->context->language_target, name);
        j->context->language_target_name = name;
        burin_use_target(&j->options, &j->context->language_target);
    }
    j->options.translates = true;
    return (j->options.target.api == languages[language].api &&
            j->options.target.machine == languages[language].machine) ||
           burin_report_failure(
               report, BURIN_ERROR_INVALID_ARGUMENT,
               "this language needs the target '%s', or one that has it as its base", name);
}

static bool is_only(const burin_module *m, uint32_t model)
{
    return burin_entry_has_model(m, burin_single_entry_point(m, BURIN_ANY_MODEL), model);
}

/* A constant that is set needs to be in only one of the stages. */
static bool has_all_constants(const job *j)
{
    for (size_t i = 0; i < j->options.setting_count; i++) {
        bool is_found = false;
        for (uint32_t k = 0; k < j->count; k++)
            is_found |= burin_has_constant(j->modules[k], &j->options.settings[i]);
        if (!is_found)
            burin_report_missing_constant(&j->context->report, &j->options.settings[i]);
    }
    return j->context->report.status == BURIN_OK;
}

/* Only the last stage before the rasterizer gives positions in clip space. SPIR-V numbers the
 * stages in their order. */
static bool passes_positions_on(const job *j, const burin_module *m)
{
    bool is_after = false;
    for (uint32_t model = 0; j->count > 1 && model <= BURIN_EXECUTION_MODEL_GEOMETRY; model++) {
        for (uint32_t i = 0; is_after && i < j->count; i++)
            if (is_only(j->modules[i], model))
                return true;
        is_after |= is_only(m, model);
    }
    return false;
}

static bool run_passes(job *j, const burin_observer *observer)
{
    const burin_module *fragment = NULL;
    if (j->names[0] && !has_all_constants(j))
        return false;
    if (burin_maps_bindings(&j->options))
        burin_binding_map_steps.plan(&j->context->bindings, &j->options, j->modules, j->count);
    for (unsigned round = 0; round < 2; round++)
        for (uint32_t i = 0; i < j->count; i++) {
            burin_module *m = j->modules[i];
            const bool is_fragment = is_only(m, BURIN_EXECUTION_MODEL_FRAGMENT);
            if (is_fragment != (round == 0))
                continue;
            if (burin_failed(m))
                return false;
            j->passes[i]->next_stage = is_only(m, BURIN_EXECUTION_MODEL_VERTEX) ? fragment : NULL;
            burin_options options = j->options;
            options.keeps_clip_space |= passes_positions_on(j, m);
            burin_run_passes(j->passes[i], &options, observer);
            burin_forget_custom(m);
            if (!burin_stage_is_well(j, i))
                return false;
            fragment = is_fragment ? m : fragment;
        }
    return true;
}

static burin_status translate(job *j, const burin_options *options, burin_language language,
                              const burin_observer *observer, burin_translation *out)
{
    burin_context *context = j->context;
    if (choose_options(j, options, language) &&
        (!languages[language].start || languages[language].start(j)) && run_passes(j, observer)) {
        burin_arena_release(&context->output, (burin_arena_mark){0});
        burin_arena_release(&context->reflections, (burin_arena_mark){0});
        context->reflection = burin_reflect_record(&context->reflections, NULL, NULL);
        context->translated_stages = j->names[0] ? j->count : 0;
        if (context->reflection)
            languages[language].write(j, context->reflection, out);
    }
    const bool is_done = context->report.status == BURIN_OK;
    context->last_output = is_done ? languages[language].output : BURIN_OUTPUT_NONE;
    for (uint32_t i = 0; i < j->count && !is_done; i++)
        out[i] = (burin_translation){0};
    return context->report.status;
}

burin_status burin_translate_held(burin_context *context, const burin_options *options,
                                  burin_language language, const burin_observer *observer,
                                  burin_translation *out)
{
    job j = {context, .count = 1, .modules = {&context->module}, .passes = {&context->passes}};
    return translate(&j, options, language, observer, out);
}

burin_status burin_keep_for_translation(burin_context *context, uint32_t index,
                                        const burin_module *module, const char *name)
{
    if (index >= BURIN_STAGE_COUNT)
        burin_report_failure(&context->report, BURIN_ERROR_INVALID_ARGUMENT,
                             "a pipeline has at most %d modules", BURIN_STAGE_COUNT);
    else if (index || burin_start_link(context)) {
        context->linker->stages[index].name = name;
        burin_module_clone(&context->linker->stages[index].module, module);
    }
    return context->report.status;
}

burin_status burin_translate_kept(burin_context *context, const burin_options *options,
                                  burin_language language, uint32_t count, burin_translation *out)
{
    job j = {context, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        burin_link_stage *stage = &context->linker->stages[i];
        stage->context = burin_pass_context_for(&stage->module);
        stage->context.bindings = &context->bindings;
        stage->context.has_other_stages = true;
        j.modules[i] = &stage->module;
        j.passes[i] = &stage->context;
        j.names[i] = stage->name;
    }
    return translate(&j, options, language, NULL, out);
}
