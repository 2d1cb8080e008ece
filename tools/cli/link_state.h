/* The pipeline state that a user gives `burin link`. */
#ifndef BURIN_CLI_LINK_STATE_H
#define BURIN_CLI_LINK_STATE_H

#include "burin/link.h"

/* Reads a JSON file into the pipeline, or complains and returns false. */
bool load_link_state(const char *path, burin_pipeline *pipeline);

#endif
