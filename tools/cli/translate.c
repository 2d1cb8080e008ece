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

/* The files that go with the code, if they are asked for. */
static const struct {
    flag flag;
    const char *suffix, *contents;
} sides[] = {
    {FLAG_REFLECT, ".json", "reflections"},
    {FLAG_ROOT_SIGNATURE, ".rs", "root signatures"},
};

enum {
    LANGUAGE_COUNT = sizeof languages / sizeof *languages,
    SIDE_COUNT = sizeof sides / sizeof *sides,
    MAX_FILES = BURIN_STAGE_COUNT + SIDE_COUNT,
};

/* LANGUAGE_COUNT if --to names none. */
static burin_language language_asked(const request *asked)
{
    size_t index = 0;
    while (index < LANGUAGE_COUNT && !equal(languages[index].word, asked->values[FLAG_TO]))
        index++;
    return (burin_language)index;
}

bool set_dxil_keys(const request *asked, burin_target *target)
{
    const char *model = asked->values[FLAG_SHADER_MODEL];
    const char *view = asked->values[FLAG_READ_ONLY];
    if (view && !equal(view, "srv") && !equal(view, "uav"))
        return complain("--read-only takes 'srv' or 'uav', not '%s'", view);
    if (view)
        target->read_only_srvs = equal(view, "srv") ? BURIN_SRV_BUFFERS | BURIN_SRV_IMAGES : 0;
    return !model || burin_set_target_key(target, "shader_model", model) ||
           complain("--shader-model takes 6.0 to 6.8, not '%s'", model);
}

static bool check_dxil_flags(const request *parsed)
{
    static const flag flags[] = {FLAG_SHADER_MODEL, FLAG_READ_ONLY, FLAG_ROOT_SIGNATURE};
    burin_target trial = burin_plain_vulkan;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (parsed->values[flags[i]] && parsed->form != FORM_DXIL)
            return complain("%s needs '--to=dxil'", flag_table[flags[i]].name);
    return set_dxil_keys(parsed, &trial);
}

/* Only one output can go to standard output. */
static bool check_side_files(const request *parsed)
{
    bool is_taken = is_standard_stream(parsed->output);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const char *path = parsed->values[sides[i].flag];
        if (path && (!*path || (is_standard_stream(path) && is_taken)))
            return complain("%s needs a file, or '-' if the code goes to a file",
                            flag_table[sides[i].flag].name);
        is_taken |= path && is_standard_stream(path);
    }
    return true;
}

static bool check_translate(request *parsed)
{
    if (!parsed->values[FLAG_TO])
        return complain("no language; give '--to=wgsl' or '--to=dxil'");
    const burin_language language = language_asked(parsed);
    if ((size_t)language == LANGUAGE_COUNT)
        return complain("--to takes 'wgsl' or 'dxil', not '%s'", parsed->values[FLAG_TO]);
    parsed->form = languages[language].form;
    if (!parsed->values[FLAG_TARGET])
        parsed->values[FLAG_TARGET] = burin_target_of_language(language);
    if (!check_dxil_flags(parsed) || !opt_command.check(parsed) || !check_side_files(parsed))
        return false;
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
    self->further_options->flips_y = self->options->flips_y;
    self->further_options->narrows_depth = self->options->narrows_depth;
    self->further_options->widens_depth = self->options->widens_depth;
    self->options->keeps_clip_space = true;
    self->step = self->options;
    return burin_transform(self->context, self->options, observer) == BURIN_OK
               ? self->further_options
               : NULL;
}

static void show_warning(burin_context *context, const char *name)
{
    if (context->report.status == BURIN_OK && context->report.warning)
        complain("warning: %s: %s", name, context->report.warning);
    context->report.warning = NULL;
}

burin_status translate_module(worker *self, const burin_observer *observer)
{
    self->step = run_first_step(self, observer);
    if (!self->step)
        return self->context->report.status;
    self->context->report.warning = NULL; /* The reader's has been shown. */
    burin_translate_held(self->context, self->step, language_asked(self->request), observer,
                         &self->translation);
    show_warning(self->context, self->name);
    return self->context->report.status;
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

/* For a directory, it mirrors the outputs: a.wgsl has a.json. `path` is NULL for a pipeline. */
static char *name_side_file(const request *asked, size_t side, const char *path, const char *tag)
{
    const char *given = asked->values[sides[side].flag];
    if (platform_is_null_device(given) || is_standard_stream(given))
        return copy_text(given);
    if (!path || !is_directory(asked->input) || platform_is_null_device(asked->output))
        return tag ? tag_path(given, tag) : copy_text(given);
    const char *name = path + strlen(asked->output);
    name += strspn(name, "/\\");
    char *renamed = format_text("%.*s%s", (int)stem_length(name), name, sides[side].suffix);
    char *joined = join_paths(given, renamed);
    free(renamed);
    return joined;
}

/* What one translation writes. The owner frees the paths of the code. */
typedef struct file_set {
    size_t count;
    char *paths[MAX_FILES];
    const char *origins[MAX_FILES];
    output data[MAX_FILES];
} file_set;

/* Files are replaced together. */
static bool write_files(const file_set *files)
{
    destination list[MAX_FILES];
    bool are_files = true;
    for (size_t i = 0; i < files->count; i++) {
        list[i] = (destination){files->paths[i], files->origins[i], NULL, false};
        are_files &= !is_standard_stream(list[i].path) && !platform_is_null_device(list[i].path);
    }
    bool is_written = check_destinations(list, files->count) &&
                      (!are_files || write_outputs(files->paths, files->data, files->count));
    for (size_t i = 0; i < files->count && !are_files && is_written; i++)
        is_written = write_output(files->paths[i], files->data[i]);
    return is_written;
}

static bool write_with_side_files(burin_context *context, const request *asked, file_set files,
                                  const char *tag)
{
    const size_t code_count = files.count;
    burin_translation root = {0};
    if (asked->values[FLAG_ROOT_SIGNATURE] && burin_root_signature(context, &root) != BURIN_OK)
        return complain("%s: %s", files.origins[0], burin_context_message(context));
    const output data[SIDE_COUNT] = {asked->values[FLAG_REFLECT] ? reflection_text(context)
                                                                 : (output){0},
                                     {root.bytes, root.size, false}};
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        if (!asked->values[sides[i].flag])
            continue;
        files.paths[files.count] =
            name_side_file(asked, i, asked->input_count > 1 ? NULL : files.paths[0], tag);
        files.origins[files.count] = flag_table[sides[i].flag].name;
        files.data[files.count++] = data[i];
    }
    const bool is_written = write_files(&files);
    for (size_t i = code_count; i < files.count; i++)
        free(files.paths[i]);
    free((void *)data[0].bytes);
    return is_written;
}

bool deliver_translation(const worker *self, const char *path, output text)
{
    const request *asked = self->request;
    if (!asked->values[FLAG_REFLECT] && !asked->values[FLAG_ROOT_SIGNATURE])
        return write_output(path, text);
    const file_set files = {1, {copy_text(path)}, {self->name}, {text}};
    const bool is_written = write_with_side_files(self->context, asked, files, self->entry_tag);
    free(files.paths[0]);
    return is_written;
}

typedef struct pipeline_job {
    worker loader;
    burin_context *context;
    const burin_options *options;
    file_set files;
} pipeline_job;

static bool add_stage(worker *loader, void *user)
{
    pipeline_job *job = user;
    const request *asked = loader->request;
    const char *given = loader->name;
    if (job->files.count == BURIN_STAGE_COUNT)
        return complain("%s: a pipeline has at most %d stages", given, BURIN_STAGE_COUNT);
    if (loader->further_options)
        set_constants(loader->options, asked, burin_module_of(loader->context));
    job->options = run_first_step(loader, NULL);
    if (!job->options)
        return complain("%s: %s", given, burin_context_message(loader->context));
    char *name = loader->entry_tag ? tag_name(base_name(loader->source.path), loader->entry_tag)
                                   : name_after(&loader->source);
    job->files.paths[job->files.count] = platform_is_null_device(asked->output)
                                             ? copy_text(asked->output)
                                             : name_output(asked, NULL, name);
    free(name);
    job->files.origins[job->files.count] = given;
    return burin_keep_for_translation(job->context, (uint32_t)job->files.count++,
                                      burin_module_of(loader->context), given) == BURIN_OK ||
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
    if (!platform_is_null_device(asked->output) &&
        !check_output_directory(asked->output, "several stages"))
        return false;
    for_arguments(given, asked, FLAG_COUNT)
        if (!add_input(job, given->value))
            return false;
    if (burin_translate_kept(job->context, job->options, language_asked(asked),
                             (uint32_t)job->files.count, texts) != BURIN_OK)
        return complain("%s", burin_context_message(job->context));
    show_warning(job->context, job->files.origins[0]);
    for (size_t i = 0; i < job->files.count; i++)
        job->files.data[i] = (output){texts[i].bytes, texts[i].size, asked->form == FORM_WGSL};
    return write_with_side_files(job->context, asked, job->files, NULL);
}

static bool check_side_directories(const request *asked)
{
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const char *path = asked->values[sides[i].flag];
        if (path && (is_standard_stream(path) || platform_is_null_device(asked->output)))
            return complain("with a directory, %s and -o must both name directories",
                            flag_table[sides[i].flag].name);
        if (path && !check_output_directory(path, sides[i].contents))
            return false;
    }
    return true;
}

static int run_translate(const request *asked)
{
    if (asked->input_count == 1)
        return !is_directory(asked->input) || check_side_directories(asked) ? opt_command.run(asked)
                                                                            : STATUS_FAILED;
    pipeline_job job = {.loader = worker_create(asked, NULL),
                        .context = or_exit(burin_context_create(NULL))};
    const bool is_done = translate_pipeline(&job);
    for (size_t i = 0; i < job.files.count; i++)
        free(job.files.paths[i]);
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
