/* What the parts of lower-clip share. */
#ifndef BURIN_PASSES_LOWER_CLIP_H
#define BURIN_PASSES_LOWER_CLIP_H

#include "ir/builder.h"
#include "passes/passes.h"

enum { BURIN_MAX_CLIP_DISTANCES = 8 };

/* A built-in, as a variable or as a member of a block. */
typedef struct burin_built_in_place {
    burin_ref var;   /* 0 if the entry point lists none. */
    uint32_t member; /* Or BURIN_NO_MEMBER. */
    burin_ref type;
} burin_built_in_place;

burin_built_in_place burin_find_built_in_place(const burin_module *m, burin_ref entry,
                                               uint32_t storage, uint32_t built_in);
burin_ref burin_built_in_pointer(burin_builder *b, burin_built_in_place place);

/* Makes the code use a new private variable in its place, and returns that. */
burin_ref burin_shadow_built_in(burin_module *m, burin_built_in_place place);

/* Drops a ClipDistance that is a variable of its own, and the capability. */
void burin_drop_clip_distances(burin_module *m, burin_built_in_place place);

/* Declares the vectors, four distances to each, that carry `count` distances between stages. */
bool burin_add_clip_varyings(burin_module *m, burin_ref entry, uint32_t storage, uint32_t location,
                             uint32_t count, burin_ref varyings[2]);

/* clip_fragment.c: the pass's work on the fragment entry points. */
bool burin_clip_fragments(burin_pass_context *c, const burin_lower_clip_options *options);

#endif
