/* What the parts of lower-clip share. */
#ifndef BURIN_PASSES_LOWER_CLIP_H
#define BURIN_PASSES_LOWER_CLIP_H

#include "passes/lower/last_stage.h"
#include "passes/passes.h"

/* Makes the code use a new private variable in its place, and returns that. */
burin_ref burin_shadow_built_in(burin_module *m, burin_built_in_place place);

/* Makes `*place` a ClipDistance of this length. If it is there already, no code may use it. */
void burin_declare_clip_distances(burin_module *m, burin_ref entry, uint32_t storage,
                                  uint32_t count, burin_built_in_place *place);

/* Drops a ClipDistance that is a variable of its own, and the capability. */
void burin_drop_clip_distances(burin_module *m, burin_built_in_place place);

/* Returns a variable of the entry point that takes one of `count` locations, or 0. */
burin_ref burin_variable_at_locations(const burin_module *m, burin_ref entry, uint32_t storage,
                                      uint32_t first, uint32_t count);

/* Declares the vectors, four distances to each, that carry `count` distances between stages. */
bool burin_add_clip_varyings(burin_module *m, burin_ref entry, uint32_t storage, uint32_t location,
                             uint32_t count, burin_ref varyings[2]);

/* clip_fragment.c: the pass's work on the fragment entry points. */
bool burin_clip_fragments(burin_pass_context *c, const burin_lower_clip_options *options);

#endif
