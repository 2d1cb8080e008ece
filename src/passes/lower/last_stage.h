/* Changing a built-in that the last stage before the rasteriser gives it. */
#ifndef BURIN_PASSES_LOWER_LAST_STAGE_H
#define BURIN_PASSES_LOWER_LAST_STAGE_H

#include "analysis/built_in_accesses.h"
#include "ir/builder.h"
#include "ir/mesh.h"
#include "passes/context.h"
#include "target/state.h"

/* A built-in, as a variable or as a member of a block. */
typedef struct burin_built_in_place {
    burin_ref var;   /* 0 if the entry point lists none. */
    uint32_t member; /* Or BURIN_NO_MEMBER. */
    burin_ref type;
} burin_built_in_place;

burin_built_in_place burin_find_built_in_place(const burin_module *m, burin_ref entry,
                                               uint32_t storage, uint32_t built_in);
burin_ref burin_built_in_pointer(burin_builder *b, burin_built_in_place place);

/* Declares a built-in as a variable of its own. */
burin_built_in_place burin_add_built_in(burin_module *m, burin_ref entry, uint32_t storage,
                                        uint32_t built_in, burin_ref type);

/* Does transform feedback record this output? */
bool burin_is_captured(const burin_module *m, burin_ref entry, burin_built_in_place place);

/* Where a stage comes among vertex, evaluation and geometry, from 1; or 0 if it is none of them. */
unsigned burin_geometry_rank(uint32_t model);

/* False if a later stage is known to come before the rasteriser. */
bool burin_feeds_rasterizer(const burin_pass_context *c);

/* `entry` is of the last stage before the rasteriser. */
bool burin_may_draw_points(const burin_pass_context *c, burin_ref entry);

/* How many clip distances the state says reach the rasteriser. */
static inline uint32_t burin_clip_distance_count(const burin_state *state)
{
    return state->knows_clip_distances ? state->clip_distances : state->clip_planes;
}

typedef struct burin_output_edit {
    const char *pass; /* For messages. */
    burin_built_in_place place;
    /* Returns the value that leaves the stage, which may be `value` itself. */
    burin_ref (*change)(burin_builder *b, const void *user, burin_ref value);
    /* The same for a component that a mesh shader stores by itself. A scalar needs none. */
    burin_ref (*change_component)(burin_builder *b, const void *user, burin_ref value,
                                  burin_ref index);
    const void *user;
} burin_output_edit;

/* Applies the edit to each vertex that leaves the entry point. `done` has a zeroed entry for each
 * ref, and keeps what entry points share from being changed twice. */
bool burin_edit_outgoing(burin_module *m, burin_ref entry, const burin_output_edit *edit,
                         burin_ref *done);

#endif
