/* Keeps outputs from replacing the files that a command reads, or one another. */
#ifndef BURIN_CLI_OVERWRITE_H
#define BURIN_CLI_OVERWRITE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct destination {
    const char *path;
    const char *origin;    /* What the output is made from, for messages. */
    const char *own_input; /* The one input that it may replace, or NULL. */
    bool is_if_module;     /* It is written only if `own_input` turns out to be a module. */
} destination;

/* Records an input. Any thread may call it. "-" is standard input. */
void protect_input(const char *path);

/* Would writing to `output` replace the file `input`? */
bool would_replace(const char *output, const char *input);

/* Complains and returns false if an output would replace an input that is not its own, or two would
 * go to one file. Links of either kind are seen through. */
bool check_destinations(const destination *list, size_t count);

/* Complains and returns false if there is a file where a directory for `contents` should go. */
bool check_output_directory(const char *path, const char *contents);

#endif
