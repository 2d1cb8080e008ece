/* Splitting some of a module's combined image samplers. */
#ifndef BURIN_PASSES_RESOURCES_SPLIT_SAMPLERS_H
#define BURIN_PASSES_RESOURCES_SPLIT_SAMPLERS_H

#include "ir/module.h"

/* Splits the global variables in `chosen`, and any that meet them at a parameter. Each becomes its
 * own texture half. Returns a table, by the refs that the module had, of their sampler halves,
 * which have the same bindings; or NULL on failure. */
const burin_ref *burin_split_chosen_samplers(burin_module *m, const burin_refs *chosen,
                                             bool renames_textures);

#endif
