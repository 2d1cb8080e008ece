/* `burin translate`. One module, or a directory of them, goes through the workers as for `opt`.
 * Several files are the stages of one pipeline, and are translated together. */
#include "translate.h"

#include "batch.h"
#include "constants.h"
#include "output_forms.h"
#include "overwrite.h"
#include "paths.h"
#include "pipeline/context.h"
#include "pipeline/translate.h"
#include "reflect.h"
#include "subcommand.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    output_form form;
} languages[] = {
    [BURIN_LANGUAGE_WGSL] = {"wgsl", FORM_WGSL},
    [BURIN_LANGUAGE_DXIL] = {"dxil", FORM_DXIL},
};

enum { LANGUAGE_COUNT = sizeof languages / sizeof *languages };

/* LANGUAGE_COUNT if --to names none. */
static burin_language language_asked(const request *asked)
{
    size_t index = 0;
    while (index < LANGUAGE_COUNT && !equal(languages[index].word, asked->values[FLAG_TO]))
        index++;
    return (burin_language)index;
}

static bool check_dxil_flags(const request *parsed)
{
    const char *model = parsed->values[FLAG_SHADER_MODEL];
    burin_target trial = burin_plain_vulkan;
    if (model && parsed->form != FORM_DXIL)
        return complain("--shader-model needs '--to=dxil'");
    return !model || burin_set_target_key(&trial, "shader_model", model) ||
           complain("--shader-model takes 6.0 to 6.8, not '%s'", model);
}

static bool check_translate(request *parsed)
{
    const char *reflect = parsed->values[FLAG_REFLECT];
    if (!parsed->values[FLAG_TO])
        return complain("no language; give '--to=wgsl' or '--to=dxil'");
    const burin_language language = language_asked(parsed);
    if ((size_t)language == LANGUAGE_COUNT)
        return complain("--to takes 'wgsl' or 'dxil', not '%s'", parsed->values[FLAG_TO]);
    parsed->form = languages[language].form;
    if (!parsed->values[FLAG_TARGET])
        parsed->values[FLAG_TARGET] = burin_target_of_language(language);
    if (!check_dxil_flags(parsed) || !opt_command.check(parsed))
        return false;
    if (reflect &&
        (!*reflect || (is_standard_stream(reflect) && is_standard_stream(parsed->output))))
        return complain("--reflect needs a file, or '-' if the code goes to a file");
    if (parsed->input_count > BURIN_STAGE_COUNT)
        return complain("several inputs are the stages of one pipeline; to translate each module "
                        "on its own, give their directory");
    const bool watches = parsed->values[FLAG_VERIFY] || parsed->print_after || parsed->time_passes;
    return parsed->input_count == 1 || !watches ||
           complain("--verify, --print-after and --time-passes take one input or a directory");
}

/* With both -O and --passes, the first runs as for Vulkan. Returns the options for what is left. */
static const burin_options *run_first_step(worker *self, const burin_observer *observer)
{
    if (!self->further_options)
        return self->options;
    burin_options_set_target(self->options, NULL);
    burin_options_set_binding_map(self->options, NULL);
    burin_options_set_target(self->further_options, self->request->target);
    burin_options_set_binding_map(self->further_options, self->request->binding_map);
    self->step = self->options;
    return burin_transform(self->context, self->options, observer) == BURIN_OK
               ? self->further_options
               : NULL;
}

burin_status translate_module(worker *self, const burin_observer *observer)
{
    self->step = run_first_step(self, observer);
    if (!self->step)
        return self->context->report.status;
    return burin_translate_held(self->context, self->step, language_asked(self->request), observer,
                                &self->translation);
}

/* The caller frees its bytes. */
static output reflection_text(burin_context *context)
{
    const burin_reflection *root = NULL;
    burin_reflect_output(context, &root);
    json_t *json = reflection_json(root);
    const byte_buffer text = json_to_text(json);
    json_decref(json);
    return (output){text.bytes, text.size, true};
}

/* For a directory, it mirrors the outputs: a.wgsl has a.json. */
static char *name_reflection(const request *asked, const char *path, const char *tag)
{
    const char *given = asked->values[FLAG_REFLECT];
    if (platform_is_null_device(given) || is_standard_stream(given))
        return copy_text(given);
    if (!is_directory(asked->input) || platform_is_null_device(asked->output))
        return tag ? tag_path(given, tag) : copy_text(given);
    const char *name = path + strlen(asked->output);
    name += strspn(name, "/\\");
    char *json = format_text("%.*s.json", (int)stem_length(name), name);
    char *joined = join_paths(given, json);
    free(json);
    return joined;
}

/* The last of `paths` is the reflection's, or NULL. Files are replaced together. */
static bool write_all(burin_context *context, char **paths, output *data, size_t count,
                      const char *const *origins)
{
    destination list[BURIN_STAGE_COUNT + 1];
    const size_t total = count + (paths[count] != NULL);
    bool are_files = true;
    for (size_t i = 0; i < total; i++) {
        list[i] = (destination){paths[i], i < count ? origins[i] : "--reflect", NULL, false};
        are_files &= !is_standard_stream(paths[i]) && !platform_is_null_device(paths[i]);
    }
    data[count] = paths[count] ? reflection_text(context) : (output){0};
    bool is_written =
        check_destinations(list, total) && (!are_files || write_outputs(paths, data, total));
    for (size_t i = 0; i < total && !are_files && is_written; i++)
        is_written = write_output(paths[i], data[i]);
    free((void *)data[count].bytes);
    return is_written;
}

bool deliver_translation(const worker *self, const char *path, output text)
{
    if (!self->request->values[FLAG_REFLECT])
        return write_output(path, text);
    char *paths[] = {copy_text(path), name_reflection(self->request, path, self->entry_tag)};
    output data[] = {text, {0}};
    const bool is_written = write_all(self->context, paths, data, 1, &self->name);
    free(paths[0]);
    free(paths[1]);
    return is_written;
}

typedef struct pipeline_job {
    worker loader;
    burin_context *context;
    const burin_options *options;
    uint32_t count;
    const char *names[BURIN_STAGE_COUNT];
    char *paths[BURIN_STAGE_COUNT + 1];
} pipeline_job;

static bool add_stage(worker *loader, void *user)
{
    pipeline_job *job = user;
    const request *asked = loader->request;
    const char *given = loader->name;
    if (job->count == BURIN_STAGE_COUNT)
        return complain("%s: a pipeline has at most %d stages", given, BURIN_STAGE_COUNT);
    if (loader->further_options)
        set_constants(loader->options, asked, burin_module_of(loader->context));
    job->options = run_first_step(loader, NULL);
    if (!job->options)
        return complain("%s: %s", given, burin_context_message(loader->context));
    char *name = loader->entry_tag ? tag_name(base_name(loader->source.path), loader->entry_tag)
                                   : name_after(&loader->source);
    job->paths[job->count] = platform_is_null_device(asked->output)
                                 ? copy_text(asked->output)
                                 : name_output(asked, NULL, name);
    free(name);
    job->names[job->count] = given;
    return burin_keep_for_translation(job->context, job->count++, burin_module_of(loader->context),
                                      given) == BURIN_OK ||
           complain("%s: %s", given, burin_context_message(job->context));
}

static bool add_input(pipeline_job *job, const char *given)
{
    if (is_directory(given))
        return complain("%s: is a directory, but several inputs are the stages of one pipeline",
                        given);
    return worker_load(&job->loader, given) && worker_for_each_output(&job->loader, add_stage, job);
}

static bool translate_pipeline(pipeline_job *job)
{
    const request *asked = job->loader.request;
    burin_translation texts[BURIN_STAGE_COUNT];
    output data[BURIN_STAGE_COUNT + 1];
    if (!platform_is_null_device(asked->output) &&
        !check_output_directory(asked->output, "several stages"))
        return false;
    for_arguments(given, asked, FLAG_COUNT)
        if (!add_input(job, given->value))
            return false;
    if (burin_translate_kept(job->context, job->options, language_asked(asked), job->count,
                             texts) != BURIN_OK)
        return complain("%s", burin_context_message(job->context));
    for (uint32_t i = 0; i < job->count; i++)
        data[i] = (output){texts[i].bytes, texts[i].size, asked->form == FORM_WGSL};
    if (asked->values[FLAG_REFLECT])
        job->paths[job->count] = copy_text(asked->values[FLAG_REFLECT]);
    return write_all(job->context, job->paths, data, job->count, job->names);
}

static int run_translate(const request *asked)
{
    const char *reflect = asked->values[FLAG_REFLECT];
    if (asked->input_count == 1) {
        const bool is_ready =
            !reflect || !is_directory(asked->input) ||
            (is_standard_stream(reflect) || platform_is_null_device(asked->output)
                 ? complain("with a directory, --reflect and -o must both name directories")
                 : check_output_directory(reflect, "reflections"));
        return is_ready ? opt_command.run(asked) : STATUS_FAILED;
    }
    pipeline_job job = {.loader = worker_create(asked, NULL),
                        .context = or_exit(burin_context_create(NULL))};
    const bool is_done = translate_pipeline(&job);
    for (size_t i = 0; i <= BURIN_STAGE_COUNT; i++)
        free(job.paths[i]);
    burin_context_destroy(job.context);
    worker_destroy(&job.loader);
    return is_done ? STATUS_OK : STATUS_FAILED;
}

const subcommand translate_command = {
    .usage = "--to=LANGUAGE [FLAGS] IN... -o OUT",
    .summary = "optimise, and write WGSL for WebGPU or DXIL for Direct3D 12",
    .details =
        "Optimises a module as 'burin opt' does, makes it legal for the API and writes its "
        "language.\n"
        "Several inputs are the stages of one pipeline, and get one set of bindings and varyings\n"
        "that match. In a directory, each NAME.spv becomes NAME.wgsl or NAME.dxil on its own, and\n"
        "--reflect names a directory. -Os with --strip-debug also minifies WGSL. DXIL holds one\n"
        "entry point, so a module that has several becomes NAME.ENTRY.dxil for each.\n",
    .examples =
        "  burin translate --to=wgsl shader.spv -o shader.wgsl\n"
        "  burin translate --to=wgsl mesh.vert.spv mesh.frag.spv -o web --reflect web/mesh.json\n"
        "  burin translate --to=wgsl -Os --strip-debug --freeze shaders -o release/web\n"
        "  burin translate --to=dxil --flip-y mesh.vert.spv mesh.frag.spv -o d3d --reflect "
        "mesh.json\n",
    .check = check_translate,
    .run = run_translate,
};
