#include "json.h"

#include "overwrite.h"
#include "report.h"
#include "suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Windows editors begin a file with a byte-order mark, which JSON itself does not allow. */
static bool skip_byte_order_mark(FILE *file, const char *path)
{
    int first = fgetc(file);
    if (first == 0xFF || first == 0xFE)
        return complain("%s: this is UTF-16 text; save it as UTF-8", path);
    if (first == EOF && ferror(file))
        return complain("%s: cannot read: %s", path, strerror(errno));
    if (first != 0xEF || fgetc(file) != 0xBB || fgetc(file) != 0xBF)
        ungetc(first, file);
    return true;
}

static json_t *parse_object(FILE *file, const char *path)
{
    json_error_t error;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (json_is_object(root))
        return root;
    if (root)
        complain("%s: the file must hold one JSON object, in braces", path);
    else
        complain("%s: line %d: not valid JSON: %s", path, error.line, error.text);
    json_decref(root);
    return NULL;
}

json_t *load_json_object(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        complain("%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    protect_input(path);
    json_t *root = skip_byte_order_mark(file, path) ? parse_object(file, path) : NULL;
    fclose(file);
    return root;
}

static bool check_key(const char *key, const char *const *known, const char *place)
{
    suggestion search = {.typed = key, .length = strlen(key)};
    for (; *known; known++) {
        if (strcmp(key, *known) == 0)
            return true;
        suggestion_offer(&search, *known);
    }
    if (search.nearest)
        return complain("%s: unknown key '%s'; did you mean '%s'?", place, key, search.nearest);
    return complain("%s: unknown key '%s'", place, key);
}

bool check_json_keys(json_t *object, const char *const *known, const char *place)
{
    for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item))
        if (!check_key(json_object_iter_key(item), known, place))
            return false;
    return true;
}

json_t *json_text(const char *text)
{
    json_t *exact = json_string(text);
    char *safe = exact ? NULL : spelt_out(text);
    json_t *result = exact ? exact : json_string(safe);
    free(safe);
    return or_exit(result);
}

void json_append(json_t *list, json_t *item)
{
    or_exit(json_array_append_new(list, item) == 0 ? list : NULL);
}

void json_put(json_t *object, const char *key, json_t *item)
{
    or_exit(json_object_set_new(object, key, item) == 0 ? object : NULL);
}

void print_json(json_t *item)
{
    json_dumpf(or_exit(item), stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(item);
}
