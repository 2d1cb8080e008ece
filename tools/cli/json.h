/* The JSON files that users write, and the JSON that the command does. */
#ifndef BURIN_CLI_JSON_H
#define BURIN_CLI_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* The object that the file holds, for json_decref(); or NULL, after a complaint. */
json_t *load_json_object(const char *path);

/* Complains of the first key that is not in `known`, which ends with NULL. `place` says where the
 * object is, as in "state.json: attachments[0]". */
bool check_json_keys(json_t *object, const char *const *known, const char *place);

/* JSON holds only UTF-8, so any other text is spelt out. */
json_t *json_text(const char *text);

/* These take over `item`, and end the command if anything is NULL. */
void json_append(json_t *list, json_t *item);
void json_put(json_t *object, const char *key, json_t *item);
void print_json(json_t *item);

#endif
