/* `burin link`: optimises the stages of a pipeline together. Linked stages fit only one another, so
 * nothing is written until all of them are ready and have a place to go. */
#include "c_array.h"
#include "formats/binary/binary.h"
#include "formats/spirv/spirv.h"
#include "formats/text/text.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "link_table.h"
#include "link_verify.h"
#include "output.h"
#include "output_forms.h"
#include "overwrite.h"
#include "paths.h"
#include "report.h"
#include "subcommand.h"
#include "timing.h"
#include "worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    const request *request;
    worker worker;
    burin_linker *linker;
    stage_copies originals;         /* For --verify. */
    char *paths[BURIN_STAGE_COUNT]; /* Of the outputs. */
    output_form forms[BURIN_STAGE_COUNT];
    char *sources[BURIN_STAGE_COUNT]; /* The input, if the stage is all that it holds. */
} job;

static bool check_link(request *asked)
{
    if (!asked->input || !*asked->input)
        return complain("no input; give a module for each stage, as in 'burin link a.vert.spv "
                        "a.frag.spv -o DIRECTORY'");
    for_arguments(given, asked, FLAG_COUNT) {
        if (is_standard_stream(given->value))
            return complain("'burin link' names its outputs after its inputs, so it cannot read "
                            "standard input");
    }
    if (!asked->output || !*asked->output || is_standard_stream(asked->output))
        return complain("'burin link' writes a file for each stage; give '-o DIRECTORY'");
    if (asked->values[FLAG_QUIET] && asked->values[FLAG_JSON])
        return complain("give only one of --quiet and --json");
    if (asked->optimizes && asked->passes)
        return complain("for a link, give only one of -O, -Os and --passes");
    if (asked->values[FLAG_ARRAY_NAME])
        return complain("--array-name names one array, so it takes one input file");
    return true;
}

static bool succeeded(const job *self, burin_status status)
{
    return status == BURIN_OK || complain("%s", burin_context_message(self->worker.context));
}

static const char *entry_name(const burin_link_stage *stage)
{
    const burin_module *m = &stage->module;
    return burin_text_of(m, burin_arg(m, stage->entry, BURIN_ENTRY_NAME));
}

static bool has_namesake(const job *self, const burin_link_stage *stage, unsigned fresh)
{
    burin_for_stages(other, self->linker)
        if (other != stage && fresh >> other->kind & 1 &&
            strcmp(entry_name(other), entry_name(stage)) == 0)
            return true;
    return false;
}

/* Names the outputs of the stages that have just come from `path`. */
static bool name_outputs(job *self, const char *path, bool by_entry)
{
    static const char *const kinds[BURIN_STAGE_COUNT] = {".vert", ".tesc", ".tese", ".geom",
                                                         ".task", ".mesh", ".frag"};
    unsigned fresh = 0;
    burin_for_stages(stage, self->linker)
        fresh |= self->paths[stage->kind] ? 0 : 1U << stage->kind;
    by_entry |= (fresh & (fresh - 1)) != 0;
    burin_for_stages(stage, self->linker) {
        if (self->paths[stage->kind])
            continue;
        const char *kind = has_namesake(self, stage, fresh) ? kinds[stage->kind] : "";
        char *tag = format_text("%s%s", entry_name(stage), kind);
        char *name = by_entry ? tag_name(base_name(path), tag) : copy_text(base_name(path));
        self->paths[stage->kind] = name_output(self->request, NULL, name);
        free(name);
        free(tag);
        self->sources[stage->kind] = by_entry ? NULL : copy_text(path);
        output_form *form = &self->forms[stage->kind];
        if (!choose_form(self->request, self->worker.file.content, path, self->paths[stage->kind],
                         form) ||
            !check_ids_apply(self->request, *form, stage->name))
            return false;
    }
    return true;
}

static bool load_stages(job *self, const char *given)
{
    burin_context *context = self->worker.context;
    /* The linker picks the entry points itself, since a vertex and a fragment one may share a name.
     */
    const source_name source = parse_source_name(given);
    char *path = source.path;
    const char *entry = source.entry;
    bool is_loaded = worker_load(&self->worker, path);
    const bool has_several =
        is_loaded && !burin_single_entry_point(burin_module_of(context), BURIN_ANY_MODEL);
    is_loaded = is_loaded && succeeded(self, burin_take_stages(context, path, entry));
    is_loaded = is_loaded && name_outputs(self, path, entry || has_several);
    free(path);
    return is_loaded;
}

static bool check_outputs(const job *self)
{
    if (!check_output_directory(self->request->output, "the stages"))
        return false;
    destination list[BURIN_STAGE_COUNT];
    size_t count = 0;
    burin_for_stages(stage, self->linker)
        list[count++] =
            (destination){self->paths[stage->kind], stage->name, self->sources[stage->kind], false};
    return check_destinations(list, count);
}

static void before_pass(void *user, const burin_pass_run *run)
{
    job *self = user;
    (void)run;
    self->worker.step_began = platform_seconds();
}

static void print_stage(const job *self, const burin_link_stage *stage, const burin_pass *pass)
{
    const char *text = NULL;
    size_t length = 0;
    burin_arena *scratch = stage->module.scratch;
    const burin_arena_mark mark = scratch->top;
    self->worker.tally->printed = true;
    say("; %s after %s", stage->name, pass->name);
    if (burin_print_text(&stage->module, &text, &length))
        fwrite(text, 1, length, stderr);
    burin_arena_release(scratch, mark);
}

static void after_pass(void *user, const burin_pass_run *run, bool changed)
{
    const job *self = user;
    const burin_pass *pass = run->pass;
    const burin_link_stage *stage = self->linker->current;
    if (self->request->time_passes)
        timing_record(pass->name, platform_seconds() - self->worker.step_began, changed);
    if (!self->request->print_after || !burin_pass_covers(pass, self->request->print_after))
        return;
    print_stage(self, stage, pass);
    if (stage->consumer && pass->changes_consumer)
        print_stage(self, stage->consumer, pass);
}

static bool transform(job *self)
{
    const request *asked = self->request;
    burin_context *context = self->worker.context;
    const burin_observer observer = {before_pass, after_pass, self};
    const burin_options *options = self->worker.options;
    const bool watches = asked->time_passes || asked->print_after;
    if (!succeeded(self, burin_start_stages(context, options, &asked->pipeline->state, true)))
        return false;
    if (asked->values[FLAG_VERIFY])
        keep_originals(&self->originals, self->linker);
    burin_report *report = burin_module_of(context)->report;
    report->warning = NULL; /* The reader's has been shown. */
    const burin_status status =
        burin_transform_stages(context, options, watches ? &observer : NULL);
    if (status == BURIN_OK && report->warning)
        complain("warning: %s", report->warning);
    return succeeded(self, status);
}

static bool canonicalize_ids(const job *self)
{
    burin_linker *linker = self->linker;
    burin_for_stages(stage, linker) {
        burin_canonicalize_ids(&stage->module, &linker->output, &linker->words[stage->kind],
                               linker->counts[stage->kind]);
        if (burin_failed(&stage->module))
            return succeeded(self, stage->module.report->status);
    }
    return true;
}

static bool write_as_c(const job *self, output *outputs)
{
    burin_for_stages(stage, self->linker)
        outputs[stage->kind] =
            spell_as_c(self->request, outputs[stage->kind], stage->name, self->paths[stage->kind]);
    const bool is_written = write_outputs(self->paths, outputs, BURIN_STAGE_COUNT);
    burin_for_stages(stage, self->linker)
        free((void *)outputs[stage->kind].bytes);
    return is_written;
}

static bool write_stages(const job *self)
{
    output outputs[BURIN_STAGE_COUNT] = {0};
    bool needs_spirv = false;
    bool is_lowered = false;
    /* IR first, since storing as SPIR-V rewrites exits. */
    burin_for_stages(stage, self->linker) {
        output *data = &outputs[stage->kind];
        const char *text = NULL;
        const output_form form = self->forms[stage->kind];
        data->is_text = form == FORM_TEXT;
        needs_spirv |= holds_spirv(form);
        is_lowered |= burin_find_machine_operation(&stage->module) != NULL;
        if (data->is_text && burin_print_text(&stage->module, &text, &data->size))
            data->bytes = text;
        else if (form == FORM_BINARY)
            burin_write_binary(&stage->module, true, &self->linker->output, &data->bytes,
                               &data->size);
        if (burin_failed(&stage->module))
            return succeeded(self, stage->module.report->status);
    }
    if ((needs_spirv || !is_lowered) && !succeeded(self, burin_store_stages(self->worker.context)))
        return false;
    if (self->request->values[FLAG_CANONICAL_IDS] && !canonicalize_ids(self))
        return false;
    if (self->request->values[FLAG_VERIFY] &&
        !verify_link(&self->originals, self->linker, self->request))
        return false;
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
        if (!outputs[i].bytes)
            outputs[i] =
                (output){self->linker->words[i], self->linker->counts[i] * sizeof(uint32_t), false};
    return self->request->form == FORM_C ? write_as_c(self, outputs)
                                         : write_outputs(self->paths, outputs, BURIN_STAGE_COUNT);
}

static bool report(const job *self)
{
    const request *asked = self->request;
    if (asked->values[FLAG_JSON])
        print_link_json(self->linker, self->paths);
    else if (!asked->values[FLAG_QUIET])
        print_link_table(self->linker, self->paths);
    return finish_printing();
}

static bool link_job(job *self)
{
    const request *asked = self->request;
    burin_pipeline_promise(asked->pipeline, BURIN_PROMISE_SHARED_UNIFORMS,
                           asked->values[FLAG_SHARE_UNIFORMS]);
    for_arguments(given, asked, FLAG_COUNT) {
        if (!load_stages(self, given->value))
            return false;
    }
    return check_outputs(self) && transform(self) && write_stages(self) && report(self);
}

static int run_link(const request *asked)
{
    tally totals = {0};
    job self = {.request = asked, .worker = worker_create(asked, &totals)};
    self.linker = or_exit(burin_start_link(self.worker.context));
    const bool is_linked = link_job(&self);
    totals.written = is_linked;
    print_diagnostics(asked, &totals);
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++) {
        free(self.paths[i]);
        free(self.sources[i]);
    }
    stage_copies_destroy(&self.originals);
    worker_destroy(&self.worker);
    return is_linked ? STATUS_OK : STATUS_FAILED;
}

const subcommand link_command = {
    .usage = "[FLAGS] IN... -o DIR",
    .summary = "optimise a pipeline's stages together",
    .details =
        "Optimises the stages of one pipeline together, by default with -O, and packs their\n"
        "varyings. Each IN is FILE or FILE:ENTRY. The outputs in DIR fit only one another.\n",
    .examples = "  burin link mesh.vert.spv mesh.frag.spv -o linked\n"
                "  burin link --verify --quiet mesh.vert.spv mesh.frag.spv -o linked\n",
    .check = check_link,
    .run = run_link,
};
