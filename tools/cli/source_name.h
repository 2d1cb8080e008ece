/* An input as the user names it: FILE, or FILE:ENTRY to pick an entry point. */
#ifndef BURIN_CLI_SOURCE_NAME_H
#define BURIN_CLI_SOURCE_NAME_H

#include "ir/module.h"

typedef struct source_name {
    char *path;        /* The owner frees it. */
    const char *entry; /* Or NULL. It shares the memory of `path`. */
} source_name;

/* Splits FILE:ENTRY, unless the whole is a file's name. An entry point's name may hold colons. */
source_name parse_source_name(const char *given);

/* The file name that its output takes in a directory: a.spv, or a.ENTRY.spv. The caller frees it.
 */
char *name_after(const source_name *source);

/* Returns the one entry point called `entry`, or for NULL the module's only one. Otherwise it
 * complains, with `name` for the module, and returns 0. */
burin_ref pick_entry(const burin_module *m, const char *entry, const char *name);

/* Returns the entry point at this position among the module's, or 0. */
burin_ref entry_at(const burin_module *m, size_t index);

/* Returns a tag for each entry point, and then NULL: its name, and a number if that would not give
 * it a file name of its own. The caller frees the tags and the list. */
char **tag_entries(const burin_module *m);

#endif
