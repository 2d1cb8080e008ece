/* Tells what a file is from its content. */
#ifndef BURIN_CLI_SNIFF_H
#define BURIN_CLI_SNIFF_H

#include <stddef.h>

typedef enum content {
    CONTENT_SPIRV,
    CONTENT_BINARY_IR,
    CONTENT_TEXT_IR,    /* Begins with the line `burin N`. */
    CONTENT_OTHER_TEXT, /* Perhaps text IR without that line. */
    CONTENT_BLANK,      /* Nothing but space and comments. */
    CONTENT_BINARY
} content;

/* A file's first bytes are enough, unless the answer is CONTENT_BLANK. */
content sniff(const char *bytes, size_t size);

/* For a file that is no module: where it shows what it is, and what to do about that. NULL for
 * text that looks like nothing better known than text IR. The answer may be written to `buffer`. */
const char *explain_mistake(const char *bytes, size_t size, char *buffer, size_t buffer_size);

#endif
