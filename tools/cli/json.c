/* JSON input and output, on top of Jansson. */
#include "json.h"

#include "input.h"
#include "overwrite.h"
#include "report.h"
#include "suggest.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30 };

/* Windows PowerShell and Notepad's "Unicode" write UTF-16. JSON can escape any code unit, and has
 * none above ASCII outside its strings, so Jansson does the decoding. */
static byte_buffer escape_utf16(const unsigned char *bytes, size_t size)
{
    const bool is_big_endian = bytes[0] == 0xFE;
    byte_buffer text = {0};
    append_text(&text, "");
    for (size_t at = 2; at + 1 < size; at += 2) {
        const unsigned unit = (unsigned)bytes[at + !is_big_endian] << 8 | bytes[at + is_big_endian];
        char escaped[16] = {(char)unit};
        if (unit == 0 || unit >= 0x80)
            snprintf(escaped, sizeof escaped, "\\u%04x", unit);
        append_text(&text, escaped);
    }
    return text;
}

static json_t *parse_json(byte_buffer *text, const char *path)
{
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (starts_with(text->bytes, "\xFF\xFE") || starts_with(text->bytes, "\xFE\xFF")) {
        const byte_buffer escaped = escape_utf16((const unsigned char *)text->bytes, text->size);
        free(text->bytes);
        *text = escaped;
    }
    const size_t skipped = starts_with(text->bytes, utf8_mark) ? strlen(utf8_mark) : 0;
    json_error_t error;
    json_t *root = json_loadb(text->bytes + skipped, text->size - skipped,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!root)
        complain("%s: line %d: not valid JSON: %s", path, error.line, error.text);
    return root;
}

json_t *load_json(const char *path)
{
    byte_buffer text = {0};
    const int error = read_whole_file(path, LARGEST_FILE, &text);
    json_t *root = error ? NULL : parse_json(&text, path);
    if (error)
        complain("%s: cannot read: %s", path, strerror(error));
    free(text.bytes);
    if (root)
        protect_input(path);
    return root;
}

json_t *load_json_object(const char *path)
{
    json_t *root = load_json(path);
    if (!root || json_is_object(root))
        return root;
    complain("%s: the file must hold one JSON object, in braces", path);
    json_decref(root);
    return NULL;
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
    for_members(item, object)
        if (!check_key(json_object_iter_key(item), known, place))
            return false;
    return true;
}

bool read_json_number(const char *place, json_t *object, const char *key, uint32_t *number)
{
    json_t *value = json_object_get(object, key);
    const double real = json_number_value(value);
    if (!value)
        return true;
    if (!json_is_number(value) || real < 0 || real > UINT32_MAX || real != (uint32_t)real)
        return complain("%s: '%s' is a whole number that is not negative, without quotes", place,
                        key);
    *number = (uint32_t)real;
    return true;
}

json_t *json_text(const char *text)
{
    json_t *exact = json_string(text);
    char *safe = exact ? NULL : escaped_text(text);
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

static int append_chunk(const char *bytes, size_t size, void *buffer)
{
    append_bytes(buffer, bytes, size);
    return 0;
}

byte_buffer json_to_text(const json_t *item)
{
    byte_buffer text = {0};
    const int status =
        json_dump_callback(item, append_chunk, &text, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    or_exit(status == 0 ? text.bytes : NULL);
    append_text(&text, "\n");
    return text;
}

void print_json(json_t *item)
{
    const byte_buffer text = json_to_text(or_exit(item));
    fputs(text.bytes, stdout);
    free(text.bytes);
    json_decref(item);
}
