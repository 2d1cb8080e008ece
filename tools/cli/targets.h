/* Targets by name and as JSON files. docs/targets.md describes the format. */
#ifndef BURIN_CLI_TARGETS_H
#define BURIN_CLI_TARGETS_H

#include "burin/target.h"

/* A built-in target, or else the one in that file; NULL after a complaint. */
burin_target *load_target(const char *name_or_path);

#endif
