/* The keys of a state file that only machine level needs. docs/machine-level.md describes them. */
#ifndef BURIN_CLI_LINK_LAYOUT_H
#define BURIN_CLI_LINK_LAYOUT_H

#include "burin/link.h"
#include "json.h"

#define MACHINE_STATE_KEYS                                                                         \
    "layout", "vertex_formats", "color_formats", "samples", "sample_shading", "multiview"

/* Vulkan's own spelling will do too, with its prefix and its suffix. */
bool matches_vulkan_name(const char *typed, const char *prefix, const char *name);

/* Reads those keys into the pipeline. Complains and returns false if one of them is wrong. */
bool read_machine_state(const char *path, json_t *root, burin_pipeline *pipeline);

#endif
