/* The command line, checked and turned into a request. */
#ifndef BURIN_CLI_ARGUMENTS_H
#define BURIN_CLI_ARGUMENTS_H

#include <stdbool.h>

typedef enum command {
    COMMAND_OPT,
    COMMAND_PRINT,
    COMMAND_PASSES,
    COMMAND_HELP,
    COMMAND_VERSION
} command;

typedef enum output_form { FORM_BY_NAME, FORM_SPIRV, FORM_TEXT } output_form;

typedef struct request {
    command command;
    const char *input;       /* "-" is standard input. */
    const char *output;      /* "-" is standard output. */
    const char *passes;      /* NULL for -O and -Os. */
    const char *print_after; /* Or NULL. */
    output_form form;
    long jobs; /* 0 for one on each core. */
    bool small;
    bool trim;
    bool strip_debug;
    bool exact_floats;
    bool time_passes;
} request;

/* Complains and returns false if the arguments make no sense. Touches no file. */
bool parse_arguments(int count, char **arguments, request *parsed);

#endif
