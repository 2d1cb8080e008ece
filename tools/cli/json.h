/* The JSON files that users write, and the JSON that the command does. */
#ifndef BURIN_CLI_JSON_H
#define BURIN_CLI_JSON_H

#include "text.h"

#include <jansson.h>
#include <stdbool.h>

/* Visits the members of an object, for json_object_iter_key() and json_object_iter_value(). */
#define for_members(member, object)                                                                \
    for (void *member = json_object_iter(object); member;                                          \
         member = json_object_iter_next(object, member))

/* Reads a JSON file in UTF-8, or in UTF-16 with a byte-order mark, and protects it from being
 * overwritten. The caller calls json_decref(). Returns NULL after a complaint. */
json_t *load_json(const char *path);

/* The same, for a file that must hold an object. */
json_t *load_json_object(const char *path);

/* Complains of the first key that is not in `known`, which ends with NULL. `place` says where the
 * object is, as in "state.json: attachments[0]". */
bool check_json_keys(json_t *object, const char *const *known, const char *place);

/* Reads a key that holds a whole number, or complains. Leaves `*number` alone if it is not there.
 */
bool read_json_number(const char *place, json_t *object, const char *key, uint32_t *number);

/* JSON holds only UTF-8, so any other text is escaped. */
json_t *json_text(const char *text);

/* Add an item to a list, add it to an object, or print it to standard output. These take over
 * `item`, and end the command if anything is NULL. */
void json_append(json_t *list, json_t *item);
void json_put(json_t *object, const char *key, json_t *item);
void print_json(json_t *item);

/* The indented text of a value, with a final newline. The caller frees its bytes. */
byte_buffer json_to_text(const json_t *item);

#endif
