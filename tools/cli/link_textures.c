/* Parses the keys of a pipeline state file that describe samplers, image views and clipping. */
#include "link_textures.h"

#include "link_layout.h"
#include "report.h"
#include "target/state.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PLACE = 300, CHANNELS = 4 };

static const char *const filters[] = {"nearest", "linear", NULL};
static const char *const compare_ops[] = {
    "never",  "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal",
    "always", NULL};

/* `filter` comes first, so that the keys for one filter override it. */
static const struct key {
    const char *name;
    burin_texture_parameter first, last;
    const char *prefix;       /* Of Vulkan's own spelling. */
    const char *const *words; /* NULL for a number. */
} keys[] = {
    {"filter", BURIN_PARAMETER_MAG_FILTER, BURIN_PARAMETER_MIPMAP_MODE, "VK_FILTER_", filters},
    {"mag_filter", BURIN_PARAMETER_MAG_FILTER, BURIN_PARAMETER_MAG_FILTER, "VK_FILTER_", filters},
    {"min_filter", BURIN_PARAMETER_MIN_FILTER, BURIN_PARAMETER_MIN_FILTER, "VK_FILTER_", filters},
    {"mipmap_mode", BURIN_PARAMETER_MIPMAP_MODE, BURIN_PARAMETER_MIPMAP_MODE,
     "VK_SAMPLER_MIPMAP_MODE_", filters},
    {"compare", BURIN_PARAMETER_COMPARE_OP, BURIN_PARAMETER_COMPARE_OP, "VK_COMPARE_OP_",
     compare_ops},
    {"lod_bias", BURIN_PARAMETER_LOD_BIAS, BURIN_PARAMETER_LOD_BIAS, NULL, NULL},
    {"min_lod", BURIN_PARAMETER_MIN_LOD, BURIN_PARAMETER_MIN_LOD, NULL, NULL},
    {"max_lod", BURIN_PARAMETER_MAX_LOD, BURIN_PARAMETER_MAX_LOD, NULL, NULL},
};

typedef struct texture {
    const char *place;
    json_t *object;
    burin_pipeline *pipeline;
    uint32_t set, binding;
} texture;

static bool set(const texture *t, unsigned which, double value)
{
    return burin_pipeline_set_texture_parameter(t->pipeline, t->set, t->binding,
                                                (burin_texture_parameter)which,
                                                (float)value) == BURIN_OK ||
           complain("%s: a number is too large", t->place);
}

static bool read_word(const texture *t, const struct key *key, json_t *value, double *number)
{
    char words[200] = "";
    for (unsigned i = 0; key->words[i]; i++) {
        *number = i;
        if (json_is_string(value) &&
            matches_vulkan_name(json_string_value(value), key->prefix, key->words[i]))
            return true;
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s\"%s\"", i ? ", " : "",
                 key->words[i]);
    }
    return complain("%s: '%s' is one of %s", t->place, key->name, words);
}

static bool read_key(const texture *t, const struct key *key)
{
    json_t *value = json_object_get(t->object, key->name);
    double number = json_number_value(value);
    if (!value)
        return true;
    bool is_read = key->words
                       ? read_word(t, key, value, &number)
                       : json_is_number(value) ||
                             complain("%s: '%s' is a number, without quotes", t->place, key->name);
    for (unsigned which = key->first; is_read && which <= key->last; which++)
        is_read = set(t, which, number);
    return is_read;
}

static bool read_swizzle(const texture *t, json_t *value)
{
    /* In the order of VkComponentSwizzle, after the identity. */
    static const char sources[] = "01rgba";
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    for (unsigned i = 0; i < CHANNELS; i++) {
        const char *source =
            strlen(text) == CHANNELS ? strchr(sources, tolower((unsigned char)text[i])) : NULL;
        if (!source)
            return complain("%s: 'swizzle' is four of the letters \"rgba01\", as in \"bgr1\"",
                            t->place);
        set(t, BURIN_PARAMETER_SWIZZLE_R + i, (double)(source - sources + 1));
    }
    return true;
}

static bool read_texture(texture *t)
{
    static const char *const known[] = {
        "set",      "binding", "filter",  "mag_filter",  "min_filter", "mipmap_mode", "compare",
        "lod_bias", "min_lod", "max_lod", "unorm_depth", "swizzle",    NULL};
    if (json_is_object(t->object) && !check_json_keys(t->object, known, t->place))
        return false;
    if (!json_object_get(t->object, "binding"))
        return complain(
            "%s: needs a binding, as in {\"set\": 0, \"binding\": 1, \"filter\": \"linear\"}",
            t->place);
    if (!read_json_number(t->place, t->object, "set", &t->set) ||
        !read_json_number(t->place, t->object, "binding", &t->binding))
        return false;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (!read_key(t, &keys[i]))
            return false;
    json_t *is_unorm = json_object_get(t->object, "unorm_depth");
    if (is_unorm && !json_is_boolean(is_unorm))
        return complain("%s: 'unorm_depth' is true or false, without quotes", t->place);
    if (is_unorm)
        set(t, BURIN_PARAMETER_UNORM_DEPTH, json_is_true(is_unorm));
    json_t *swizzle = json_object_get(t->object, "swizzle");
    return !swizzle || read_swizzle(t, swizzle);
}

static bool read_textures(const char *path, json_t *list, burin_pipeline *pipeline)
{
    if (list && (!json_is_array(list) || json_array_size(list) > BURIN_MAX_TEXTURE_STATES))
        return complain("%s: 'textures' is a list of up to %d bindings, each with its sampler's or "
                        "its view's state",
                        path, BURIN_MAX_TEXTURE_STATES);
    for (size_t i = 0; i < json_array_size(list); i++) {
        char place[LONGEST_PLACE];
        snprintf(place, sizeof place, "%.250s: textures[%zu]", path, i);
        if (!read_texture(&(texture){place, json_array_get(list, i), pipeline, 0, 0}))
            return false;
    }
    return true;
}

static bool read_planes(const char *path, json_t *object, burin_pipeline *pipeline)
{
    static const char *const known[] = {"count", "push", NULL};
    uint32_t count = UINT32_MAX, push = UINT32_MAX;
    if (json_is_object(object) &&
        !(check_json_keys(object, known, path) && read_json_number(path, object, "count", &count) &&
          read_json_number(path, object, "push", &push)))
        return false;
    return !object || burin_pipeline_set_clip_planes(pipeline, count, push) == BURIN_OK ||
           complain("%s: 'clip_planes' has a count of up to 8, and an offset in the push constants "
                    "that is a multiple of 4, as in {\"count\": 2, \"push\": 64}",
                    path);
}

static bool read_setting(const char *path, json_t *root, const char *key, burin_pipeline *pipeline,
                         burin_status (*give)(burin_pipeline *, uint32_t))
{
    uint32_t number = 0;
    if (!json_object_get(root, key))
        return true;
    return read_json_number(path, root, key, &number) &&
           (give(pipeline, number) == BURIN_OK || complain("%s: '%s' is too large", path, key));
}

bool read_texture_state(const char *path, json_t *root, burin_pipeline *pipeline)
{
    return read_textures(path, json_object_get(root, "textures"), pipeline) &&
           read_planes(path, json_object_get(root, "clip_planes"), pipeline) &&
           read_setting(path, root, "clip_distances", pipeline,
                        burin_pipeline_set_clip_distances) &&
           read_setting(path, root, "clip_location", pipeline, burin_pipeline_set_clip_location);
}
