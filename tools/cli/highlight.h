/* Text IR in colour. */
#ifndef BURIN_CLI_HIGHLIGHT_H
#define BURIN_CLI_HIGHLIGHT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum tint {
    TINT_PLAIN,
    TINT_KEYWORD,
    TINT_OPERATION,
    TINT_LOCAL,
    TINT_GLOBAL,
    TINT_LABEL,
    TINT_TYPE,
    TINT_CONSTANT,
    TINT_STRING,
    TINT_ASIDE, /* Attributes, locations and debug info. */
    TINT_COUNT
} tint;

/* A copy of what the printer wrote, with the palette's text wherever the tint changes. Each line
 * starts and ends plain. The caller frees it. */
char *highlight(const char *text, size_t length, const char *const palette[TINT_COUNT]);

/* Writes to standard output, in colour if that is a terminal and the user has not said NO_COLOR.
 * Complains and returns false on failure. */
bool show_text(const char *text, size_t length);

#endif
