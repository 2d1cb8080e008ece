/* Path manipulation. A `char *` result is the caller's to free. */
#ifndef BURIN_CLI_PATHS_H
#define BURIN_CLI_PATHS_H

#include "platform.h"
#include "text.h"

/* Begins the name of an output that is still being written, here and in the layer's dump. */
#define UNFINISHED_PREFIX ".burin-"

/* Do the two identities name one file? */
static inline bool is_same_file(file_identity a, file_identity b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* Is this "-", the name for standard input or output? */
bool is_standard_stream(const char *path);

/* Is there anything, or a directory, at the path? Both follow links. */
bool path_exists(const char *path);
bool is_directory(const char *path);

/* Does this character separate the parts of a path? */
bool is_separator(char c);

/* The last part of a path, which is empty if the path ends with a separator. */
const char *base_name(const char *path);

/* The length of a file's name without its last extension. */
size_t stem_length(const char *name);

/* The path of `name` in `directory`. Either may be empty. */
char *join_paths(const char *directory, const char *name);

/* The path of `name` in the directory that holds `path`. An absolute `name` stays as it is. */
char *sibling_path(const char *path, const char *name);

/* The file at the end of a chain of links, which need not exist. */
char *follow_links(const char *path);

/* The real path that the file will have once it and its missing directories have been made. */
char *resolve_path(const char *path);

#endif
