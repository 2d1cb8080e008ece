/* Writes an output whole or not at all. */
#ifndef BURIN_CLI_OUTPUT_H
#define BURIN_CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct output {
    const void *bytes;
    size_t size;
    bool is_text;
} output;

/* Writes to a file, a device or "-". Makes missing parent directories. Complains and returns false
 * on failure. */
bool write_output(const char *path, output data);

/* As that, for regular files that belong together: none is replaced until all have been written.
 * A path may be NULL, for nothing. */
bool write_outputs(char *const *paths, const output *data, size_t count);

#endif
