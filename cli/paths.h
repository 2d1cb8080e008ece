/* File names. Whatever is returned as `char *` is the caller's to free. */
#ifndef BURIN_CLI_PATHS_H
#define BURIN_CLI_PATHS_H

#include <stdbool.h>

/* Begins the name of an output that is still being written, here and in the layer's dump. */
#define UNFINISHED_PREFIX ".burin-"

/* Is this "-", the name for standard input or output? */
bool is_standard_stream(const char *path);

bool is_directory(const char *path);
bool ends_with(const char *path, const char *suffix);
const char *base_name(const char *path);
char *join_paths(const char *directory, const char *name);

/* The path of `name` in the directory that holds `path`. */
char *sibling_path(const char *path, const char *name);

/* Splits FILE:ENTRY, unless that is itself a file. An entry point's name may hold colons too. */
char *split_entry(char *path);

#endif
