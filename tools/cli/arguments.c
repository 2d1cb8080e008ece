/* Argument parsing. Flags come in any order and are never abbreviated, so that a new flag
 * cannot change what an old command line means. */
#include "arguments.h"

#include "binding_map.h"
#include "c_array.h"
#include "constants.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "subcommand.h"
#include "suggest.h"
#include "target/target.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024 };

const flag_row flag_table[FLAG_COUNT] = {
#define FLAG(id, ...) {__VA_ARGS__},
#include "flags.def"
#undef FLAG
};

/* Returns COMMAND_COUNT for no known command. */
static command find_command(const char *word)
{
    command found = 0;
    while (found < COMMAND_COUNT && !equal(word, command_names[found]))
        found++;
    return found;
}

static bool complain_of_command(const char *word)
{
    suggestion search = {.typed = word, .length = strlen(word)};
    for (command known = 0; known < COMMAND_COUNT; known++)
        suggestion_offer(&search, command_names[known]);
    suggestion_offer(&search, "help");
    suggestion_offer(&search, "--help");
    suggestion_offer(&search, "--version");
    if (!search.nearest && (word[0] == '-' || strpbrk(word, "./")))
        return complain("a command must come before '%s', as in 'burin opt IN -o OUT'", word);
    complain_of_unknown("command", &search, "burin --help");
    return false;
}

/* Returns FLAG_COUNT for no known flag. `*attached` is the value in -j4 or --emit=text, or NULL. */
static flag find_flag(const char *word, const char **attached)
{
    for (flag found = 0; found < FLAG_COUNT; found++) {
        size_t length = strlen(flag_table[found].name);
        if (strncmp(word, flag_table[found].name, length) != 0)
            continue;
        const char *rest = word + length;
        bool is_long = word[1] == '-';
        if (*rest == '\0')
            *attached = NULL;
        else if (is_long && *rest == '=')
            *attached = rest + 1;
        else if (!is_long && flag_table[found].example)
            *attached = rest;
        else
            continue;
        return found;
    }
    return FLAG_COUNT;
}

static bool complain_of_flag(const char *word, const char *command_name)
{
    suggestion search = {.typed = word, .length = strcspn(word, "=")};
    for (flag known = 0; known < FLAG_COUNT; known++)
        suggestion_offer(&search, flag_table[known].name);
    suggestion_offer(&search, "--help");
    suggestion_offer(&search, "--version");
    char *listing = format_text("burin %s --help", command_name);
    complain_of_unknown("flag", &search, listing);
    free(listing);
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
            return complain_of_flag(word, command_name);
        const char *name = flag_table[found].name;
        const char *example = flag_table[found].example;
        if (!(flag_table[found].commands >> parsed->command & 1))
            return complain("'burin %s' does not take %s", command_name, name);
        if (value && !example)
            return complain("%s takes no value", name);
        /* In `-o --trim` the value was forgotten. */
        if (!value && example && (!*words || (**words == '-' && !equal(*words, "-"))))
            return complain("%s needs a value, as in '%s'", name, example);
        if (!value)
            value = example ? *words++ : "";
        if (values[found] && !flag_table[found].repeats && !equal(values[found], value))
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
    if (values[FLAG_FAST] && values[FLAG_SMALL])
        return complain("give only one of -O and -Os");
    parsed->optimizes = values[FLAG_FAST] || values[FLAG_SMALL] || !values[FLAG_PASSES];
    for (const argument *given = parsed->arguments;
         given->value && given->flag != FLAG_FAST && given->flag != FLAG_SMALL; given++)
        parsed->passes_first |= given->flag == FLAG_PASSES;
    parsed->small = values[FLAG_SMALL];
    parsed->passes = values[FLAG_PASSES];
    parsed->trim = values[FLAG_TRIM];
    parsed->strip_debug = values[FLAG_STRIP_DEBUG];
    parsed->exact_floats = values[FLAG_FLOAT];
    parsed->print_after = values[FLAG_PRINT_AFTER];
    parsed->time_passes = values[FLAG_TIME_PASSES];

    if (values[FLAG_FLOAT] && !equal(values[FLAG_FLOAT], "exact"))
        return complain("--float takes 'exact', not '%s'", values[FLAG_FLOAT]);
    const char *depth = values[FLAG_DEPTH_RANGE];
    if (depth && !equal(depth, "zero-to-one") && !equal(depth, "minus-one-to-one"))
        return complain("--depth-range takes 'zero-to-one' or 'minus-one-to-one', not '%s'", depth);
    if (!check_binding_flags(parsed))
        return false;
    for_arguments(given, parsed, FLAG_SET) {
        const char *equals = strrchr(given->value, '=');
        if (!equals || equals == given->value || !equals[1])
            return complain("--set takes ID=VALUE or NAME=VALUE, not '%s'", given->value);
    }
    if (parsed->passes && !check_pass_list(parsed->passes))
        return false;
    return !parsed->print_after || check_pass(parsed->print_after, strlen(parsed->print_after));
}

static bool parse_form(const char *given, request *parsed)
{
    static const char *const names[] = {
        [FORM_SPIRV] = "spirv", [FORM_TEXT] = "text", [FORM_BINARY] = "binary", [FORM_C] = "c"};
    for (output_form form = FORM_SPIRV; given && form <= FORM_C; form++)
        if (equal(given, names[form]))
            parsed->form = form;
    return !given || parsed->form != FORM_BY_NAME ||
           complain("--emit takes 'spirv', 'text', 'binary' or 'c', not '%s'", given);
}

static bool parse_output(const char **values, request *parsed)
{
    const char *array = values[FLAG_ARRAY_NAME];
    parsed->output = values[FLAG_OUTPUT];
    /* Replacing the file that this link leads to would undo the shell's `>>`. */
    if (parsed->output && equal(parsed->output, "/dev/stdout"))
        parsed->output = "-";
    if (!parse_form(values[FLAG_EMIT], parsed))
        return false;
    if (values[FLAG_CANONICAL_IDS] && (parsed->form == FORM_TEXT || parsed->form == FORM_BINARY))
        return complain(
            "--canonicalize-ids numbers the ids of SPIR-V, which --emit=%s does not write",
            values[FLAG_EMIT]);
    if (array && parsed->form != FORM_C)
        return complain("--array-name needs --emit=c");
    return !array || is_c_identifier(array) ||
           complain("--array-name takes a C identifier, not '%s'", array);
}

static bool parse_jobs(const char *value, request *parsed)
{
    if (!value)
        return true;
    char *end = NULL;
    parsed->jobs = (size_t)strtol(value, &end, 10);
    if (*end != '\0' || parsed->jobs < 1 || parsed->jobs > MAX_JOBS)
        return complain("-j takes a number of threads from 1 to %d, not '%s'", MAX_JOBS, value);
    return true;
}

/* --help and --version win over everything else, mistakes included. */
static question find_question(char **words)
{
    for (; *words && !equal(*words, "--"); words++) {
        if (equal(*words, "--version"))
            return QUESTION_VERSION;
        if (equal(*words, "--help") || equal(*words, "-h"))
            return QUESTION_HELP;
    }
    return QUESTION_NONE;
}

bool parse_arguments(char **words, request *parsed)
{
    *parsed = (request){0};
    if (!words[0])
        return complain("no command; try 'burin opt IN -o OUT' or 'burin --help'");
    const bool is_help = equal(words[0], "help");
    const char *name = is_help && words[1] ? words[1] : words[0];
    parsed->command = find_command(name);
    parsed->question = find_question(words);
    if (parsed->question)
        return true;
    if (parsed->command == COMMAND_COUNT && !equal(name, "help"))
        return complain_of_command(name);
    if (is_help) {
        parsed->question = QUESTION_HELP;
        return true;
    }

    size_t count = 1;
    while (words[count])
        count++;
    const char **values = parsed->values;
    parsed->arguments = or_exit(calloc(count, sizeof *parsed->arguments));
    bool (*const check)(request *) = subcommands[parsed->command]->check;
    return collect(words, parsed) && parse_pipeline(values, parsed) &&
           parse_jobs(values[FLAG_JOBS], parsed) && parse_output(values, parsed) &&
           (!check || check(parsed));
}

const char *input_at(const request *asked, size_t index)
{
    for_arguments(given, asked, FLAG_COUNT)
        if (index-- == 0)
            return given->value;
    return NULL;
}

bool check_inputs_given(const request *parsed)
{
    bool are_given = parsed->input_count > 0;
    for_arguments(given, parsed, FLAG_COUNT)
        are_given &= *given->value != '\0';
    return are_given || complain("no input; give a file, a directory, or '-' for standard input");
}

bool check_one_input(const request *parsed)
{
    return check_inputs_given(parsed) &&
           (parsed->input_count == 1 ||
            complain("two inputs, '%s' and '%s'; 'burin %s' takes one", parsed->input,
                     input_at(parsed, 1), command_names[parsed->command]));
}

bool is_machine_level(const request *asked)
{
    return asked->target && asked->target->machine && asked->optimizes;
}

/* What a run of --passes, or else of -O, takes whether it comes first or second. */
static burin_options *create_step_options(const request *asked, bool runs_list)
{
    burin_options *options = or_exit(burin_options_create(NULL));
    burin_options_set(options, BURIN_OPTION_SMALL, asked->small && !runs_list);
    burin_options_set(options, BURIN_OPTION_TRIM, asked->trim);
    burin_options_set(options, BURIN_OPTION_STRIP_DEBUG, asked->strip_debug);
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, asked->exact_floats);
    burin_options_set_target(options, asked->target);
    burin_options_set_pipeline(options, asked->pipeline);
    const burin_status status = burin_options_set_passes(options, runs_list ? asked->passes : NULL);
    return or_exit(status == BURIN_OK ? options : NULL);
}

/* What may be done to a module only once belongs here. */
burin_options *create_options(const request *asked)
{
    burin_options *options = create_step_options(asked, !asked->optimizes || asked->passes_first);
    burin_options_set(options, BURIN_OPTION_FREEZE, asked->values[FLAG_FREEZE]);
    const char *depth = asked->values[FLAG_DEPTH_RANGE];
    burin_options_set(options, BURIN_OPTION_FLIP_Y, asked->values[FLAG_FLIP_Y]);
    if (depth)
        burin_options_set(options,
                          equal(depth, "zero-to-one") ? BURIN_OPTION_DEPTH_ZERO_TO_ONE
                                                      : BURIN_OPTION_DEPTH_MINUS_ONE_TO_ONE,
                          true);
    burin_options_set_binding_map(options, asked->binding_map);
    set_constants(options, asked, NULL);
    return options;
}

burin_options *create_further_options(const request *asked)
{
    if (!asked->optimizes || !asked->passes)
        return NULL;
    burin_options *options = create_step_options(asked, !asked->passes_first);
    /* The map has been applied, but this moves any push constants that a pass adds. */
    burin_options_set_binding_map(options, NULL);
    /* It finds nothing left to freeze, but puts the code of a variant in canonical order. */
    burin_options_set(options, BURIN_OPTION_FREEZE, asked->values[FLAG_FREEZE]);
    return options;
}
