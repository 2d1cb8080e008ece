/* Reads an input into a buffer that serves one file after another. */
#ifndef BURIN_CLI_INPUT_H
#define BURIN_CLI_INPUT_H

#include "burin/burin.h"
#include "sniff.h"
#include "text.h"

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

/* Appends a whole file of any kind to the buffer. Returns 0 or an errno value: EFBIG if the file
 * is longer than `limit`. */
int read_whole_file(const char *path, size_t limit, byte_buffer *buffer);

/* Is this a file that can be read, and that is not a module? */
bool is_other_file(const char *path);

/* Loads what was read into the context. It returns false, in silence, if that is not a module. */
bool load_input(burin_context *context, const input *file);

#endif
