/* Parses the list of variants. Whether a value suits its constant is the library's to say. */
#include "variant_list.h"

#include "constants.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The shortest decimal that reads back as this number, which is the one that was typed. A constant
 * is then rounded once, as under --set. */
static char *spell_real(double number)
{
    if (number == floor(number) && fabs(number) < 0x1p53)
        return format_text("%.0f", number);
    for (int digits = 1;; digits++) {
        char *text = format_text("%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == number)
            return text;
        free(text);
    }
}

static char *spell_value(json_t *value)
{
    if (json_is_string(value))
        return copy_text(json_string_value(value));
    if (json_is_integer(value))
        return format_text("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return spell_real(json_real_value(value));
    return copy_text(json_is_true(value) ? "true" : "false");
}

void set_variant_constants(burin_options *options, json_t *item)
{
    json_t *constants = json_object_get(item, "set");
    for_members(member, constants) {
        char *text = spell_value(json_object_iter_value(member));
        set_constant(options, json_object_iter_key(member), text);
        free(text);
    }
}

static bool check_constants(json_t *constants, const char *place, const char *section)
{
    for_members(member, constants) {
        json_t *value = json_object_iter_value(member);
        if (!json_is_number(value) && !json_is_boolean(value) && !json_is_string(value))
            return complain("%s%s: %s: expected a number, true, false, or a value in quotes", place,
                            section, json_object_iter_key(member));
    }
    return true;
}

/* No constant's value is an object, so an item that holds one is in the long form. */
static bool is_long_form(json_t *item)
{
    for_members(member, item)
        if (json_is_object(json_object_iter_value(member)))
            return true;
    return json_is_string(json_object_get(item, "name")) && json_object_get(item, "set");
}

/* `names` holds the names of the earlier items, and gets this one's. */
static bool check_long_form(json_t *item, const char *place, json_t *names)
{
    static const char *const keys[] = {"name", "set", NULL};
    if (!check_json_keys(item, keys, place))
        return false;
    json_t *name = json_object_get(item, "name");
    if (name && !json_is_string(name))
        return complain("%s: name: expected text in quotes", place);
    if (name && json_object_get(names, json_string_value(name)))
        return complain("%s: name: expected a name of its own, but an earlier variant is '%s' too",
                        place, json_string_value(name));
    if (name)
        json_put(names, json_string_value(name), json_true());
    if (!json_is_object(json_object_get(item, "set")))
        return complain("%s: set: expected an object of constants and values", place);
    return check_constants(json_object_get(item, "set"), place, ": set");
}

static bool add_item(json_t *list, json_t *item, const char *place, json_t *names)
{
    if (!json_is_object(item))
        return complain("%s: expected an object of constants and values, as in {\"LIGHTS\": 2}",
                        place);
    const bool is_long = is_long_form(item);
    json_append(list, is_long ? json_incref(item) : json_pack("{sO}", "set", item));
    return is_long ? check_long_form(item, place, names) : check_constants(item, place, "");
}

json_t *load_variant_list(const char *path)
{
    json_t *root = load_json(path);
    if (!root)
        return NULL;
    json_t *list = or_exit(json_array());
    json_t *names = or_exit(json_object());
    bool is_valid =
        json_array_size(root) > 0 || complain("%s: expected a list of one or more variants, as in "
                                              "[{\"LIGHTS\": 0}, {\"LIGHTS\": 2}]",
                                              path);
    for (size_t i = 0; is_valid && i < json_array_size(root); i++) {
        char *place = format_text("%s: [%zu]", path, i);
        is_valid = add_item(list, json_array_get(root, i), place, names);
        free(place);
    }
    json_decref(root);
    json_decref(names);
    if (is_valid)
        return list;
    json_decref(list);
    return NULL;
}
