/* `burin report`: takes a snapshot of the IR after each pass, and hands them to page/page.js as
 * JSON. An instruction keeps its ref from pass to pass, so the page pairs lines by that and has no
 * need to guess from their text. */
#include "json.h"
#include "metrics.h"
#include "output.h"
#include "overwrite.h"
#include "page_facts.h"
#include "page_lines.h"
#include "paths.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "rule_stats.h"
#include "subcommand.h"
#include "text.h"
#include "timing.h"
#include "worker.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DATA_SLOT "{DATA}"

static const unsigned char page[] = {
#include "page.inc"
    0};

typedef struct pass_trace {
    burin_module *m;
    burin_pass_context *passes;
    burin_context *stripped; /* Until --strip-debug has run, a place for a copy to show. */
    line_table *lines;
    json_t *steps;
    json_t *shown; /* The lines of the last step that changed any. */
    double began;
} pass_trace;

/* With --strip-debug no step may show debug info. The module itself keeps its names until --set has
 * used them, so the steps before that show a stripped copy. */
static burin_module *module_to_show(const pass_trace *w)
{
    if (!w->stripped)
        return w->m;
    burin_module *copy = burin_module_of(w->stripped);
    or_exit(burin_module_clone(copy, w->m) ? copy : NULL);
    burin_run_list(burin_pass_context_of(w->stripped), "strip-debug");
    return or_exit(burin_failed(copy) ? NULL : copy);
}

/* Gives the step the module's lines and counts. False if they are as they were. */
static bool take_snapshot(pass_trace *w, json_t *step)
{
    burin_module *m = module_to_show(w);
    json_t *list = list_lines(w->lines, m);
    if (json_equal(list, w->shown)) {
        json_decref(list);
        return false;
    }
    const metrics counts = measure(m);
    json_put(step, "counts", json_of_metrics(&counts));
    json_put(step, "lines", list);
    w->shown = list;
    return true;
}

static json_t *start_step(const pass_trace *w, const char *name, const char *summary,
                          double seconds)
{
    return or_exit(json_pack("{sssssfso}", "name", name, "summary", summary, "seconds", seconds,
                             "rules", take_firings(w->passes)));
}

/* For what is done outside any pass. It is not timed, and is shown only if it changed something. */
static void notice(pass_trace *w, const char *name, const char *summary)
{
    json_t *step = start_step(w, name, summary, 0);
    if (take_snapshot(w, step))
        json_append(w->steps, step);
    else
        json_decref(step);
}

static void notice_specialising(pass_trace *w)
{
    if (json_array_size(w->steps) == 1)
        notice(w, "specialise", "give specialisation constants their values");
}

static void before_pass(void *user, const burin_pass_run *run)
{
    pass_trace *w = user;
    (void)run;
    notice_specialising(w);
    w->began = platform_seconds();
}

static void after_pass(void *user, const burin_pass_run *run, bool changed)
{
    pass_trace *w = user;
    json_t *step = start_step(w, run->pass->name, burin_pass_summary(run->pass),
                              platform_seconds() - w->began);
    /* If it was asked for, stripping is the first pass. */
    burin_context_destroy(w->stripped);
    w->stripped = NULL;
    if (changed)
        take_snapshot(w, step);
    json_append(w->steps, step);
}

/* A constant's name is debug info. */
static const char *value_to_show(const request *asked, const argument *given)
{
    const bool is_name = given->flag == FLAG_SET && !isdigit((unsigned char)*given->value);
    return is_name && asked->strip_debug ? strrchr(given->value, '=') : given->value;
}

/* The input's own flags, for the page to say how it was made. */
static json_t *json_of_flags(const request *asked)
{
    json_t *flags = json_array();
    for (const argument *given = asked->arguments; given->value; given++)
        if (given->flag != FLAG_COUNT && given->flag != FLAG_OUTPUT)
            json_append(flags, json_pack("[so]", flag_table[given->flag].name,
                                         json_text(value_to_show(asked, given))));
    return flags;
}

/* NULL after a complaint. */
static json_t *trace_passes(worker *self)
{
    pass_trace w = {.m = burin_module_of(self->context),
                    .passes = burin_pass_context_of(self->context),
                    .stripped =
                        self->request->strip_debug ? or_exit(burin_context_create(NULL)) : NULL,
                    .lines = line_table_create(),
                    .steps = json_array()};
    json_t *data =
        or_exit(json_pack("{sssosososo}", "version", burin_version(), "name",
                          json_text(base_name(self->name)), "flags", json_of_flags(self->request),
                          "sources", json_of_sources(module_to_show(&w)), "steps", w.steps));
    rule_stats_begin(w.passes);
    notice(&w, "input", "the module as it was read");

    const burin_observer observer = {before_pass, after_pass, &w};
    if (worker_transform(self, &observer) == BURIN_OK) {
        notice_specialising(&w);
        notice(&w, "finish", "drop the marks that only the passes needed");
        json_put(data, "lines", json_of_line_table(w.lines));
        json_put(data, "places", json_of_places(w.lines));
    } else {
        complain("%s: %s", self->name, burin_context_message(self->context));
        json_decref(data);
        data = NULL;
    }
    burin_context_destroy(w.stripped);
    free(w.passes->rule_firings);
    w.passes->rule_firings = NULL;
    line_table_destroy(w.lines);
    return data;
}

/* Nothing but a `<` can end the element that holds the data, and JSON has one only in a string. */
static int put_data(const char *bytes, size_t size, void *html)
{
    for (const char *found = NULL; (found = memchr(bytes, '<', size)); bytes = found + 1) {
        append_bytes(html, bytes, (size_t)(found - bytes));
        append_text(html, "\\u003c");
        size -= (size_t)(found + 1 - bytes);
    }
    append_bytes(html, bytes, size);
    return 0;
}

/* The lines are most of the page, and Jansson would decode each of their bytes as UTF-8. They hold
 * only printable ASCII, tabs and newlines. */
static void put_lines(byte_buffer *html, const char *lines)
{
    static const char escapes[UCHAR_MAX + 1][sizeof "\\u003c"] = {
        ['\t'] = "\\t", ['\n'] = "\\n", ['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"};
    char piece[4096];
    while (*lines) {
        size_t size = 0;
        for (; *lines && size < sizeof piece - sizeof *escapes; lines++) {
            const char *escape = escapes[(unsigned char)*lines];
            if (!*escape)
                piece[size++] = *lines;
            while (*escape)
                piece[size++] = *escape++;
        }
        append_bytes(html, piece, size);
    }
}

/* Takes the lines out of `data`. */
static bool write_page(const char *path, json_t *data)
{
    const char *start = (const char *)page;
    const char *slot = strstr(start, DATA_SLOT);
    byte_buffer html = {0};
    append_bytes(&html, start, (size_t)(slot - start));
    append_text(&html, "{\"lines\":\"");
    put_lines(&html, json_string_value(json_object_get(data, "lines")));
    append_text(&html, "\",");
    json_object_del(data, "lines");
    const size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_EMBED;
    or_exit(json_dump_callback(data, put_data, &html, flags) == 0 ? html.bytes : NULL);
    append_text(&html, "}");
    append_text(&html, slot + strlen(DATA_SLOT));
    const bool written = write_output(path, (output){html.bytes, html.size, true});
    free(html.bytes);
    return written;
}

static bool check_report(request *parsed)
{
    return check_one_input(parsed) &&
           ((parsed->output && *parsed->output) || complain("no output; give '-o report.html'"));
}

static bool check_paths(const request *asked)
{
    if (is_directory(asked->input))
        return complain("%s: is a directory; a report is of one module, and 'burin stats' sums up "
                        "many",
                        asked->input);
    if (would_replace(asked->output, asked->input))
        return complain("%s: the page would replace the module; give '-o report.html'",
                        asked->output);
    return true;
}

static int run_report(const request *asked)
{
    if (!check_paths(asked))
        return STATUS_FAILED;
    tally unused = {0};
    worker only = worker_create(asked, &unused);
    const bool is_ready =
        worker_load(&only, asked->input) &&
        check_destinations(&(destination){asked->output, asked->input, NULL, false}, 1);
    json_t *data = is_ready ? trace_passes(&only) : NULL;
    const bool written = data && write_page(asked->output, data);
    json_decref(data);
    worker_destroy(&only);
    return written ? STATUS_OK : STATUS_FAILED;
}

const subcommand report_command = {
    .usage = "[FLAGS] IN -o OUT.html",
    .summary = "show what each pass did, as a web page",
    .details = "Optimises one module, by default with -O, and writes a web page that shows the IR\n"
               "after each pass, what changed, and the source lines that it came from.\n",
    .examples = "  burin report shader.spv -o report.html\n"
                "  burin report --target=scalar shader.spv -o scalar.html\n",
    .check = check_report,
    .run = run_report,
};
