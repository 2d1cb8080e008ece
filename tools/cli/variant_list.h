/* The JSON list that `burin variants` builds. docs/variants.md describes the format. */
#ifndef BURIN_CLI_VARIANT_LIST_H
#define BURIN_CLI_VARIANT_LIST_H

#include "burin/burin.h"
#include "json.h"

/* Reads and checks a list. Each item of the result is an object with a "set", and with a "name" if
 * the file gave one. The caller calls json_decref(). Returns NULL after a complaint. */
json_t *load_variant_list(const char *path);

/* Adds the constants of one item of that list to the options. */
void set_variant_constants(burin_options *options, json_t *item);

#endif
