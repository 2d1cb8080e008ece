/* The binding map that --bindings, --map and their like describe. */
#ifndef BURIN_CLI_BINDING_MAP_H
#define BURIN_CLI_BINDING_MAP_H

#include "arguments.h"
#include "burin/bindings.h"

/* Complains and returns false if a flag is malformed. It touches no file. */
bool check_binding_flags(const request *asked);

/* `*map` is NULL if no flag asks for one; the caller destroys it either way. Complains and returns
 * false on failure. */
bool load_binding_map(const request *asked, burin_binding_map **map);

#endif
