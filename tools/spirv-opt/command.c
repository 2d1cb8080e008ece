/* burin-spirv-opt: spirv-opt's command line. */
#include "plan.h"

#include "input.h"
#include "interrupt.h"
#include "output.h"
#include "overwrite.h"
#include "paths.h"
#include "report.h"
#include "suggest.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONFIG "-Oconfig="
#define BLANKS " \t\r\n\f\v"

enum { MAX_EXPLANATION_LENGTH = 256 };

typedef struct job {
    burin_plan plan;
    const char *input, *output;
    bool prints_all, reports_time;
    burin_context *context;
    double pass_began;
} job;

static const char usage[] =
    "burin-spirv-opt optimises a SPIR-V shader, and takes the command line of spirv-opt.\n"
    "\n"
    "Usage:\n"
    "  burin-spirv-opt [FLAGS] [IN] -o OUT\n"
    "\n"
    "No IN, or -, is standard input. OUT may be IN, or - for standard output. It stays as it was\n"
    "on failure. Passes run from left to right, and with none the module is checked and copied.\n"
    "The exit status is 0 or 1.\n"
    "\n"
    "Flags:\n"
    "  -O                   optimise, and drop unused inputs, descriptors and constants\n"
    "  -Os                  the same, for size\n"
    "  -Oconfig=FILE        take more flags from a file, in which # starts a comment\n"
    "  -h, --help           print this help\n"
    "  --version            print the version\n"
    "  --print-all          print text IR to standard error after each pass\n"
    "  --time-report        print the time that each pass took\n";

/* Scripts search the help to learn whether a flag works, so it lists them all. */
static bool print_help(void)
{
    fputs(usage, stdout);
    for (const burin_opt_flag *flag = burin_opt_flags; flag->name; flag++)
        printf("  %s%s\n%23s%s%s\n", flag->name, flag->value == BURIN_NEXT_VALUE ? "=VALUE" : "",
               "", flag->help ? "" : "run ", flag->help ? flag->help : flag->passes);
    return finish_printing();
}

static bool complain_of_flag(const char *word)
{
    static const char *const command_flags[] = {"--help", "--version", "--print-all",
                                                "--time-report", "-Oconfig"};
    suggestion search = {.typed = word, .length = strcspn(word, "=")};
    if (equal(word, "-Oconfig"))
        return complain("-Oconfig needs a file, as in '-Oconfig=flags.txt'");
    for (const burin_opt_flag *flag = burin_opt_flags; flag->name; flag++)
        suggestion_offer(&search, flag->name);
    for (size_t i = 0; i < sizeof command_flags / sizeof *command_flags; i++)
        suggestion_offer(&search, command_flags[i]);
    complain_of_unknown("flag", &search, "burin-spirv-opt --help");
    return false;
}

/* Takes one flag off the words, with its value. */
static bool parse_flag(job *self, char ***words)
{
    const char *word = *(*words)++;
    if (equal(word, "--print-all"))
        return self->prints_all = true;
    if (equal(word, "--time-report"))
        return self->reports_time = true;
    const burin_opt_flag *flag = burin_find_opt_flag(word);
    if (!flag)
        return complain_of_flag(word);
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
    if (!value && flag->value == BURIN_NEXT_VALUE && **words && ***words != '-')
        value = *(*words)++;
    return burin_plan_add(&self->plan, flag, value) || complain("%s", self->plan.report.message);
}

/* Cuts the text into words, without its comments. The caller frees the list, which ends in NULL. */
static char **split_words(char *text)
{
    char **words = or_exit(calloc(strlen(text) / 2 + 2, sizeof *words));
    char **next = words;
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        if (*text != '#')
            *next++ = text;
        text += strcspn(text, *text == '#' ? "\r\n" : BLANKS);
        if (*text)
            *text++ = '\0';
    }
    return words;
}

static bool parse_config_text(job *self, const char *path, char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const size_t mark_length = sizeof byte_order_mark - 1;
    char **words =
        split_words(text + (strncmp(text, byte_order_mark, mark_length) ? 0 : mark_length));
    bool ok = true;
    for (char **rest = words; *rest && ok;) {
        if (**rest != '-' || equal(*rest, "-o"))
            ok = complain("%s: '%s' cannot stand here; the file holds only flags, with no "
                          "quotes, input or output",
                          path, *rest);
        else if (strncmp(*rest, CONFIG, strlen(CONFIG)) == 0)
            ok = complain("%s: one -Oconfig file cannot name another", path);
        else
            ok = parse_flag(self, &rest);
    }
    free(words);
    return ok;
}

static bool parse_config(job *self, const char *path)
{
    input file = {0};
    protect_input(path);
    const int error = read_input(&file, path, true);
    char *text = error ? NULL : copy_prefix(file.bytes, file.size);
    free(file.bytes);
    bool ok = false;
    if (!text)
        complain("%s: cannot read: %s", path, strerror(error));
    else if (strlen(text) < file.size || file.content == CONTENT_BINARY)
        complain("%s: is binary or UTF-16; save the flags as plain text in UTF-8", path);
    else
        ok = parse_config_text(self, path, text);
    free(text);
    return ok;
}

static bool parse_argument(job *self, char ***words)
{
    const char *word = **words;
    const bool is_config = strncmp(word, CONFIG, strlen(CONFIG)) == 0;
    if (word[0] == '-' && word[1] && !is_config && !equal(word, "-o"))
        return parse_flag(self, words);
    ++*words;
    if (is_config)
        return parse_config(self, word + strlen(CONFIG));
    if (!equal(word, "-o")) {
        if (self->input)
            return complain("two inputs, '%s' and '%s'; give one", self->input, word);
        self->input = word;
        return true;
    }
    if (self->output)
        return complain("-o is given twice");
    if (!**words || !***words || (***words == '-' && !is_standard_stream(**words)))
        return complain("-o needs a file, or '-' for standard output");
    self->output = *(*words)++;
    return true;
}

static void before_pass(void *user, const burin_pass_run *run)
{
    job *self = user;
    (void)run;
    self->pass_began = platform_seconds();
}

static void after_pass(void *user, const burin_pass_run *run, bool changed)
{
    const job *self = user;
    const char *text = NULL;
    size_t length = 0;
    if (self->reports_time)
        timing_record(run->pass->name, platform_seconds() - self->pass_began, changed);
    if (self->prints_all && burin_store_text(self->context, &text, &length) == BURIN_OK) {
        say("; after %s", run->pass->name);
        fwrite(text, 1, length, stderr);
    }
}

static bool read_module(input *file, const char *path, const char *name)
{
    const int error = read_input(file, path, false);
    if (error)
        return complain("%s: cannot read: %s", name, strerror(error));
    if (file->content != CONTENT_SPIRV) {
        char buffer[MAX_EXPLANATION_LENGTH];
        const char *mistake = explain_mistake(file->bytes, file->size, buffer, sizeof buffer);
        return complain("%s: %s", name, mistake ? mistake : "this is text, not SPIR-V");
    }
    return file->size % sizeof(uint32_t) == 0 ||
           complain("%s: the file ends inside a word; it was cut short, or copied as text", name);
}

static bool convert(job *self, input *file)
{
    const char *path = self->input ? self->input : "-";
    const char *name = is_standard_stream(path) ? "<stdin>" : path;
    const burin_observer observer = {before_pass, after_pass, self};
    const uint32_t *words = NULL;
    size_t count = 0;
    if (!check_destinations(&(destination){self->output, name, path, false}, 1) ||
        !read_module(file, path, name))
        return false;
    if (burin_execute_plan(self->context, &self->plan, self->plan.settings, &observer, file->bytes,
                           file->size / sizeof *words, &words, &count) != BURIN_OK)
        return complain("%s: %s", name, burin_context_message(self->context));
    const char *warning = burin_module_of(self->context)->report->warning;
    if (warning && self->plan.steps.count)
        complain("warning: %s: %s", name, warning);
    timing_print();
    return write_output(self->output, (output){words, count * sizeof *words, false});
}

static bool run_command(job *self, char **words)
{
    for (char **word = words; *word; word++) {
        if (equal(*word, "--help") || equal(*word, "-h"))
            return print_help();
        if (equal(*word, "--version")) {
            say("burin-spirv-opt %s", burin_version());
            return true;
        }
    }
    while (*words)
        if (!parse_argument(self, &words))
            return false;
    if (!self->output)
        return complain("no output; give '-o OUT', which may be the input, or '-o -' for standard "
                        "output");
    /* Replacing the file that this link leads to would undo the shell's `>>`. */
    if (equal(self->output, "/dev/stdout"))
        self->output = "-";
    if (is_standard_stream(self->output) && platform_is_terminal(STANDARD_OUTPUT))
        return complain("SPIR-V is binary and will not be written to a terminal; give '-o FILE'");

    input file = {0};
    catch_interrupts();
    const bool is_done = convert(self, &file);
    free(file.bytes);
    return is_done;
}

int main(int count, char **arguments)
{
    job self = {.context = or_exit(burin_context_create(NULL))};
    burin_plan_start(&self.plan);
    const bool is_done = run_command(&self, platform_start(count, arguments));
    burin_plan_destroy(&self.plan);
    burin_context_destroy(self.context);
    return is_done ? STATUS_OK : STATUS_FAILED;
}
