/* String helpers and a growable byte buffer. They end the command if memory runs out, and a
 * `char *` result is the caller's to free. */
#ifndef BURIN_CLI_TEXT_H
#define BURIN_CLI_TEXT_H

#include "report.h"

/* Start it as {0}, and free `bytes` afterwards. Once appended to, it ends with a NUL that `size`
 * does not count. */
typedef struct byte_buffer {
    char *bytes;
    size_t size, capacity;
} byte_buffer;

/* Comparisons. Case is ignored for ASCII letters only. */
bool equal(const char *a, const char *b);
bool equal_ignoring_case(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool starts_ignoring_case(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* The "s" that a count of anything but one needs. */
const char *plural(size_t count);

/* A copy of a string. */
char *copy_text(const char *text);

/* A copy of the first `length` bytes, with a NUL added. */
char *copy_prefix(const char *text, size_t length);

/* What printf would print. */
PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* Cuts the first line off `*rest` and returns it without its newline. After the last line, which
 * may be empty, `*rest` is NULL. */
char *cut_line(char **rest);

/* Append bytes, or a string, to a buffer. */
void append_bytes(byte_buffer *buffer, const void *bytes, size_t size);
void append_text(byte_buffer *buffer, const char *text);

#endif
