/* The keys of a state file that say how colours are blended. docs/blending.md describes them. */
#ifndef BURIN_CLI_LINK_BLEND_H
#define BURIN_CLI_LINK_BLEND_H

#include "burin/link.h"
#include "json.h"

#define BLEND_STATE_KEYS "blend", "logic_op"

/* Reads those keys into the pipeline. Complains and returns false if one of them is wrong. */
bool read_blend_state(const char *path, json_t *root, burin_pipeline *pipeline);

#endif
