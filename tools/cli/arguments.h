/* Argument parsing: the command line, checked and turned into a request. */
#ifndef BURIN_CLI_ARGUMENTS_H
#define BURIN_CLI_ARGUMENTS_H

#include "burin/bindings.h"
#include "burin/link.h"
#include "burin/target.h"

typedef enum command {
#define COMMAND(id, name) COMMAND_##id,
#include "commands.def"
#undef COMMAND
    COMMAND_COUNT
} command;

/* Sets of commands. */
#define FOR(name) (1U << COMMAND_##name)
#define OPTIMIZERS (FOR(OPT) | FOR(LOWER) | FOR(PRINT) | FOR(LINK) | FOR(VARIANTS))
#define TRANSFORMERS (OPTIMIZERS | FOR(REPORT) | FOR(TRANSLATE))

typedef enum flag {
#define FLAG(id, ...) FLAG_##id,
#include "flags.def"
#undef FLAG
    FLAG_COUNT
} flag;

typedef struct flag_row {
    const char *name;
    const char *example; /* For a flag that takes a value; otherwise NULL. */
    unsigned commands;
    bool repeats;
    const char *help;
} flag_row;

extern const flag_row flag_table[FLAG_COUNT];

/* A flag with its value, which is "" if it takes none; or, as FLAG_COUNT, an input. */
typedef struct argument {
    flag flag;
    const char *value;
} argument;

typedef enum output_form {
    FORM_BY_NAME,
    FORM_SPIRV,
    FORM_TEXT,
    FORM_BINARY,
    FORM_C,
    FORM_WGSL,
    FORM_DXIL
} output_form;

static inline bool is_translation(output_form form)
{
    return form == FORM_WGSL || form == FORM_DXIL;
}

/* What is asked for in place of any work. */
typedef enum question { QUESTION_NONE, QUESTION_HELP, QUESTION_VERSION } question;

typedef struct request {
    command command; /* COMMAND_COUNT for a question about none. */
    question question;
    argument *arguments; /* All of them, in order, up to one with no value. The owner frees it. */
    const char *values[FLAG_COUNT]; /* Each flag's last value, or NULL. */
    size_t input_count;
    const char *input;       /* The first. "-" is standard input. */
    const char *output;      /* "-" is standard output. */
    const char *passes;      /* The list of --passes, or NULL. */
    const char *print_after; /* Or NULL. */
    burin_target *target;    /* Or NULL. The owner loads and destroys it. */
    output_form form;
    burin_pipeline *pipeline;       /* What --state says, or NULL. */
    burin_binding_map *binding_map; /* Or NULL. The owner loads and destroys it. */
    size_t jobs;                    /* 0 for one on each core. */
    bool optimizes;                 /* -O or -Os runs, as given or by default. */
    bool passes_first;              /* --passes came before it. */
    bool small;
    bool trim;
    bool strip_debug;
    bool exact_floats;
    bool time_passes;
} request;

/* The values of a flag that may repeat, or with FLAG_COUNT the inputs, as `given->value`. */
#define for_arguments(given, asked, wanted)                                                        \
    for (const argument *given = (asked)->arguments; (given)->value; (given)++)                    \
        if ((given)->flag == (wanted))

/* Is the output IR, whatever its name says? A name that ends in .spv then asks for an error. */
bool is_machine_level(const request *asked);

/* The input at this index, or NULL. */
const char *input_at(const request *asked, size_t index);

/* For a subcommand's check: these complain and return false if there is no input, or not just one.
 */
bool check_inputs_given(const request *parsed);
bool check_one_input(const request *parsed);

/* The library's options for the request; the caller destroys them. With both -O and --passes, they
 * are for whichever runs first. */
burin_options *create_options(const request *asked);

/* The options for whichever of -O and --passes runs second, or NULL if only one runs. */
burin_options *create_further_options(const request *asked);

/* Parses the words after the program's name, which end with NULL. Complains and returns false if
 * they make no sense. Touches no file. */
bool parse_arguments(char **words, request *parsed);

#endif
