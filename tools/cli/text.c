/* String helpers and a growable byte buffer, in place of those that only POSIX has. */
#include "text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool equal_ignoring_case(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_ignoring_case(a, b);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool starts_ignoring_case(const char *text, const char *prefix)
{
    while (*prefix && tolower((unsigned char)*text) == tolower((unsigned char)*prefix))
        text++, prefix++;
    return !*prefix;
}

bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && equal(text + length - strlen(suffix), suffix);
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

char *copy_text(const char *text)
{
    return copy_prefix(text, strlen(text));
}

char *copy_prefix(const char *text, size_t length)
{
    char *copy = or_exit(malloc(length + 1));
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = or_exit(length < 0 ? NULL : malloc((size_t)length + 1));
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}

char *cut_line(char **rest)
{
    char *line = *rest;
    *rest = strchr(line, '\n');
    if (*rest)
        *(*rest)++ = '\0';
    return line;
}

void append_bytes(byte_buffer *buffer, const void *bytes, size_t size)
{
    if (size >= buffer->capacity - buffer->size) {
        buffer->capacity = 2 * (buffer->size + size) + 1;
        buffer->bytes = or_exit(realloc(buffer->bytes, buffer->capacity));
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void append_text(byte_buffer *buffer, const char *text)
{
    append_bytes(buffer, text, strlen(text));
}
