/* One file's way through the library: read, load, transform, store, write. Nothing is written until
 * all the rest has succeeded. */
#include "worker.h"

#include "highlight.h"
#include "output.h"
#include "overwrite.h"
#include "paths.h"
#include "pipeline/no_larger.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "rule_stats.h"
#include "timing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_EXPLANATION = 256 };

worker worker_create(const request *asked, tally *totals)
{
    return (worker){.request = asked,
                    .tally = totals,
                    .options = create_options(asked),
                    .context = or_exit(burin_context_create(NULL))};
}

void worker_destroy(worker *self)
{
    burin_context_destroy(self->context);
    burin_options_destroy(self->options);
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
        self->step_began = seconds_now();
}

static void end_step(const worker *self, const char *name, bool changed)
{
    if (self->request->time_passes)
        timing_record(name, seconds_now() - self->step_began, changed);
}

static void print_after(const worker *self, const burin_pass *pass)
{
    const char *text = NULL;
    size_t length = 0;
    self->tally->printed = true;
    if (!succeeded(self, burin_store_text(self->context, &text, &length)))
        return;
    flockfile(stderr);
    if (strcmp(pass->name, self->request->print_after) == 0)
        say("; %s after %s", self->name, pass->name);
    else
        say("; %s after %s, which includes %s", self->name, pass->name, self->request->print_after);
    fwrite(text, 1, length, stderr);
    funlockfile(stderr);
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
    if (need && self->request->passes)
        complain("warning: %s: %s did %s, since it needs %s", self->name, pass->name,
                 changed ? "only part of its work" : "nothing", need);
    if (verifies(self))
        check_pass(self, run, changed);
    if (self->request->print_after && burin_pass_covers(pass, self->request->print_after))
        print_after(self, pass);
}

static bool load_spirv(const worker *self)
{
    size_t size = self->file.size;
    if (size % 4 != 0)
        return complain("%s: word %zu: the file ends inside a word, as %zu bytes is no multiple of "
                        "4; it was cut short, or copied as text",
                        self->name, size / 4, size);
    if (!succeeded(self, burin_load_spirv(self->context, self->file.bytes, size / 4)))
        return false;
    const char *warning = burin_module_of(self->context)->report->warning;
    if (warning)
        complain("warning: %s: %s", self->name, warning);
    return true;
}

/* The parser goes first, so that no guess can turn good text IR away. */
static bool load_text(const worker *self)
{
    const input *file = &self->file;
    if (may_be_module(file->content, true) &&
        burin_load_text(self->context, file->bytes, file->size) == BURIN_OK)
        return true;
    char buffer[LONGEST_EXPLANATION];
    const char *mistake = explain_mistake(file->bytes, file->size, buffer, sizeof buffer);
    return complain("%s: %s", self->name, mistake ? mistake : burin_context_message(self->context));
}

static bool load_content(const worker *self)
{
    const input *file = &self->file;
    if (file->content == CONTENT_BINARY_IR)
        return succeeded(self, burin_load_binary(self->context, file->bytes, file->size));
    return file->content == CONTENT_SPIRV ? load_spirv(self) : load_text(self);
}

static bool load(worker *self)
{
    begin_step(self);
    bool loaded = load_content(self);
    if (loaded)
        end_step(self, "(read)", false);
    return loaded;
}

static bool transform(worker *self)
{
    burin_observer observer = {.before = before_pass, .after = after_pass, .user = self};
    if (verifies(self))
        checker_begin(&self->checker, self->request, false);
    if (self->request->values[FLAG_RULE_STATS])
        rule_stats_begin(burin_pass_context_of(self->context));
    burin_status status = burin_transform(self->context, self->options, &observer);
    if (self->request->values[FLAG_RULE_STATS])
        rule_stats_end(burin_pass_context_of(self->context));
    return succeeded(self, status);
}

static burin_status store_spirv(const worker *self, const uint32_t **words, size_t *count)
{
    const burin_spirv_span source = {self->file.bytes, self->file.size / sizeof **words};
    return self->file.content == CONTENT_SPIRV
               ? burin_store_optimized(self->context, self->options, source, words, count)
               : burin_store_spirv(self->context, words, count);
}

static burin_status store_as_asked(const worker *self, output *data)
{
    const char *text = NULL;
    const uint32_t *words = NULL;
    size_t count = 0;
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
        burin_transform(self->context, self->options, &observer);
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
    const bool is_spirv = self->form == FORM_SPIRV;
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

/* What --emit asks for, or else the name. */
static output_form form_of_output(const request *asked, const char *path)
{
    if (asked->form != FORM_BY_NAME)
        return asked->form;
    if (ends_with(path, ".birb"))
        return FORM_BINARY;
    const bool is_text =
        is_machine_level(asked) ? !ends_with(path, ".spv") : ends_with(path, ".bir");
    return is_text ? FORM_TEXT : FORM_SPIRV;
}

bool choose_form(const worker *self, const char *input_path, const char *output_path,
                 output_form *form)
{
    static const char *const words[] = {
        [FORM_SPIRV] = "SPIR-V", [FORM_TEXT] = "text IR", [FORM_BINARY] = "binary IR"};
    const request *asked = self->request;
    const output_form old = self->file.content == CONTENT_SPIRV       ? FORM_SPIRV
                            : self->file.content == CONTENT_BINARY_IR ? FORM_BINARY
                                                                      : FORM_TEXT;
    *form = form_of_output(asked, output_path);
    if (*form == old || !would_replace(output_path, input_path))
        return true;
    if (asked->form != FORM_BY_NAME || (old == FORM_SPIRV && is_machine_level(asked)))
        return complain("%s: %s would replace the input, which is %s; choose another name",
                        output_path, words[*form], words[old]);
    *form = old;
    return true;
}

static char *with_suffix(const char *name, size_t kept, const char *suffix)
{
    const size_t size = kept + strlen(suffix) + 1;
    char *joined = or_exit(malloc(size));
    snprintf(joined, size, "%.*s%s", (int)kept, name, suffix);
    return joined;
}

static bool is_input(const request *asked, const char *name, size_t kept, const char *suffix)
{
    char *other = with_suffix(name, kept, suffix);
    char *path = join_paths(asked->input, other);
    const bool exists = access(path, F_OK) == 0;
    free(other);
    free(path);
    return exists;
}

char *name_output(const request *asked, const char *name)
{
    static const char *const suffixes[] = {".spv", ".bir", ".birb"};
    const char *wanted = suffixes[asked->form == FORM_BINARY ? 2 : 1];
    if (!is_machine_level(asked) || asked->form == FORM_SPIRV || ends_with(name, wanted))
        return join_paths(asked->output, name);
    size_t kept = strlen(name);
    for (size_t i = 0; i < 3; i++)
        kept -= ends_with(name, suffixes[i]) ? strlen(suffixes[i]) : 0;
    for (size_t i = 0; i < 3; i++)
        if (!ends_with(name, suffixes[i]) && is_input(asked, name, kept, suffixes[i]))
            kept = strlen(name);
    char *renamed = with_suffix(name, kept, wanted);
    char *path = join_paths(asked->output, renamed);
    free(renamed);
    return path;
}

static bool deliver(const worker *self, const char *path, output data)
{
    const bool is_for_reading =
        self->request->command == COMMAND_PRINT && data.is_text && is_standard_stream(path);
    return is_for_reading ? show_text(data.bytes, data.size) : write_output(path, data);
}

static bool convert(worker *self, const char *input_path, const char *output_path, bool named)
{
    if (!load(self) || !choose_form(self, input_path, output_path, &self->form))
        return false;
    output data = {.is_text = self->form == FORM_TEXT};
    if (!transform(self) || !store(self, &data) || (verifies(self) && !verify(self, data, named)) ||
        !deliver(self, output_path, data))
        return false;
    self->tally->bytes_before += self->file.size;
    self->tally->bytes_after += data.size;
    return true;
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

static bool read_file(worker *self, const char *path, bool named)
{
    self->name = is_standard_stream(path) ? "<stdin>" : path;
    int error = read_input(&self->file, path, named);
    if (error == EFBIG)
        return complain("%s: the module is larger than the limit of 1 GiB", self->name);
    return !error || complain("%s: cannot read: %s", self->name, strerror(error));
}

bool worker_load(worker *self, const char *path)
{
    protect_input(path);
    return read_file(self, path, true) && load(self);
}

void worker_process(worker *self, const char *input_path, const char *output_path, bool named)
{
    bool is_read = read_file(self, input_path, named);
    if (is_read && !named && !may_be_module(self->file.content, named)) {
        warn_if_misnamed(self);
        self->tally->ignored++;
    } else if (is_read && convert(self, input_path, output_path, named)) {
        self->tally->written++;
    } else {
        self->tally->failed++;
    }
}
