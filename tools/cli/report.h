/* Messages to the user, and the command's exit statuses. */
#ifndef BURIN_CLI_REPORT_H
#define BURIN_CLI_REPORT_H

#include "support/report.h"

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(position) BURIN_PRINTF(position, (position) + 1)

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Writes one line to standard error, from any thread. Control characters and bytes that are not
 * UTF-8 are escaped, since file names and arguments may hold anything. */
PRINTF_LIKE(1) void say(const char *format, ...);

/* As say(), after "burin: ". Returns false, for the caller to pass on. */
PRINTF_LIKE(1) bool complain(const char *format, ...);

/* A copy of the text as say() would show it. The caller frees it. */
char *escaped_text(const char *text);

/* Writes to standard output, escaped as say() would. */
void print_escaped(const char *text);

/* Flushes standard output. Complains and returns false if it could not be written. */
bool finish_printing(void);

/* Returns `memory`, or ends the command if it is NULL. */
void *or_exit(void *memory);

/* Room for one more item, in an array whose capacity is `count` rounded up to a power of two. */
void *with_room(void *items, size_t count, size_t item_size);

#endif
