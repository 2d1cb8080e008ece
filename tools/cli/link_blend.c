#include "link_blend.h"

#include "link_layout.h"
#include "report.h"
#include "target/state.h"

#include <string.h>

/* In the order of Vulkan's numbers. */
typedef struct names {
    const char *prefix;
    const char *words[20];
} names;

static const names factors = {
    "VK_BLEND_FACTOR_",
    {"zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
     "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",
     "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate",
     "src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha"}};

static const names blend_ops = {"VK_BLEND_OP_",
                                {"add", "subtract", "reverse_subtract", "min", "max"}};

static const names logic_ops = {"VK_LOGIC_OP_",
                                {"clear", "and", "and_reverse", "copy", "and_inverted", "no_op",
                                 "xor", "or", "nor", "equivalent", "invert", "or_reverse",
                                 "copy_inverted", "or_inverted", "nand", "set"}};

/* Takes a name or Vulkan's number. Leaves `*found` alone if the key is not there. */
static bool read_name(const char *place, json_t *object, const char *key, const names *known,
                      int *found)
{
    json_t *value = json_object_get(object, key);
    char words[512] = "";
    for (int i = 0; value && known->words[i]; i++) {
        if (json_is_string(value)
                ? matches_vulkan_name(json_string_value(value), known->prefix, known->words[i])
                : json_is_integer(value) && json_integer_value(value) == i) {
            *found = i;
            return true;
        }
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s\"%s\"", i ? ", " : "",
                 known->words[i]);
    }
    return !value || complain("%s: '%s' is one of %s", place, key, words);
}

/* What is left out for alpha is as for colour. */
static bool read_equations(const char *place, json_t *object, uint32_t location,
                           burin_pipeline *pipeline)
{
    static const char *const keys[] = {"src",       "dst",      "op", "alpha_src",
                                       "alpha_dst", "alpha_op", NULL};
    int source = BURIN_BLEND_ONE;
    int destination = BURIN_BLEND_ZERO;
    int op = BURIN_BLEND_ADD;
    if (!json_is_object(object))
        return complain("%s: needs an object such as {\"src\": \"src_alpha\", \"dst\": "
                        "\"one_minus_src_alpha\"}, or null for no blending",
                        place);
    if (!check_json_keys(object, keys, place))
        return false;
    for (size_t part = 0; part < 2; part++) {
        if (!read_name(place, object, keys[3 * part], &factors, &source) ||
            !read_name(place, object, keys[3 * part + 1], &factors, &destination) ||
            !read_name(place, object, keys[3 * part + 2], &blend_ops, &op))
            return false;
        (part ? burin_pipeline_set_alpha_blend
              : burin_pipeline_set_blend)(pipeline, location, (burin_blend_factor)source,
                                          (burin_blend_factor)destination, (burin_blend_op)op);
    }
    return true;
}

bool read_blend_state(const char *path, json_t *root, burin_pipeline *pipeline)
{
    int logic_op = -1;
    if (!json_is_null(json_object_get(root, "logic_op")) &&
        !read_name(path, root, "logic_op", &logic_ops, &logic_op))
        return false;
    if (logic_op >= 0)
        burin_pipeline_set_logic_op(pipeline, true, (burin_logic_op)logic_op);
    json_t *list = json_object_get(root, "blend");
    if (list && (!json_is_array(list) || json_array_size(list) > BURIN_MAX_ATTACHMENTS))
        return complain("%s: 'blend' is a list of up to %d equations, one for each location, as in "
                        "[{\"src\": \"one\", \"dst\": \"one\"}, null]",
                        path, BURIN_MAX_ATTACHMENTS);
    for (uint32_t i = 0; i < json_array_size(list); i++) {
        char place[300];
        snprintf(place, sizeof place, "%.250s: blend[%u]", path, (unsigned)i);
        if (!json_is_null(json_array_get(list, i)) &&
            !read_equations(place, json_array_get(list, i), i, pipeline))
            return false;
    }
    return true;
}
