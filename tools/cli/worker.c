/* The compile driver: reads, loads, transforms, stores and writes one module. Nothing is written
 * until all the rest has succeeded. */
#include "worker.h"

#include "analysis/built_in_accesses.h"
#include "c_array.h"
#include "constants.h"
#include "formats/spirv/spirv.h"
#include "highlight.h"
#include "ir/ir.h"
#include "output_forms.h"
#include "overwrite.h"
#include "paths.h"
#include "pipeline/context.h"
#include "pipeline/no_larger.h"
#include "report.h"
#include "rule_stats.h"
#include "timing.h"
#include "translate.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_EXPLANATION = 256 };

worker worker_create(const request *asked, tally *totals)
{
    return (worker){.request = asked,
                    .tally = totals,
                    .options = create_options(asked),
                    .further_options = create_further_options(asked),
                    .context = or_exit(burin_context_create(NULL))};
}

void worker_destroy(worker *self)
{
    burin_context_destroy(self->context);
    burin_options_destroy(self->options);
    burin_options_destroy(self->further_options);
    free(self->source.path);
    checker_destroy(&self->checker);
    free(self->file.bytes);
}

static bool succeeded(const worker *self, burin_status status)
{
    return status == BURIN_OK ||
           complain("%s: %s", self->name, burin_context_message(self->context));
}

static void begin_step(worker *self)
{
    if (self->request->time_passes)
        self->step_began = platform_seconds();
}

static void end_step(const worker *self, const char *name, bool changed)
{
    if (self->request->time_passes)
        timing_record(name, platform_seconds() - self->step_began, changed);
}

static void print_after(const worker *self, const burin_pass *pass)
{
    const char *text = NULL;
    size_t length = 0;
    self->tally->printed = true;
    if (!succeeded(self, burin_store_text(self->context, &text, &length)))
        return;
    platform_lock();
    if (strcmp(pass->name, self->request->print_after) == 0)
        say("; %s after %s", self->name, pass->name);
    else
        say("; %s after %s, which includes %s", self->name, pass->name, self->request->print_after);
    fwrite(text, 1, length, stderr);
    platform_unlock();
}

static bool verifies(const worker *self)
{
    return self->request->values[FLAG_VERIFY];
}

static void before_pass(void *user, const burin_pass_run *run)
{
    worker *self = user;
    if (verifies(self))
        checker_before(&self->checker, burin_pass_context_of(self->context), run);
    begin_step(self);
}

static void check_pass(void *user, const burin_pass_run *run, bool changed)
{
    worker *self = user;
    checker_after(&self->checker, burin_pass_context_of(self->context), run, changed);
}

static void after_pass(void *user, const burin_pass_run *run, bool changed)
{
    worker *self = user;
    const burin_pass *pass = run->pass;
    const char *need = burin_pass_context_of(self->context)->unmet_need;
    end_step(self, pass->name, changed);
    if (need && self->step->passes)
        complain("warning: %s: %s did %s, since it needs %s", self->name, pass->name,
                 changed ? "only part of its work" : "nothing", need);
    if (verifies(self))
        check_pass(self, run, changed);
    if (self->request->print_after && burin_pass_covers(pass, self->request->print_after))
        print_after(self, pass);
}

static bool complain_of_content(const worker *self)
{
    const input *file = &self->file;
    if (file->content == CONTENT_SPIRV && file->size % 4 != 0)
        return complain("%s: word %zu: the file ends inside a word, as %zu bytes is no multiple of "
                        "4; it was cut short, or copied as text",
                        self->name, file->size / 4, file->size);
    char buffer[LONGEST_EXPLANATION];
    const bool is_module = file->content == CONTENT_SPIRV || file->content == CONTENT_BINARY_IR;
    const char *mistake =
        is_module ? NULL : explain_mistake(file->bytes, file->size, buffer, sizeof buffer);
    return complain("%s: %s", self->name, mistake ? mistake : burin_context_message(self->context));
}

static bool keep_only_entry(worker *self)
{
    burin_module *m = burin_module_of(self->context);
    const burin_ref entry = self->entry_number ? entry_at(m, self->entry_number - 1)
                                               : pick_entry(m, self->source.entry, self->name);
    if (!entry || burin_single_entry_point(m, BURIN_ANY_MODEL))
        return entry;
    self->has_dropped_entries = true;
    burin_keep_only_entry_point(m, entry);
    return succeeded(self, m->report->status);
}

/* The parser goes first, so that no guess at a mistake can turn good text IR away. */
static bool load_file(worker *self)
{
    self->has_dropped_entries = false;
    if (!load_input(self->context, &self->file))
        return complain_of_content(self);
    const char *warning = burin_module_of(self->context)->report->warning;
    if (warning && !self->entry_number && self->file.content == CONTENT_SPIRV)
        complain("warning: %s: %s", self->name, warning);
    return !(self->source.entry || self->entry_number) || keep_only_entry(self);
}

static bool copy_original(const worker *self)
{
    burin_module *m = burin_module_of(self->context);
    burin_report_clear(m->report);
    burin_start_module(self->context);
    burin_module_clone(m, burin_module_of(self->original->context));
    return succeeded(self, m->report->status);
}

static bool load(worker *self)
{
    begin_step(self);
    const bool is_loaded = self->original ? copy_original(self) : load_file(self);
    if (is_loaded)
        end_step(self, self->original ? "(copy)" : "(read)", false);
    return is_loaded;
}

burin_status worker_transform(worker *self, const burin_observer *observer)
{
    if (self->request->command == COMMAND_TRANSLATE)
        return translate_module(self, observer);
    self->step = self->options;
    const burin_status status = burin_transform(self->context, self->step, observer);
    if (status != BURIN_OK || !self->further_options)
        return status;
    self->step = self->further_options;
    return burin_transform(self->context, self->step, observer);
}

static bool transform(worker *self)
{
    burin_observer observer = {.before = before_pass, .after = after_pass, .user = self};
    if (verifies(self))
        checker_begin(&self->checker, self->request, false);
    if (self->request->values[FLAG_RULE_STATS])
        rule_stats_begin(burin_pass_context_of(self->context));
    burin_report *report = burin_module_of(self->context)->report;
    report->warning = NULL; /* The reader's has been shown. */
    const burin_status status = worker_transform(self, &observer);
    if (status == BURIN_OK && report->warning && self->request->command != COMMAND_TRANSLATE)
        complain("warning: %s: %s", self->name, report->warning);
    if (self->request->values[FLAG_RULE_STATS])
        rule_stats_end(burin_pass_context_of(self->context));
    return succeeded(self, status);
}

/* -Os may fall back on the input's own words, but only if it is all that was done to them. */
static burin_status store_spirv(const worker *self, const uint32_t **words, size_t *count)
{
    burin_context *context = self->context;
    const worker *reader = self->original ? self->original : self;
    const burin_spirv_span source = {reader->file.bytes, reader->file.size / sizeof **words};
    const bool renumbers = self->request->values[FLAG_CANONICAL_IDS];
    if (reader->file.content == CONTENT_SPIRV && !reader->has_dropped_entries &&
        !self->further_options && !renumbers)
        return burin_store_optimized(context, self->options, source, words, count);
    if (burin_store_spirv(context, words, count) == BURIN_OK && renumbers)
        burin_canonicalize_ids(burin_module_of(context), &context->output, words, *count);
    return context->report.status;
}

static burin_status store_as_asked(const worker *self, output *data)
{
    const char *text = NULL;
    const uint32_t *words = NULL;
    size_t count = 0;
    if (is_translation(self->form)) {
        *data = (output){self->translation.bytes, self->translation.size, self->form == FORM_WGSL};
        return BURIN_OK;
    }
    if (self->form == FORM_BINARY)
        return burin_store_binary(self->context, true, &data->bytes, &data->size);
    burin_status status = data->is_text ? burin_store_text(self->context, &text, &count)
                                        : store_spirv(self, &words, &count);
    data->bytes = data->is_text ? (const void *)text : words;
    data->size = data->is_text ? count : count * sizeof *words;
    return status;
}

static bool store(worker *self, output *data)
{
    if (verifies(self))
        checker_notice(&self->checker, burin_module_of(self->context));
    begin_step(self);
    burin_status status = store_as_asked(self, data);
    end_step(self, "(write)", false);
    return succeeded(self, status);
}

/* Takes the module through its passes again, to find the first that changes what it does. */
static bool blame(worker *self)
{
    checker *found = &self->checker;
    burin_observer observer = {.before = before_pass, .after = check_pass, .user = self};
    if (load(self)) {
        checker_begin(found, self->request, true);
        worker_transform(self, &observer);
    }
    if (found->culprit)
        return complain("%s: different after the pass '%s': %s", self->name, found->culprit,
                        found->verdict.text);
    return complain("%s: different once written as SPIR-V: %s", self->name, found->verdict.text);
}

/* Of a directory's modules, those that are the same are only counted. */
static bool verify(worker *self, output data, bool named)
{
    const burin_verdict *verdict = &self->checker.verdict;
    char text[LONGEST_VERDICT];
    const bool is_spirv = holds_spirv(self->form);
    begin_step(self);
    checker_end(&self->checker, burin_module_of(self->context), is_spirv ? data.bytes : NULL,
                data.size / sizeof(uint32_t));
    end_step(self, "(verify)", false);
    self->tally->verdicts[verdict->answer]++;
    if (verdict->answer == BURIN_DIFFERENT)
        return blame(self);
    spell_verdict(verdict, text, sizeof text);
    if (named || verdict->answer != BURIN_SAME)
        say("%s: %s", self->name, text);
    return true;
}

bool worker_convert(worker *self, output_form form, bool named, output *data)
{
    self->form = form;
    *data = (output){.is_text = form == FORM_TEXT};
    return check_ids_apply(self->request, form, self->name) && transform(self) &&
           store(self, data) && (!verifies(self) || verify(self, *data, named));
}

static bool deliver(const worker *self, const char *path, output data)
{
    if (is_translation(self->form))
        return deliver_translation(self, path, data);
    if (self->form == FORM_C) {
        const output text = spell_as_c(self->request, data, self->source.path, path);
        const bool is_written = write_output(path, text);
        free((void *)text.bytes);
        return is_written;
    }
    const bool is_for_reading =
        self->request->command == COMMAND_PRINT && data.is_text && is_standard_stream(path);
    return is_for_reading ? show_text(data.bytes, data.size) : write_output(path, data);
}

/* The modules of a directory are not linked, so the stage before this one is converted too. */
static bool would_convert_twice(const worker *self)
{
    const request *asked = self->request;
    burin_module *m = burin_module_of(self->context);
    if (!asked->values[FLAG_FLIP_Y] && !asked->values[FLAG_DEPTH_RANGE] &&
        !(asked->optimizes && asked->target && asked->target->clip_space))
        return false;
    const burin_arena_mark mark = m->scratch->top;
    bool reads_position = false;
    burin_for_entry_points(entry, m) {
        const burin_built_in_accesses found = burin_find_built_in_accesses(
            m, entry, BURIN_STORAGE_CLASS_INPUT, BURIN_BUILT_IN_POSITION);
        reads_position |= found.loads.count || found.has_others;
    }
    burin_arena_release(m->scratch, mark);
    return reads_position;
}

bool worker_for_each_output(worker *self, bool (*work)(worker *self, void *user), void *user)
{
    const burin_module *m = burin_module_of(self->context);
    if (self->request->form != FORM_DXIL || burin_single_entry_point(m, BURIN_ANY_MODEL))
        return work(self, user);
    char **tags = tag_entries(m);
    bool is_done = tags[0] || complain("%s: has no entry point", self->name);
    for (size_t i = 0; tags[i]; i++) {
        self->entry_number = i + 1;
        self->entry_tag = tags[i];
        is_done &= load(self) && work(self, user);
        free(tags[i]);
    }
    self->entry_number = 0;
    self->entry_tag = NULL;
    free(tags);
    return is_done;
}

static bool convert_and_deliver(worker *self, const char *output_path, bool named)
{
    const request *asked = self->request;
    output_form form = FORM_BY_NAME;
    output data = {0};
    if (!choose_form(asked, self->file.content, self->source.path, output_path, &form))
        return false;
    if (self->has_many && would_convert_twice(self))
        return complain("%s: reads the position of the stage before, whose clip space would be "
                        "converted too; give its pipeline to 'burin link'",
                        self->name);
    if (self->has_many)
        set_constants(self->options, asked, burin_module_of(self->context));
    if (!worker_convert(self, form, named, &data) || !deliver(self, output_path, data))
        return false;
    self->tally->bytes_before += self->file.size;
    self->tally->bytes_after += data.size;
    return true;
}

typedef struct delivery {
    const char *path;
    bool named;
} delivery;

static bool process_output(worker *self, void *user)
{
    const delivery *to = user;
    if (!self->entry_tag || platform_is_null_device(to->path))
        return convert_and_deliver(self, to->path, to->named);
    if (is_standard_stream(to->path))
        return complain("%s: has several entry points; choose one with FILE:ENTRY", self->name);
    char *path = tag_path(to->path, self->entry_tag);
    const bool is_done = check_destinations(&(destination){path, self->name, NULL, false}, 1) &&
                         convert_and_deliver(self, path, to->named);
    free(path);
    return is_done;
}

static bool process_module(worker *self, const char *output_path, bool named)
{
    return load(self) &&
           worker_for_each_output(self, process_output, &(delivery){output_path, named});
}

/* Someone will look for the output of a file that is named like a module. */
static void warn_if_misnamed(const worker *self)
{
    if (!ends_with(self->name, ".spv") && !ends_with(self->name, ".bir"))
        return;
    char buffer[LONGEST_EXPLANATION];
    const char *mistake = explain_mistake(self->file.bytes, self->file.size, buffer, sizeof buffer);
    complain("warning: ignoring %s: %s", self->name,
             mistake ? mistake : "line 1: not SPIR-V, nor text IR that begins with 'burin 1'");
}

static bool read_file(worker *self, const char *given, bool named)
{
    free(self->source.path);
    self->source = parse_source_name(given);
    self->name = is_standard_stream(given) ? "<stdin>" : given;
    const int error = read_input(&self->file, self->source.path, named);
    if (error == EFBIG)
        return complain("%s: the module is larger than the limit of 1 GiB", self->name);
    return !error || complain("%s: cannot read: %s", self->name, strerror(error));
}

bool worker_load(worker *self, const char *given)
{
    if (!read_file(self, given, true))
        return false;
    protect_input(self->source.path);
    return load(self);
}

bool worker_load_copy(worker *self, const worker *original)
{
    self->original = original;
    return load(self);
}

void worker_process(worker *self, const char *given, const char *output_path, bool named)
{
    const bool is_read = read_file(self, given, named);
    if (is_read && !named && !may_be_module(self->file.content, named)) {
        warn_if_misnamed(self);
        self->tally->ignored++;
    } else if (is_read && process_module(self, output_path, named)) {
        self->tally->written++;
    } else {
        self->tally->failed++;
    }
}

void run_workers(const request *asked, size_t item_count, void (*work)(void *), void *user)
{
    const size_t jobs = asked->jobs ? asked->jobs : platform_core_count();
    platform_run_threads(jobs < item_count ? jobs : item_count, work, user);
}

void print_diagnostics(const request *asked, const tally *totals)
{
    if (asked->print_after && totals->written > 0 && !totals->printed)
        complain("warning: nothing was printed, since the pass '%s' never ran", asked->print_after);
    timing_print();
    rule_stats_print();
}
