/* Reads the command line. Flags come in any order and are never abbreviated, so that a new flag
 * cannot change what an old command line means. */
#include "arguments.h"

#include "link.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "suggest.h"
#include "target/target.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024 };

static const struct {
    const char *name;
    const char *example; /* For a flag that takes a value. */
    unsigned commands;
    bool repeats;
} flags[FLAG_COUNT] = {
#define FLAG(id, name, example, commands, repeats) {name, example, commands, repeats},
#include "flags.def"
#undef FLAG
};

static const struct {
    const char *name;
    command command;
} commands[] = {
    // clang-format off
    {"opt", COMMAND_OPT},
    {"lower", COMMAND_LOWER},
    {"print", COMMAND_PRINT},
    {"link", COMMAND_LINK},
    {"run", COMMAND_RUN},
    {"verify", COMMAND_VERIFY},
    {"stats", COMMAND_STATS},
    {"report", COMMAND_REPORT},
    {"passes", COMMAND_PASSES},
    {"targets", COMMAND_TARGETS},
    {"help", COMMAND_HELP},
    {"--help", COMMAND_HELP},
    {"--version", COMMAND_VERSION},
    // clang-format on
};

static bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool parse_command(const char *word, request *parsed)
{
    suggestion search = {.typed = word, .length = strlen(word)};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (equal(word, commands[i].name)) {
            parsed->command = commands[i].command;
            return true;
        }
        suggestion_offer(&search, commands[i].name);
    }
    if (!search.nearest && (word[0] == '-' || strpbrk(word, "./")))
        return complain("a command must come before '%s', as in 'burin opt IN -o OUT'", word);
    complain_of_unknown("command", &search, "burin --help");
    return false;
}

/* Returns FLAG_COUNT for no known flag. `*attached` is the value in -j4 or --emit=text, or NULL. */
static flag find_flag(const char *word, const char **attached)
{
    for (flag found = 0; found < FLAG_COUNT; found++) {
        size_t length = strlen(flags[found].name);
        if (strncmp(word, flags[found].name, length) != 0)
            continue;
        const char *rest = word + length;
        bool is_long = word[1] == '-';
        if (*rest == '\0')
            *attached = NULL;
        else if (is_long && *rest == '=')
            *attached = rest + 1;
        else if (!is_long && flags[found].example)
            *attached = rest;
        else
            continue;
        return found;
    }
    return FLAG_COUNT;
}

static bool complain_of_flag(const char *word)
{
    suggestion search = {.typed = word, .length = strcspn(word, "=")};
    for (flag known = 0; known < FLAG_COUNT; known++)
        suggestion_offer(&search, flags[known].name);
    suggestion_offer(&search, "--help");
    suggestion_offer(&search, "--version");
    complain_of_unknown("flag", &search, "burin --help");
    return false;
}

/* Sorts the words after the command into inputs and flags. */
static bool collect(char **words, request *parsed)
{
    const char *command_name = *words++;
    const char **values = parsed->values;
    argument *next = parsed->arguments;
    bool flags_ended = false;
    while (*words) {
        const char *word = *words++;
        if (flags_ended || word[0] != '-' || equal(word, "-")) {
            if (!parsed->input_count++)
                parsed->input = word;
            *next++ = (argument){FLAG_COUNT, word};
            continue;
        }
        if (equal(word, "--")) {
            flags_ended = true;
            continue;
        }
        const char *value = NULL;
        flag found = find_flag(word, &value);
        if (found == FLAG_COUNT)
            return complain_of_flag(word);
        const char *name = flags[found].name;
        const char *example = flags[found].example;
        if (!(flags[found].commands >> parsed->command & 1))
            return complain("'burin %s' does not take %s", command_name, name);
        if (value && !example)
            return complain("%s takes no value", name);
        /* In `-o --trim` the value was forgotten. */
        if (!value && example && (!*words || (**words == '-' && !equal(*words, "-"))))
            return complain("%s needs a value, as in '%s'", name, example);
        if (!value)
            value = example ? *words++ : "";
        if (values[found] && !flags[found].repeats && !equal(values[found], value))
            return complain("%s is given twice, as '%s' and '%s'", name, values[found], value);
        values[found] = value;
        *next++ = (argument){found, value};
    }
    return true;
}

static bool check_pass(const char *name, size_t length)
{
    if (burin_find_pass(name, length))
        return true;
    suggestion search = {.typed = name, .length = length};
    for (size_t i = 0; i < burin_pass_count(); i++)
        suggestion_offer(&search, burin_pass_at(i)->name);
    complain_of_unknown("pass", &search, "burin passes");
    return false;
}

static bool check_pass_list(const char *list)
{
    burin_report report = {0};
    burin_pass_call call;
    for (const char *rest = list; burin_next_pass(&rest, &call, &report);)
        continue;
    if (report.status == BURIN_OK)
        return true;
    if (call.length && !call.pass)
        return check_pass(call.name, call.length);
    return complain("--passes=%s: %s", list, report.message);
}

static bool parse_pipeline(const char **values, request *parsed)
{
    int choices = !!values[FLAG_FAST] + !!values[FLAG_SMALL] + !!values[FLAG_PASSES];
    if (choices > 1)
        return complain("give only one of -O, -Os and --passes");
    if (parsed->command == COMMAND_LOWER && !values[FLAG_TARGET])
        return complain(
            "no target; give '--target=NAME' or '--target=FILE', and see 'burin targets'");
    choices += !!values[FLAG_TARGET];
    parsed->small = values[FLAG_SMALL];
    parsed->passes = parsed->command == COMMAND_PRINT && choices == 0 ? "" : values[FLAG_PASSES];
    parsed->trim = values[FLAG_TRIM];
    parsed->strip_debug = values[FLAG_STRIP_DEBUG];
    parsed->exact_floats = values[FLAG_FLOAT];
    parsed->print_after = values[FLAG_PRINT_AFTER];
    parsed->time_passes = values[FLAG_TIME_PASSES];

    if (values[FLAG_FLOAT] && !equal(values[FLAG_FLOAT], "exact"))
        return complain("--float takes 'exact', not '%s'", values[FLAG_FLOAT]);
    for_arguments(given, parsed, FLAG_SET) {
        const char *equals = strrchr(given->value, '=');
        if (!equals || equals == given->value || !equals[1])
            return complain("--set takes ID=VALUE or NAME=VALUE, not '%s'", given->value);
    }
    if (parsed->passes && !check_pass_list(parsed->passes))
        return false;
    return !parsed->print_after || check_pass(parsed->print_after, strlen(parsed->print_after));
}

static bool check_files(const request *parsed)
{
    if (!parsed->input || !*parsed->input)
        return complain("no input; give a file, a directory, or '-' for standard input");
    for_arguments(given, parsed, FLAG_COUNT)
        if (given->value != parsed->input)
            return complain("two inputs, '%s' and '%s'; give one file, or a directory of them",
                            parsed->input, given->value);
    if (parsed->command == COMMAND_REPORT && (!parsed->output || !*parsed->output))
        return complain("no output; give '-o report.html'");
    if (!parsed->output || !*parsed->output)
        return complain("no output; give '-o OUT', which may be the input, or '-o -' for standard "
                        "output");
    return true;
}

static bool parse_files(const char **values, request *parsed)
{
    if (parsed->command == COMMAND_RUN || parsed->command == COMMAND_VERIFY ||
        parsed->command == COMMAND_STATS)
        return true;
    if (parsed->command == COMMAND_LOWER && parsed->input_count > 1)
        parsed->command = COMMAND_LINK;
    bool prints = parsed->command == COMMAND_PRINT;
    parsed->output = prints && !values[FLAG_OUTPUT] ? "-" : values[FLAG_OUTPUT];
    if (!(parsed->command == COMMAND_LINK ? check_link_files(parsed) : check_files(parsed)))
        return false;
    /* Replacing the file that this link leads to would undo the shell's `>>`. */
    if (equal(parsed->output, "/dev/stdout"))
        parsed->output = "-";

    const char *form = values[FLAG_EMIT];
    if (!form)
        parsed->form = prints ? FORM_TEXT : FORM_BY_NAME;
    else if (equal(form, "text"))
        parsed->form = FORM_TEXT;
    else if (equal(form, "spirv"))
        parsed->form = FORM_SPIRV;
    else if (equal(form, "binary"))
        parsed->form = FORM_BINARY;
    else
        return complain("--emit takes 'spirv', 'text' or 'binary', not '%s'", form);
    return true;
}

static bool parse_jobs(const char *value, request *parsed)
{
    if (!value)
        return true;
    char *end = NULL;
    parsed->jobs = strtol(value, &end, 10);
    if (*end != '\0' || parsed->jobs < 1 || parsed->jobs > MAX_JOBS)
        return complain("-j takes a number of threads from 1 to %d, not '%s'", MAX_JOBS, value);
    return true;
}

/* --help and --version win over everything else, mistakes included. */
static bool find_question(char **words, request *parsed)
{
    for (; *words && !equal(*words, "--"); words++) {
        bool asks_version = equal(*words, "--version");
        if (asks_version || equal(*words, "--help") || equal(*words, "-h")) {
            parsed->command = asks_version ? COMMAND_VERSION : COMMAND_HELP;
            return true;
        }
    }
    return false;
}

bool parse_arguments(int count, char **arguments, request *parsed)
{
    *parsed = (request){0};
    if (count < 2)
        return complain("no command; try 'burin opt IN -o OUT' or 'burin --help'");
    if (find_question(arguments + 1, parsed))
        return true;
    if (!parse_command(arguments[1], parsed))
        return false;
    if (parsed->command == COMMAND_HELP)
        return true;
    if (parsed->command == COMMAND_PASSES)
        return count == 2 || complain("'burin passes' takes no arguments");
    if (parsed->command == COMMAND_TARGETS) {
        parsed->input = arguments[2];
        return count <= 3 || complain("'burin targets' takes at most one target");
    }

    const char **values = parsed->values;
    parsed->arguments = or_exit(calloc((size_t)count, sizeof *parsed->arguments));
    return collect(arguments + 1, parsed) && parse_pipeline(values, parsed) &&
           parse_jobs(values[FLAG_JOBS], parsed) && parse_files(values, parsed);
}

bool is_machine_level(const request *asked)
{
    return asked->target && asked->target->machine && !asked->passes;
}

burin_options *create_options(const request *asked)
{
    burin_options *options = or_exit(burin_options_create(NULL));
    burin_options_set(options, BURIN_OPTION_SMALL, asked->small);
    burin_options_set(options, BURIN_OPTION_TRIM, asked->trim);
    burin_options_set(options, BURIN_OPTION_STRIP_DEBUG, asked->strip_debug);
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, asked->exact_floats);
    burin_options_set(options, BURIN_OPTION_FREEZE, asked->values[FLAG_FREEZE]);
    burin_options_set_target(options, asked->target);
    burin_options_set_pipeline(options, asked->pipeline);
    for_arguments(given, asked, FLAG_SET) {
        const char *equals = strrchr(given->value, '=');
        char *key = or_exit(strndup(given->value, (size_t)(equals - given->value)));
        or_exit(burin_options_set_constant_text(options, key, equals + 1) == BURIN_OK ? options
                                                                                      : NULL);
        free(key);
    }
    bool has_passes = burin_options_set_passes(options, asked->passes) == BURIN_OK;
    return or_exit(has_passes ? options : NULL);
}
