/* Lists the files under a directory. */
#ifndef BURIN_CLI_WALK_H
#define BURIN_CLI_WALK_H

#include <stddef.h>

typedef struct listing {
    char **names; /* Of regular files, relative to the root, in byte order. */
    size_t count;
    size_t ignored; /* Entries that are not listed: devices, pipes and links not followed. */
    size_t failed;  /* Entries that could not be read, each complained of. */
} listing;

/* Lists the regular files under `root`. It leaves out what an earlier run wrote to `output`, if
 * that lies under `root`. If it is `root`, links are not followed: that would rewrite a file twice,
 * or one that lies elsewhere. */
listing list_files(const char *root, const char *output);

/* Frees the names. */
void listing_destroy(listing *files);

#endif
