/* File names. Whatever is returned as `char *` is the caller's to free. */
#ifndef BURIN_CLI_PATHS_H
#define BURIN_CLI_PATHS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Begins the name of an output that is still being written, here and in the layer's dump. */
#define UNFINISHED_PREFIX ".burin-"

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

static inline file_identity identity_of(const struct stat *status)
{
    return (file_identity){status->st_dev, status->st_ino};
}

static inline bool is_same_file(file_identity a, file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* Is this "-", the name for standard input or output? */
bool is_standard_stream(const char *path);

bool is_directory(const char *path);
bool ends_with(const char *path, const char *suffix);
const char *base_name(const char *path);
char *join_paths(const char *directory, const char *name);

/* The path of `name` in the directory that holds `path`. */
char *sibling_path(const char *path, const char *name);

/* The file at the end of a chain of links, which need not exist. */
char *follow_links(const char *path);

/* As realpath() would give it once the file and its missing directories had been made. */
char *resolve_path(const char *path);

/* Splits FILE:ENTRY, unless that is itself a file. An entry point's name may hold colons too. */
char *split_entry(char *path);

#endif
