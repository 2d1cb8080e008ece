/* The boundary between two stages: a producer's outputs together with its consumer's inputs. An
 * output scalar and an input scalar that share a slot form a connection.
 *
 * A pass that changes the layout pins the variables that it will not touch, gathers the connections
 * of the rest, groups those into bundles, which become the new variables, and commits. A connection
 * that it puts in no bundle is dropped. */
#ifndef BURIN_PASSES_LINK_BOUNDARY_H
#define BURIN_PASSES_LINK_BOUNDARY_H

#include "passes/context.h"
#include "passes/link/interface.h"
#include "passes/link/stage.h"

enum { BURIN_OUT, BURIN_IN, BURIN_SIDES };

typedef struct burin_connection {
    uint32_t scalars[BURIN_SIDES]; /* 0 where a side has none. */
    uint16_t slot;
    uint16_t qualifiers; /* The consumer's qualifiers decide the packing class. */
    uint8_t kind, bits;
} burin_connection;

/* Connections of one packing class and width, for consecutive components from `slot` on. */
typedef struct burin_bundle {
    const burin_connection *connections[BURIN_MAX_COMPONENTS];
    uint32_t count;
    uint32_t slot;
} burin_bundle;

typedef struct burin_boundary {
    burin_module *m; /* Either side's module, for its scratch memory and its report. */
    burin_interface sides[BURIN_SIDES];
    BURIN_VECTOR(burin_connection) connections; /* By slot. */
    uint64_t pinned_locations;
    bool changed;
} burin_boundary;

/* Lays out the module's outputs and its consumer's inputs, without finding their uses. Returns
 * false if there is no consumer, or on failure. */
bool burin_open_boundary(burin_boundary *b, burin_pass_context *c);

/* Returns false, and reports it, if an input does not match an output. */
bool burin_check_boundary(const burin_boundary *b);

/* Pins every variable that shares a location with a pinned one. Variables that are to be REPLACED
 * do not count. */
void burin_spread_pins(burin_boundary *b);

/* Lists the connections of the variables that are neither pinned nor to be REPLACED. */
void burin_gather_connections(burin_boundary *b);

/* Marks the variables of all those connections to be REPLACED, and their scalars as dropped. */
void burin_release_connections(burin_boundary *b);

/* Gives the bundle a variable on each side, and makes that the target of its scalars. */
void burin_place_bundle(burin_boundary *b, const burin_bundle *bundle);

/* Rewrites both modules, and returns whether either changed. */
bool burin_commit_boundary(burin_boundary *b);

/* remove_unused_varyings.c: marks each variable that can go whole to be REPLACED. */
void burin_find_unused(burin_boundary *b);

/* True if either stage needs the connection. Call burin_find_unused() first. */
bool burin_is_live(const burin_boundary *b, const burin_connection *connection);

#define burin_for_sides(side, b)                                                                   \
    for (burin_interface *side = (b)->sides; (side) != (b)->sides + BURIN_SIDES; (side)++)

#endif
