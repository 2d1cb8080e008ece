/* Pairs the modules of two builds by name, for the commands that compare them. */
#ifndef BURIN_CLI_PAIRS_H
#define BURIN_CLI_PAIRS_H

#include <stdbool.h>
#include <stddef.h>

enum { BEFORE, AFTER, SIDES };

typedef struct file_pair {
    char *name;         /* Relative to the directories; for two files, the second's path. */
    char *paths[SIDES]; /* NULL where a directory has no module of that name. */
} file_pair;

typedef struct pairing {
    file_pair *pairs; /* In the byte order of their names. */
    size_t count;
    size_t failed; /* Directory entries that could not be read, each complained of. */
} pairing;

/* Pairs two files, or the modules under two directories; `after` may be NULL, for one side only.
 * Complains and returns false if only one is a directory. Destroy the pairing in either case. */
bool pair_inputs(const char *before, const char *after, pairing *found);

/* Frees the pairs and their strings. */
void pairing_destroy(pairing *found);

#endif
