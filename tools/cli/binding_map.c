/* Reads a binding map from a JSON file and from flags. Both come to the same list of moves. */
#include "binding_map.h"

#include "json.h"
#include "report.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT_KEY "burin_bindings"
#define ABSENT BURIN_NEXT_BINDING

enum { FORMAT = 1 };

/* Each number may be ABSENT. */
typedef struct place {
    uint32_t set, binding, offset;
} place;

typedef struct move {
    const char *name; /* Or NULL. */
    bool is_push_constants;
    burin_resource_part part;
    place from, to;
} move;

static const place nowhere = {ABSENT, ABSENT, ABSENT};

static bool add_move(burin_binding_map *map, const move *wanted, const char *where)
{
    const place to = wanted->to;
    const bool is_of_set =
        !wanted->name && !wanted->is_push_constants && wanted->from.binding == ABSENT;
    if (is_of_set && to.binding != ABSENT)
        return complain("%s: a whole set moves to a set, with an offset if need be, and not to one "
                        "binding",
                        where);
    if (!is_of_set && to.offset != ABSENT)
        return complain("%s: only a whole set takes an offset; give a binding instead", where);
    burin_status status = BURIN_OK;
    if (wanted->is_push_constants)
        status = burin_binding_map_move_push_constants(map, to.set, to.binding);
    else if (wanted->name)
        status = burin_binding_map_move_name(map, wanted->name, wanted->part, to.set, to.binding);
    else if (is_of_set)
        status = burin_binding_map_move_set(map, wanted->from.set, wanted->part, to.set,
                                            to.offset == ABSENT ? 0 : to.offset);
    else
        status = burin_binding_map_move(map, wanted->from.set, wanted->from.binding, wanted->part,
                                        to.set, to.binding);
    or_exit(status == BURIN_ERROR_OUT_OF_MEMORY ? NULL : map);
    return status == BURIN_OK || complain("%s: the map has moved this already", where);
}

static bool read_part(const char *word, burin_resource_part *part)
{
    static const char *const words[] = {"whole", "texture", "sampler"};
    for (size_t i = 0; word && i < sizeof words / sizeof *words; i++)
        if (equal_ignoring_case(word, words[i])) {
            *part = (burin_resource_part)i;
            return true;
        }
    return false;
}

/* ---- Flags ---- */

static bool read_digits(const char **text, uint32_t *number)
{
    const size_t length = strspn(*text, "0123456789");
    const unsigned long long value = strtoull(*text, NULL, 10);
    *text += length;
    *number = (uint32_t)value;
    return length && value < ABSENT;
}

/* SET, SET.BINDING or SET+OFFSET. */
static bool read_place(const char *text, place *found)
{
    *found = nowhere;
    if (!read_digits(&text, &found->set))
        return false;
    const char sign = *text;
    if (sign != '.' && sign != '+')
        return !sign;
    text++;
    return read_digits(&text, sign == '.' ? &found->binding : &found->offset) && !*text;
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t\r\n");
    for (size_t length = strlen(text); length && strchr(" \t\r\n", text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* The move points into `text`, which is cut up. */
static bool parse_move(char *text, move *found)
{
    char *equals = strrchr(text, '=');
    *found = (move){0};
    if (!equals || !read_place(trimmed(equals + 1), &found->to))
        return false;
    *equals = '\0';
    char *colon = strrchr(text, ':');
    /* A name may hold two colons together, as Slang's and Rust's do. */
    if (colon && (colon == text || colon[-1] != ':')) {
        if (!read_part(trimmed(colon + 1), &found->part))
            return false;
        *colon = '\0';
    }
    text = trimmed(text);
    if (*text >= '0' && *text <= '9')
        return read_place(text, &found->from) && found->from.offset == ABSENT;
    found->is_push_constants = equal(text, "push") && found->part == BURIN_PART_WHOLE;
    found->name = found->is_push_constants ? NULL : text;
    return *text && *text != '-';
}

static bool add_flags(burin_binding_map *map, const request *asked)
{
    bool is_read = true;
    for_arguments(given, asked, FLAG_MAP) {
        char *text = copy_text(given->value);
        char *where = format_text("--map %s", given->value);
        move wanted;
        is_read =
            parse_move(text, &wanted)
                ? add_move(map, &wanted, where)
                : complain("--map takes a move such as 0.1=2.3, albedo:sampler=1.4, 0=2+16 or "
                           "push=3.0, not '%s'",
                           given->value);
        free(text);
        free(where);
        if (!is_read)
            break;
    }
    return is_read;
}

bool check_binding_flags(const request *asked)
{
    burin_binding_map *trial = or_exit(burin_binding_map_create(NULL));
    const bool is_sound = add_flags(trial, asked);
    burin_binding_map_destroy(trial);
    return is_sound;
}

/* ---- Files ---- */

static bool load_number(const char *where, json_t *object, const char *key, uint32_t *number)
{
    return read_json_number(where, object, key, number) &&
           (*number != ABSENT || !json_object_get(object, key) ||
            complain("%s: '%s' is at most %lu", where, key, (unsigned long)ABSENT - 1));
}

static bool load_place(const char *holder, json_t *object, const char *key, place *found)
{
    static const char *const keys[] = {"offset", "set", "binding", NULL};
    json_t *value = json_object_get(object, key);
    char *where = format_text("%s: %s", holder, key);
    *found = nowhere;
    bool is_read =
        !json_is_object(value) || check_json_keys(value, keys + !equal(key, "to"), where);
    if (is_read && !json_object_get(value, "set"))
        is_read = complain("%s: '%s' needs a set, as in {\"set\": 0, \"binding\": 1}", holder, key);
    is_read = is_read && load_number(where, value, "set", &found->set) &&
              load_number(where, value, "binding", &found->binding) &&
              load_number(where, value, "offset", &found->offset);
    free(where);
    return is_read;
}

static bool load_move(burin_binding_map *map, json_t *object, const char *where)
{
    static const char *const keys[] = {"name", "from", "part", "to", NULL};
    json_t *name = json_object_get(object, "name");
    json_t *part = json_object_get(object, "part");
    move wanted = {.name = json_string_value(name)};
    if (json_is_object(object) && !check_json_keys(object, keys, where))
        return false;
    if (!name == !json_object_get(object, "from"))
        return complain("%s: needs either 'name' or 'from', as in {\"name\": \"albedo\", \"to\": "
                        "{\"set\": 1, \"binding\": 0}}",
                        where);
    if (name && (!wanted.name || !*wanted.name))
        return complain("%s: 'name' is the name of a variable or of its block, in quotes", where);
    if (part && !read_part(json_string_value(part), &wanted.part))
        return complain("%s: 'part' is \"whole\", \"texture\" or \"sampler\"", where);
    return (name || load_place(where, object, "from", &wanted.from)) &&
           load_place(where, object, "to", &wanted.to) && add_move(map, &wanted, where);
}

static bool load_moves(burin_binding_map *map, json_t *moves, const char *path)
{
    bool is_read = !moves || json_is_array(moves) ||
                   complain("%s: 'moves' is a list, in square brackets", path);
    for (size_t i = 0; is_read && i < json_array_size(moves); i++) {
        char *where = format_text("%s: moves[%lu]", path, (unsigned long)i);
        is_read = load_move(map, json_array_get(moves, i), where);
        free(where);
    }
    return is_read;
}

static bool load_switch(burin_binding_map *map, json_t *root, const char *key,
                        burin_binding_switch which, const char *path)
{
    json_t *value = json_object_get(root, key);
    burin_binding_map_set(map, which, json_is_true(value));
    return !value || json_is_boolean(value) ||
           complain("%s: '%s' is true or false, without quotes", path, key);
}

static bool load_root(burin_binding_map *map, json_t *root, const char *path)
{
    static const char *const keys[] = {
        FORMAT_KEY, "moves", "push_constants", "split_samplers", "resolve_conflicts", NULL};
    uint32_t format = FORMAT;
    if (!read_json_number(path, root, FORMAT_KEY, &format))
        return false;
    if (format != FORMAT)
        return complain("%s: '" FORMAT_KEY "' is %lu, and this burin reads format %d", path,
                        (unsigned long)format, FORMAT);
    move pushed = {.is_push_constants = true};
    return check_json_keys(root, keys, path) &&
           load_moves(map, json_object_get(root, "moves"), path) &&
           (!json_object_get(root, "push_constants") ||
            (load_place(path, root, "push_constants", &pushed.to) &&
             add_move(map, &pushed, path))) &&
           load_switch(map, root, "split_samplers", BURIN_BINDINGS_SPLIT_SAMPLERS, path) &&
           load_switch(map, root, "resolve_conflicts", BURIN_BINDINGS_RESOLVE_CONFLICTS, path);
}

bool load_binding_map(const request *asked, burin_binding_map **map)
{
    const char *const *values = asked->values;
    const char *path = values[FLAG_BINDINGS];
    *map = NULL;
    if (!path && !values[FLAG_MAP] && !values[FLAG_SPLIT_SAMPLERS] &&
        !values[FLAG_RESOLVE_CONFLICTS])
        return true;
    *map = or_exit(burin_binding_map_create(NULL));
    json_t *root = path ? load_json_object(path) : NULL;
    const bool is_read = !path || (root && load_root(*map, root, path));
    json_decref(root);
    if (values[FLAG_SPLIT_SAMPLERS])
        burin_binding_map_set(*map, BURIN_BINDINGS_SPLIT_SAMPLERS, true);
    if (values[FLAG_RESOLVE_CONFLICTS])
        burin_binding_map_set(*map, BURIN_BINDINGS_RESOLVE_CONFLICTS, true);
    return is_read && add_flags(*map, asked);
}
