/* The lines of IR that `burin report` shows. Most last through many passes, so each is stored once,
 * and a step lists their indices. */
#ifndef BURIN_CLI_PAGE_LINES_H
#define BURIN_CLI_PAGE_LINES_H

#include "ir/module.h"

#include <jansson.h>

typedef struct line_table line_table;

line_table *line_table_create(void);
void line_table_destroy(line_table *table);

/* Adds the module's lines to the table, and returns their indices, as the first and the count of
 * each run in turn. */
json_t *list_lines(line_table *table, burin_module *m);

/* All the lines as one string, since a JSON value for each would take most of a report's time. A
 * line is its instruction, its index among that one's lines and the index of its place, each
 * followed by a space, and then its highlighted text and a newline. */
json_t *json_of_line_table(const line_table *table);

/* The source locations that lines refer to, as json_of_place() gives them. */
json_t *json_of_places(const line_table *table);

#endif
