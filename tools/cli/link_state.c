/* Parses the pipeline state file of --state. What the file leaves out stays unknown.
 * docs/linking.md describes the keys. */
#include "link_state.h"

#include "json.h"
#include "link_blend.h"
#include "link_layout.h"
#include "link_textures.h"
#include "report.h"
#include "target/state.h"
#include "text.h"

#include <ctype.h>
#include <string.h>

typedef struct choice {
    const char *word;
    int value;
} choice;

static const choice topologies[] = {
    {"points", BURIN_TOPOLOGY_POINTS},
    {"lines", BURIN_TOPOLOGY_LINES},
    {"triangles", BURIN_TOPOLOGY_TRIANGLES},
    {"patches", BURIN_TOPOLOGY_PATCHES},
    {NULL, 0},
};

static const choice polygon_modes[] = {
    {"fill", BURIN_POLYGON_MODE_FILL},
    {"line", BURIN_POLYGON_MODE_LINE},
    {"point", BURIN_POLYGON_MODE_POINT},
    {NULL, 0},
};

/* Leaves `*found` alone if the key is not there. */
static bool read_choice(const char *path, json_t *root, const char *key, const choice *choices,
                        int *found)
{
    json_t *value = json_object_get(root, key);
    if (!value)
        return true;
    char words[128] = "";
    for (const choice *next = choices; next->word; next++) {
        if (json_is_string(value) && equal_ignoring_case(json_string_value(value), next->word)) {
            *found = next->value;
            return true;
        }
        const char *separator = next[1].word ? ", " : " or ";
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s\"%s\"",
                 next == choices ? "" : separator, next->word);
    }
    if (json_is_string(value))
        return complain("%s: '%s' is %s, not \"%s\"", path, key, words, json_string_value(value));
    return complain("%s: '%s' is %s", path, key, words);
}

static bool read_write_mask(json_t *value, uint32_t *mask)
{
    static const char channels[] = "rgba";
    *mask = 0;
    if (!json_is_string(value))
        return json_is_null(value);
    for (const char *letter = json_string_value(value); *letter; letter++) {
        const char *channel = strchr(channels, tolower((unsigned char)*letter));
        if (!channel)
            return false;
        *mask |= 1U << (channel - channels);
    }
    return true;
}

static bool read_attachments(const char *path, json_t *list, burin_pipeline *pipeline)
{
    uint32_t masks[BURIN_MAX_ATTACHMENTS];
    if (!json_is_array(list) || json_array_size(list) > BURIN_MAX_ATTACHMENTS)
        return complain("%s: 'attachments' is a list of up to %d write masks, as in [\"rgba\", "
                        "null]",
                        path, BURIN_MAX_ATTACHMENTS);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_write_mask(json_array_get(list, i), &masks[i]))
            return complain("%s: attachments[%zu] is a write mask of the letters \"rgba\", or null "
                            "for no attachment",
                            path, i);
    burin_pipeline_set_attachments(pipeline, masks, json_array_size(list));
    return true;
}

static bool read_tessellation(const char *path, json_t *object, burin_pipeline *pipeline)
{
    /* In the order of burin_tessellation_setting. */
    static const char *const keys[] = {"domain",          "spacing",        "primitive",
                                       "output_vertices", "input_vertices", NULL};
    static const choice choices[][4] = {
        {{"isolines", 1}, {"triangles", 2}, {"quads", 3}},
        {{"equal", 1}, {"fractional_odd", 2}, {"fractional_even", 3}},
        {{"cw", 1}, {"ccw", 2}, {"points", 3}},
    };
    if (!json_is_object(object))
        return complain("%s: 'tessellation' is an object, as in {\"input_vertices\": 3}", path);
    if (!check_json_keys(object, keys, path))
        return false;
    for (size_t i = 0; keys[i]; i++) {
        int chosen = 0;
        uint32_t number = 0;
        if (i < sizeof choices / sizeof *choices
                ? !read_choice(path, object, keys[i], choices[i], &chosen)
                : !read_json_number(path, object, keys[i], &number))
            return false;
        if (burin_pipeline_set_tessellation(pipeline, (burin_tessellation_setting)i,
                                            number + (uint32_t)chosen) != BURIN_OK)
            return complain("%s: '%s' is from 1 to 32", path, keys[i]);
    }
    return true;
}

static bool read_state(const char *path, json_t *root, burin_pipeline *pipeline)
{
    static const char *const keys[] = {
        "topology",     "polygon_mode",     "attachments",    "alpha_to_coverage", "tessellation",
        "payload_size", MACHINE_STATE_KEYS, BLEND_STATE_KEYS, TEXTURE_STATE_KEYS,  NULL};
    int topology = BURIN_TOPOLOGY_UNKNOWN;
    int mode = BURIN_POLYGON_MODE_UNKNOWN;
    if (!check_json_keys(root, keys, path) ||
        !read_choice(path, root, "topology", topologies, &topology) ||
        !read_choice(path, root, "polygon_mode", polygon_modes, &mode))
        return false;
    burin_pipeline_set_topology(pipeline, (burin_topology)topology);
    burin_pipeline_set_polygon_mode(pipeline, (burin_polygon_mode)mode);

    json_t *coverage = json_object_get(root, "alpha_to_coverage");
    if (coverage && !json_is_boolean(coverage))
        return complain("%s: 'alpha_to_coverage' is true or false, without quotes", path);
    burin_pipeline_promise(pipeline, BURIN_PROMISE_NO_ALPHA_TO_COVERAGE, json_is_false(coverage));

    uint32_t payload_size = 0;
    if (!read_json_number(path, root, "payload_size", &payload_size))
        return false;
    if (burin_pipeline_set_payload_size(pipeline, payload_size) != BURIN_OK)
        return complain("%s: 'payload_size' is a multiple of 4, from 12 to 16384", path);

    json_t *attachments = json_object_get(root, "attachments");
    json_t *tessellation = json_object_get(root, "tessellation");
    return (!tessellation || read_tessellation(path, tessellation, pipeline)) &&
           (!attachments || read_attachments(path, attachments, pipeline)) &&
           read_machine_state(path, root, pipeline) && read_blend_state(path, root, pipeline) &&
           read_texture_state(path, root, pipeline);
}

bool load_link_state(const char *path, burin_pipeline *pipeline)
{
    json_t *root = load_json_object(path);
    bool is_read = root && read_state(path, root, pipeline);
    json_decref(root);
    return is_read;
}
