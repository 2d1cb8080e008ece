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

/* Makes missing parent directories. Complains and returns false on failure. */
bool write_output(const char *path, output data);

#endif
