/* The keys of a state file for samplers, image views and clipping. docs/textures.md and
 * docs/fixed-function.md describe them. */
#ifndef BURIN_CLI_LINK_TEXTURES_H
#define BURIN_CLI_LINK_TEXTURES_H

#include "burin/link.h"
#include "json.h"

#define TEXTURE_STATE_KEYS "textures", "clip_planes", "clip_distances", "clip_location"

/* Reads those keys into the pipeline. Complains and returns false if one of them is wrong. */
bool read_texture_state(const char *path, json_t *root, burin_pipeline *pipeline);

#endif
