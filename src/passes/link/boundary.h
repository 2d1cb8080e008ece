/* Both sides of an interface together. The lanes that share a slot are a wire.
 *
 * A pass that changes the layout pins what it will not touch, gathers the wires of the rest, places
 * those in bundles, which become the new variables, and commits. A wire that it does not place is
 * dropped. */
#ifndef BURIN_PASSES_LINK_BOUNDARY_H
#define BURIN_PASSES_LINK_BOUNDARY_H

#include "passes/context.h"
#include "passes/link/interface.h"
#include "passes/link/stage.h"

enum { BURIN_OUT, BURIN_IN, BURIN_SIDES };

typedef struct burin_wire {
    uint32_t lanes[BURIN_SIDES]; /* 0 where a side has none. */
    uint16_t slot;
    uint16_t qualifiers; /* The consumer's decide the class. */
    uint8_t kind, bits;
} burin_wire;

/* Wires of one class and width, for consecutive components from `slot` on. */
typedef struct burin_bundle {
    const burin_wire *wires[BURIN_MAX_COMPONENTS];
    uint32_t count;
    uint32_t slot;
} burin_bundle;

typedef struct burin_boundary {
    burin_module *m; /* Either side's, for its memory and its report. */
    burin_interface sides[BURIN_SIDES];
    BURIN_VECTOR(burin_wire) wires; /* By slot. */
    uint64_t pinned_locations;
    bool changed;
} burin_boundary;

/* Of the module's outputs and its consumer's inputs, without their uses. False if it has no
 * consumer, or on failure. */
bool burin_open_boundary(burin_boundary *b, burin_pass_context *c);

/* Reports the first input that does not match an output. */
bool burin_check_boundary(const burin_boundary *b);

/* Pins all that shares a location with what is pinned. What is to be REPLACED does not count. */
void burin_spread_pins(burin_boundary *b);

/* Lists the wires of the variables that are neither pinned nor to be REPLACED. */
void burin_gather_wires(burin_boundary *b);

/* Marks the variables of all those wires to be REPLACED, and their lanes as dropped. */
void burin_release_wires(burin_boundary *b);

void burin_place_bundle(burin_boundary *b, const burin_bundle *bundle);

/* Rewrites both modules. True if either changed. */
bool burin_commit_boundary(burin_boundary *b);

/* remove_unused_varyings.c: marks each variable that can go whole to be REPLACED. */
void burin_find_unused(burin_boundary *b);

/* Does anything need the wire? Only after burin_find_unused(). */
bool burin_is_live(const burin_boundary *b, const burin_wire *wire);

#define burin_for_sides(side, b)                                                                   \
    for (burin_interface *side = (b)->sides; (side) != (b)->sides + BURIN_SIDES; (side)++)

#endif
