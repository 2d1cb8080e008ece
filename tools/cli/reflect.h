/* `burin reflect`, and the two forms in which any command shows reflection. */
#ifndef BURIN_CLI_REFLECT_H
#define BURIN_CLI_REFLECT_H

#include "burin/reflect.h"
#include "json.h"

/* The tree as JSON, for json_decref(). */
json_t *reflection_json(const burin_reflection *part);

/* reflect_table.c: prints it for a person to read. */
void print_reflection(const burin_reflection *root);

#endif
