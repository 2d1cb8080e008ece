/* Parses the keys of a pipeline state file that machine level needs: layout, formats and samples.
 */
#include "link_layout.h"

#include "ir/formats.h"
#include "ir/shape.h"
#include "report.h"
#include "target/state.h"
#include "text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PLACE = 300 };

bool matches_vulkan_name(const char *typed, const char *prefix, const char *name)
{
    static const char *const suffixes[] = {"", "_KHR", "_EXT"};
    typed += starts_ignoring_case(typed, prefix) ? strlen(prefix) : 0;
    const char *packing = strstr(name, "_PACK");
    const size_t length = packing ? (size_t)(packing - name) : strlen(name);
    for (size_t i = 0; i < length; i++)
        if (tolower((unsigned char)typed[i]) != tolower((unsigned char)name[i]))
            return false;
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (equal_ignoring_case(typed + length, suffixes[i]))
            return true;
    return equal_ignoring_case(typed, name);
}

static bool read_type(const char *place, json_t *value, burin_descriptor_type *type)
{
    const burin_enumeration *types = burin_enumeration_of(BURIN_INDEX_TYPE);
    char words[512] = "";
    for (uint32_t i = 0; i < types->count; i++) {
        *type = (burin_descriptor_type)types->values[i].value;
        if (json_is_string(value) &&
            matches_vulkan_name(json_string_value(value), "VK_DESCRIPTOR_TYPE_",
                                types->values[i].name))
            return true;
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s\"%s\"", i ? ", " : "",
                 types->values[i].name);
    }
    return complain("%s: 'type' is one of %s", place, words);
}

static bool read_binding(const char *place, json_t *object, burin_pipeline *pipeline)
{
    static const char *const keys[] = {"set", "binding", "type", "count", NULL};
    burin_binding_layout read = {.count = 1};
    if (json_is_object(object) && !check_json_keys(object, keys, place))
        return false;
    if (!json_object_get(object, "binding"))
        return complain(
            "%s: needs a binding, as in {\"set\": 0, \"binding\": 1, \"type\": \"storage_buffer\"}",
            place);
    if (!read_json_number(place, object, "set", &read.set) ||
        !read_json_number(place, object, "binding", &read.binding) ||
        !read_json_number(place, object, "count", &read.count) ||
        !read_type(place, json_object_get(object, "type"), &read.type))
        return false;
    if (read.type == BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK && !json_object_get(object, "count"))
        return complain("%s: an inline block needs a 'count', which is its size in bytes", place);
    const burin_status status =
        burin_pipeline_add_binding(pipeline, read.set, read.binding, read.type, read.count);
    or_exit(status == BURIN_ERROR_OUT_OF_MEMORY ? NULL : pipeline);
    return status == BURIN_OK || complain("%s: set %u, binding %u is given twice", place,
                                          (unsigned)read.set, (unsigned)read.binding);
}

static bool read_layout(const char *path, json_t *list, burin_pipeline *pipeline)
{
    if (list && !json_array_size(list))
        return complain("%s: 'layout' is a list of bindings; leave it out to have it reflected "
                        "from the shaders",
                        path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        char place[LONGEST_PLACE];
        snprintf(place, sizeof place, "%.250s: layout[%zu]", path, i);
        if (!read_binding(place, json_array_get(list, i), pipeline))
            return false;
    }
    return true;
}

/* UINT32_MAX if there is none such. */
static uint32_t format_of(json_t *value)
{
    if (json_is_null(value) || (json_is_integer(value) && !json_integer_value(value)) ||
        (json_is_string(value) &&
         matches_vulkan_name(json_string_value(value), "VK_FORMAT_", "UNDEFINED")))
        return 0;
    for (uint32_t format = 1; format <= BURIN_LAST_COLOR_FORMAT; format++) {
        char name[BURIN_MAX_FORMAT_NAME_LENGTH];
        burin_name_format(format, name);
        if (json_is_string(value)
                ? matches_vulkan_name(json_string_value(value), "VK_FORMAT_", name)
                : json_integer_value(value) == format)
            return format;
    }
    return UINT32_MAX;
}

static bool read_formats(const char *path, json_t *root, const char *key, burin_pipeline *pipeline,
                         burin_status (*set)(burin_pipeline *, uint32_t, uint32_t))
{
    json_t *list = json_object_get(root, key);
    if (list && (!json_is_array(list) || json_array_size(list) > BURIN_MAX_ATTRIBUTES))
        return complain("%s: '%s' is a list of up to %d formats, one for each location, as in "
                        "[\"R8G8B8A8_UNORM\", null]",
                        path, key, BURIN_MAX_ATTRIBUTES);
    for (uint32_t i = 0; i < json_array_size(list); i++)
        if (set(pipeline, i, format_of(json_array_get(list, i))) != BURIN_OK)
            return complain("%s: %s[%u] is an uncompressed colour format of Vulkan 1.0, such as "
                            "\"R8G8B8A8_UNORM\", or null for one that is dynamic",
                            path, key, (unsigned)i);
    return true;
}

static bool read_switch(const char *path, json_t *root, const char *key, burin_pipeline *pipeline,
                        burin_pipeline_switch which)
{
    json_t *value = json_object_get(root, key);
    burin_pipeline_set_switch(pipeline, which, json_is_true(value));
    return !value || json_is_boolean(value) ||
           complain("%s: '%s' is true or false, without quotes", path, key);
}

bool read_machine_state(const char *path, json_t *root, burin_pipeline *pipeline)
{
    uint32_t samples = 0;
    if (!read_json_number(path, root, "samples", &samples))
        return false;
    if (burin_pipeline_set_samples(pipeline, samples) != BURIN_OK)
        return complain("%s: 'samples' is 1, 2, 4, 8, 16 or 32", path);
    return read_layout(path, json_object_get(root, "layout"), pipeline) &&
           read_formats(path, root, "vertex_formats", pipeline, burin_pipeline_set_vertex_format) &&
           read_formats(path, root, "color_formats", pipeline, burin_pipeline_set_color_format) &&
           read_switch(path, root, "sample_shading", pipeline, BURIN_SWITCH_SAMPLE_SHADING) &&
           read_switch(path, root, "multiview", pipeline, BURIN_SWITCH_MULTIVIEW);
}
