/* Target files, and `burin targets`. Each JSON value is turned into the text that
 * burin_target_set() takes, which then checks it. */
#include "targets.h"

#include "json.h"
#include "paths.h"
#include "report.h"
#include "subcommand.h"
#include "suggest.h"
#include "target/target.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT_KEY "burin_target"
#define BASE_KEY "base"
#define FEATURES_KEY "features"
#define ADDED_KEY "add_features"
#define REMOVED_KEY "remove_features"

enum { FORMAT = 1, LONGEST_VALUE = 1000 };

static bool is_set(const char *kind)
{
    return strchr(kind, '+');
}

/* The words of a set or a choice, with those that are numbers as numbers. */
static json_t *words_of(const char *kind)
{
    json_t *words = or_exit(json_array());
    for (const char *word = kind; *word; word += *word != '\0') {
        const size_t length = strcspn(word, "+|");
        json_array_append_new(words, strspn(word, "0123456789") == length
                                         ? json_integer(strtol(word, NULL, 10))
                                         : json_stringn(word, length));
        word += length;
    }
    return words;
}

static json_t *feature_words(void)
{
    json_t *words = or_exit(json_array());
    for (const char *const *name = burin_feature_names; *name; name++)
        json_array_append_new(words, json_string(*name));
    return words;
}

static bool complain_of_word(const char *path, const char *key, json_t *word, json_t *known)
{
    suggestion search = {.typed = json_string_value(word), .length = json_string_length(word)};
    for (size_t i = 0; search.typed && i < json_array_size(known); i++)
        if (json_is_string(json_array_get(known, i)))
            suggestion_offer(&search, json_string_value(json_array_get(known, i)));
    char *typed = or_exit(json_dumps(word, JSON_ENCODE_ANY));
    char *all = or_exit(json_dumps(known, 0));
    if (search.nearest)
        complain("%s: '%s' has no %s; did you mean \"%s\"?", path, key, typed, search.nearest);
    else
        complain("%s: '%s' has no %s; it chooses from %s", path, key, typed, all);
    free(typed);
    free(all);
    return false;
}

/* Appends one of the `known` words to `text`. A number may be typed in quotes. */
static bool spell_word(const char *path, const char *key, json_t *word, json_t *known, char *text)
{
    for (size_t i = 0; i < json_array_size(known); i++) {
        json_t *candidate = json_array_get(known, i);
        char number[32];
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(candidate));
        const char *spelt = json_is_string(candidate) ? json_string_value(candidate) : number;
        if (json_is_string(word) ? strcmp(json_string_value(word), spelt) != 0
                                 : !json_is_number(word) || !json_is_number(candidate) ||
                                       json_number_value(word) != json_number_value(candidate))
            continue;
        snprintf(text + strlen(text), LONGEST_VALUE - strlen(text), "%s%s", *text ? "+" : "",
                 spelt);
        return true;
    }
    return complain_of_word(path, key, word, known);
}

static bool spell_set(const char *path, const char *key, json_t *value, json_t *known, char *text)
{
    if (!json_is_array(value))
        return complain("%s: '%s' is a list, in square brackets", path, key);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!spell_word(path, key, json_array_get(value, i), known, text))
            return false;
    if (!*text)
        snprintf(text, LONGEST_VALUE, "none");
    return true;
}

static bool spell_value(const char *path, const burin_target_key *key, json_t *value, char *text)
{
    if (!*key->kind) {
        snprintf(text, LONGEST_VALUE, json_is_true(value) ? "on" : "off");
        return json_is_boolean(value) ||
               complain("%s: '%s' is true or false, without quotes", path, key->name);
    }
    if (strcmp(key->kind, "N") == 0) {
        const double number = json_is_number(value) ? json_number_value(value) : -1;
        snprintf(text, LONGEST_VALUE, "%.0f", number);
        return (number >= 0 && number <= UINT32_MAX && number == (uint32_t)number) ||
               complain("%s: '%s' is a whole number of up to 32 bits, without quotes", path,
                        key->name);
    }
    json_t *known = words_of(key->kind);
    const bool matches_name =
        (is_set(key->kind) ? spell_set : spell_word)(path, key->name, value, known, text);
    json_decref(known);
    return matches_name;
}

/* Stores the features that a key lists in `*set`, which stays as it is if the key is absent. */
static bool read_features(const char *path, json_t *root, const char *key, uint64_t *set)
{
    json_t *listed = json_object_get(root, key);
    if (!listed)
        return true;
    json_t *known = feature_words();
    burin_target parsed = burin_plain_vulkan;
    char text[LONGEST_VALUE] = "";
    const bool is_read = spell_set(path, key, listed, known, text) &&
                         burin_set_target_key(&parsed, FEATURES_KEY, text);
    json_decref(known);
    *set = parsed.features;
    return is_read;
}

static bool read_keys(const char *path, json_t *root, burin_target *target)
{
    for (const burin_target_key *key = burin_target_keys; key->name; key++) {
        json_t *value = json_object_get(root, key->name);
        char text[LONGEST_VALUE] = "";
        if (value && !spell_value(path, key, value, text))
            return false;
        if (value && burin_target_set(target, key->name, text) != BURIN_OK)
            return complain("%s: '%s' must include 32, which the rest is lowered to", path,
                            key->name);
    }
    uint64_t added = 0;
    uint64_t removed = 0;
    if (!read_features(path, root, FEATURES_KEY, &target->features) ||
        !read_features(path, root, ADDED_KEY, &added) ||
        !read_features(path, root, REMOVED_KEY, &removed))
        return false;
    target->features = (target->features | added) & ~removed;
    return !(added & removed) ||
           complain("%s: a feature is in both '" ADDED_KEY "' and '" REMOVED_KEY "'", path);
}

static bool check_keys(const char *path, json_t *root)
{
    json_t *format = json_object_get(root, FORMAT_KEY);
    if (format && !json_is_number(format))
        return complain("%s: '" FORMAT_KEY "' is the number %d, without quotes", path, FORMAT);
    if (format && json_number_value(format) != FORMAT)
        return complain("%s: '" FORMAT_KEY "' must be %d; the file may be for a later burin", path,
                        FORMAT);
    const char *known[5 + BURIN_TARGET_KEY_COUNT + 1] = {FORMAT_KEY, BASE_KEY, FEATURES_KEY,
                                                         ADDED_KEY, REMOVED_KEY};
    for (size_t i = 0; burin_target_keys[i].name; i++)
        known[5 + i] = burin_target_keys[i].name;
    return check_json_keys(root, known, path);
}

/* NULL if there is none of that name. */
static burin_target *create_built_in(const char *name)
{
    burin_target *target = NULL;
    const burin_status status = burin_target_create(NULL, name, &target);
    return status == BURIN_ERROR_INVALID_ARGUMENT ? NULL : or_exit(target);
}

static void complain_of_target(const char *name)
{
    suggestion search = {.typed = name, .length = strlen(name)};
    for (const burin_built_in_target *known = burin_built_in_targets; known->name; known++)
        suggestion_offer(&search, known->name);
    complain_of_unknown("target", &search, "burin targets");
}

static burin_target *read_target(const char *path, json_t *root)
{
    json_t *base = json_object_get(root, BASE_KEY);
    if (!check_keys(path, root))
        return NULL;
    burin_target *target =
        base && !json_is_string(base) ? NULL : create_built_in(json_string_value(base));
    if (!target)
        complain("%s: '" BASE_KEY "' is the name of a built-in target; 'burin targets' lists them",
                 path);
    else if (read_keys(path, root, target))
        return target;
    burin_target_destroy(target);
    return NULL;
}

burin_target *load_target(const char *name_or_path)
{
    burin_target *target = create_built_in(name_or_path);
    if (target)
        return target;
    if (!strpbrk(name_or_path, "." PATH_SEPARATORS) && !path_exists(name_or_path)) {
        complain_of_target(name_or_path);
        return NULL;
    }
    json_t *root = load_json_object(name_or_path);
    target = root ? read_target(name_or_path, root) : NULL;
    json_decref(root);
    return target;
}

static void list_targets(void)
{
    for (const burin_built_in_target *target = burin_built_in_targets; target->name; target++)
        printf("%-10s %s\n", target->name, target->summary);
}

/* Takes over `words`. */
static json_t *members_of(json_t *words, uint64_t set)
{
    for (size_t i = json_array_size(words); i--;)
        if (!(set >> i & 1))
            json_array_remove(words, i);
    return words;
}

static json_t *value_of(const burin_target *target, const burin_target_key *key)
{
    const uint32_t value = *(const uint32_t *)((const char *)target + key->offset);
    if (!*key->kind)
        return json_boolean(value);
    if (strcmp(key->kind, "N") == 0)
        return json_integer(value);
    json_t *words = words_of(key->kind);
    if (is_set(key->kind))
        return members_of(words, value);
    json_t *chosen = json_incref(json_array_get(words, value));
    json_decref(words);
    return chosen;
}

/* Each key has a line. Takes over `value`. */
static void print_key(const char *name, json_t *value)
{
    printf(",\n  \"%s\": ", name);
    json_dumpf(value, stdout, JSON_ENCODE_ANY);
    json_decref(value);
}

static bool print_target(const char *name_or_path)
{
    burin_target *target = load_target(name_or_path);
    if (!target)
        return false;
    printf("{\n  \"" FORMAT_KEY "\": %d", FORMAT);
    for (const burin_target_key *key = burin_target_keys; key->name; key++)
        print_key(key->name, value_of(target, key));
    print_key(FEATURES_KEY, members_of(feature_words(), target->features));
    puts("\n}");
    burin_target_destroy(target);
    return true;
}

static bool check_targets(request *parsed)
{
    return parsed->input_count <= 1 || complain("'burin targets' takes at most one target");
}

static int run_targets(const request *asked)
{
    if (!asked->input)
        list_targets();
    else if (!print_target(asked->input))
        return STATUS_FAILED;
    return finish_printing() ? STATUS_OK : STATUS_FAILED;
}

const subcommand targets_command = {
    .usage = "[TARGET]",
    .summary = "list the built-in targets, or print one",
    .details =
        "Lists the targets that --target knows by name. Given a name or a file, it prints that\n"
        "target as JSON with every key, to copy and edit.\n",
    .examples = "  burin targets\n"
                "  burin targets portable\n",
    .check = check_targets,
    .run = run_targets,
};
