/* The command line, checked and turned into a request. */
#ifndef BURIN_CLI_ARGUMENTS_H
#define BURIN_CLI_ARGUMENTS_H

#include "burin/link.h"
#include "burin/target.h"

typedef enum command {
    COMMAND_OPT,
    COMMAND_LOWER,
    COMMAND_PRINT,
    COMMAND_LINK,
    COMMAND_RUN,
    COMMAND_VERIFY,
    COMMAND_STATS,
    COMMAND_REPORT,
    COMMAND_PASSES,
    COMMAND_TARGETS,
    COMMAND_HELP,
    COMMAND_VERSION
} command;

/* Sets of commands. */
#define FOR(name) (1U << COMMAND_##name)
#define OPTIMISERS (FOR(OPT) | FOR(LOWER) | FOR(PRINT) | FOR(LINK))
#define TRANSFORMERS (OPTIMISERS | FOR(REPORT))

typedef enum flag {
#define FLAG(id, ...) FLAG_##id,
#include "flags.def"
#undef FLAG
    FLAG_COUNT
} flag;

/* A flag with its value, which is "" if it takes none; or, as FLAG_COUNT, an input. */
typedef struct argument {
    flag flag;
    const char *value;
} argument;

typedef enum output_form { FORM_BY_NAME, FORM_SPIRV, FORM_TEXT, FORM_BINARY } output_form;

typedef struct request {
    command command;
    argument *arguments; /* All of them, in order, up to one with no value. The owner frees it. */
    const char *values[FLAG_COUNT]; /* Each flag's last value, or NULL. */
    size_t input_count;
    const char *input;       /* The first. "-" is standard input. */
    const char *output;      /* "-" is standard output. */
    const char *passes;      /* NULL for -O and -Os. */
    const char *print_after; /* Or NULL. */
    burin_target *target;    /* Or NULL. The owner loads and destroys it. */
    output_form form;
    burin_pipeline *pipeline; /* What --state says, or NULL. */
    long jobs;                /* 0 for one on each core. */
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

/* The library's options for the request. */
burin_options *create_options(const request *asked);

/* Complains and returns false if the arguments make no sense. Touches no file. */
bool parse_arguments(int count, char **arguments, request *parsed);

#endif
