/* Text IR in colour. */
#ifndef BURIN_CLI_HIGHLIGHT_H
#define BURIN_CLI_HIGHLIGHT_H

#include "text.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum token_style {
    STYLE_PLAIN,
    STYLE_KEYWORD,
    STYLE_OPERATION,
    STYLE_LOCAL,
    STYLE_GLOBAL,
    STYLE_LABEL,
    STYLE_TYPE,
    STYLE_CONSTANT,
    STYLE_STRING,
    STYLE_ASIDE, /* Attributes, locations and debug info. */
    STYLE_COUNT
} token_style;

/* Appends what the printer wrote, with the palette's text wherever the style changes. Each line
 * starts and ends plain. The text must be whole lines. */
void highlight(byte_buffer *out, const char *text, size_t length,
               const char *const palette[STYLE_COUNT]);

/* Writes to standard output, in colour if that is a terminal and the user has not said NO_COLOR.
 * Complains and returns false on failure. */
bool show_text(const char *text, size_t length);

#endif
