/* Messages to the user: one line each, whatever the text in them holds. */
#include "report.h"

#include "platform.h"
#include "progress.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192 };

/* The length of the printable UTF-8 character at `text`, or 0 if there is none. */
static int printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    bool is_control = text[0] == 0xc2 && text[1] < 0xa0;
    if (is_control || text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    int length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    for (int i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* `end` has room for four bytes for each of the message's. */
static void escape_into(char *end, const char *message)
{
    for (const unsigned char *next = (const unsigned char *)message; *next;) {
        int length = printable_length(next);
        if (length == 0)
            end += snprintf(end, sizeof "\\x00", "\\x%02x", *next++);
        while (length-- > 0)
            *end++ = (char)*next++;
    }
    *end = '\0';
}

char *escaped_text(const char *text)
{
    char *copy = or_exit(malloc(4 * strlen(text) + 1));
    escape_into(copy, text);
    return copy;
}

static void write_line(const char *prefix, const char *message)
{
    char line[4 * LONGEST_MESSAGE];
    escape_into(line, message);
    platform_lock();
    progress_erase();
    fprintf(stderr, "%s%s\n", prefix, line);
    platform_unlock();
}

BURIN_PRINTF(2, 0)
static void format_line(const char *prefix, const char *format, va_list values)
{
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, values);
    write_line(prefix, message);
}

void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    format_line("", format, values);
    va_end(values);
}

bool complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    format_line("burin: ", format, values);
    va_end(values);
    return false;
}

void print_escaped(const char *text)
{
    char *shown = escaped_text(text);
    fputs(shown, stdout);
    free(shown);
}

bool finish_printing(void)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           complain("<stdout>: cannot write: %s", strerror(errno));
}

void *or_exit(void *memory)
{
    if (memory)
        return memory;
    complain("out of memory");
    exit(STATUS_FAILED);
}

void *with_room(void *items, size_t count, size_t item_size)
{
    if (count & (count - 1))
        return items;
    return or_exit(realloc(items, (count ? 2 * count : 1) * item_size));
}
