/* The table of subcommands. To add one, give it a row in commands.def and a file that defines its
 * `subcommand`, as list_passes.c does. */
#ifndef BURIN_CLI_SUBCOMMAND_H
#define BURIN_CLI_SUBCOMMAND_H

#include "arguments.h"

typedef struct subcommand {
    const char *usage;    /* What follows its name, as in "[FLAGS] IN -o OUT". */
    const char *summary;  /* A few words, for the list of subcommands. */
    const char *details;  /* A paragraph of its own help. */
    const char *examples; /* Indented command lines. tests/cli/test_help.py runs them. */

    /* Checks and completes the parsed request, without touching a file. It complains and returns
     * false on a mistake. May be NULL. */
    bool (*check)(request *parsed);

    /* Does the work, and returns the exit status. */
    int (*run)(const request *asked);
} subcommand;

#define COMMAND(id, name) extern const subcommand name##_command;
#include "commands.def"
#undef COMMAND

/* Both are indexed by `command`. */
extern const subcommand *const subcommands[COMMAND_COUNT];
extern const char *const command_names[COMMAND_COUNT];

/* Prints a subcommand's help, or for COMMAND_COUNT the list of subcommands. */
void print_help(command topic);

#endif
