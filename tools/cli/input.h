/* Reads an input into a buffer that serves one file after another. */
#ifndef BURIN_CLI_INPUT_H
#define BURIN_CLI_INPUT_H

#include "sniff.h"

#include <stdbool.h>

typedef struct input {
    void *bytes; /* The owner frees it. */
    size_t size;
    size_t capacity;
    content content;
} input;

/* Text with no version line counts only in a file that the user `named`. */
bool may_be_module(content found, bool named);

/* Reads only the beginning of what cannot be a module. Returns 0, or the reason as errno has it:
 * EFBIG for a module past the limit. */
int read_input(input *file, const char *path, bool named);

#endif
