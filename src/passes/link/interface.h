/* One side of an interface: a stage's inputs or its outputs, other than built-ins.
 *
 * Each variable is a tree of parts, down to its scalars, the lanes. A lane lies in a slot, which is
 * a location and a component, and slots are all that the two sides of an interface share. */
#ifndef BURIN_PASSES_LINK_INTERFACE_H
#define BURIN_PASSES_LINK_INTERFACE_H

#include "passes/context.h"
#include "passes/link/entry.h"

enum {
    /* Twice what devices have. What lies beyond stays as it is. */
    BURIN_MAX_LOCATIONS = 64,
    /* Patch data and second sources for blending may reuse locations, and so have their own. */
    BURIN_SLOTS_IN_SPACE = 4 * BURIN_MAX_LOCATIONS,
    BURIN_MAX_SLOTS = 2 * BURIN_SLOTS_IN_SPACE,
    BURIN_LONGEST_PART_NAME = 64,
};

enum burin_qualifier {
    BURIN_QUALIFIER_NO_PERSPECTIVE = 1 << 0,
    BURIN_QUALIFIER_CENTROID = 1 << 1,
    BURIN_QUALIFIER_SAMPLE = 1 << 2,
    BURIN_QUALIFIER_FLAT = 1 << 3,
    BURIN_QUALIFIER_PER_VERTEX = 1 << 4,
    BURIN_QUALIFIER_PER_PRIMITIVE = 1 << 5,
    BURIN_QUALIFIER_PATCH = 1 << 6,
    BURIN_QUALIFIER_INVARIANT = 1 << 7,
    BURIN_QUALIFIER_RELAXED = 1 << 8,
    /* Those that all the lanes of a location must agree in. */
    BURIN_QUALIFIERS_OF_CLASS = BURIN_QUALIFIER_INVARIANT - 1,
};

/* Why a variable must keep its type and its place. It can still go whole, short of CAPTURED. */
typedef enum burin_pin {
    BURIN_PIN_NONE,
    BURIN_PIN_NEIGHBOR,    /* It shares a location with one that is pinned, on either side. */
    BURIN_PIN_NO_ROOM,     /* Packing would take more locations. */
    BURIN_PIN_INDEXED,     /* An index is not known. */
    BURIN_PIN_WHOLE,       /* The module cannot take it apart. */
    BURIN_PIN_CAPTURED,    /* By transform feedback. */
    BURIN_PIN_ESCAPES,     /* It is used in a way that is not followed. */
    BURIN_PIN_UNKNOWN_SIZE /* It may reach any later location, and has no parts. */
} burin_pin;

typedef enum burin_fate {
    BURIN_FATE_KEPT,
    BURIN_FATE_EDITED,  /* Its accesses are rewritten, */
    BURIN_FATE_REPLACED /* and it goes. */
} burin_fate;

typedef struct burin_part {
    burin_ref type;
    uint32_t varying;
    uint32_t parent;                /* 0 for the whole of a variable. */
    uint32_t children, child_count; /* The first, which the others follow. */
    uint16_t qualifiers;

    /* Of a lane. */
    uint16_t slot;
    bool is_read, is_written;
    uint32_t target;      /* The lane that does its job from now on: itself, another, or 0. */
    burin_ref substitute; /* Or what to read in its place: a constant, or a deref in no list. */
} burin_part;

typedef struct burin_varying {
    burin_ref var;
    burin_ref vertices;  /* The length of the outer array, which takes no slots; or 0. */
    uint32_t first, end; /* Its parts, starting with the whole. */
    uint64_t locations;  /* A bit for each. */
    burin_pin pin;
    burin_fate fate;
    bool is_loaded, is_stored, is_interpolated, is_accessed_whole, is_used_in_callee;
} burin_varying;

/* A record that names a part, or has its value: a pointer, an access, or an extract. */
typedef struct burin_use {
    burin_ref ref;
    uint32_t part;
    burin_ref vertex; /* The index into the outer array, once there is one. */
    uint32_t run;     /* Uses with the same have only values and stores between them. */
    bool is_indexed;  /* It names something within the part that is not known. */
} burin_use;

typedef struct burin_interface {
    burin_pass_context *c;
    burin_module *m; /* NULL for a side that is not there. */
    burin_ref entry;
    uint32_t storage;
    BURIN_VECTOR(burin_varying) varyings;
    BURIN_VECTOR(burin_part) parts; /* Item 0 is unused. */
    uint16_t slots[BURIN_MAX_SLOTS];
    uint64_t unknown_locations; /* Those that a variable of unknown size may have. */
    uint32_t overlap;           /* A lane whose slot another had taken, or 0. */

    BURIN_VECTOR(burin_use) uses; /* In the order of the code. */
    burin_refs departures;        /* Where outputs leave: returns, or a geometry shader's emits. */
} burin_interface;

/* interface.c: fills in all but the uses. False on failure. */
bool burin_open_interface(burin_interface *side, burin_pass_context *c, burin_ref entry,
                          uint32_t storage);

/* Adds a scalar or a vector that is not in the slots, and returns its first lane. */
uint32_t burin_add_varying(burin_interface *side, burin_ref var, burin_ref vertices, uint32_t slot);

/* The decorations of a variable in this slot. Relaxed precision is a flag, and not among them. */
burin_ref burin_notes_for_slot(burin_module *m, uint32_t slot, unsigned qualifiers);

/* As the source would spell it, such as `light.colour[1]`. */
void burin_name_part(const burin_interface *side, uint32_t part,
                     char name[BURIN_LONGEST_PART_NAME]);

/* uses.c: fills in the rest. If `is_exact`, a lane is read only if an effect depends on it. */
bool burin_find_uses(burin_interface *side, bool is_exact);

/* Can other invocations see these variables? */
bool burin_is_shared(const burin_interface *side);

/* rewrite.c: acts on each variable's fate and on its lanes' targets. True if there was any. */
bool burin_rewrite_interface(burin_interface *side);

/* A pointer to the part, but in `var`, which has the type of the part's own variable. */
burin_ref burin_emit_pointer(const burin_interface *side, burin_ref before, burin_ref var,
                             uint32_t part, burin_ref vertex);

/* io_to_temporaries.c: turns each variable that is to be REPLACED into a temporary. */
bool burin_demote_varyings(burin_interface *side);
bool burin_can_shadow(const burin_interface *side, const burin_varying *varying);

static inline burin_part *burin_part_at(const burin_interface *side, uint32_t part)
{
    return &side->parts.items[part];
}

static inline burin_varying *burin_varying_of(const burin_interface *side, uint32_t part)
{
    return &side->varyings.items[side->parts.items[part].varying];
}

static inline burin_type_info burin_part_info(const burin_interface *side, uint32_t part)
{
    return burin_info(side->m, burin_part_at(side, part)->type);
}

/* The vector that a lane belongs to, or else the lane. */
static inline uint32_t burin_leaf_of(const burin_interface *side, uint32_t lane)
{
    uint32_t parent = burin_part_at(side, lane)->parent;
    return parent && burin_is_vector(burin_part_info(side, parent)) ? parent : lane;
}

static inline bool burin_is_leaf(const burin_interface *side, uint32_t part)
{
    burin_type_info info = burin_part_info(side, part);
    return burin_is_vector(info) || burin_is_scalar(info);
}

static inline uint32_t burin_location_of(uint32_t slot)
{
    return slot % BURIN_SLOTS_IN_SPACE / 4;
}

static inline uint32_t burin_count_locations(uint64_t locations)
{
    uint32_t count = 0;
    for (; locations; locations &= locations - 1)
        count++;
    return count;
}

static inline void burin_pin_varying(burin_varying *varying, burin_pin why)
{
    varying->pin = why > varying->pin ? why : varying->pin;
}

/* The loop's body must not add a varying. */
#define burin_for_varyings(varying, side)                                                          \
    for (burin_varying *varying = (side)->varyings.items;                                          \
         (varying) && (varying) != (side)->varyings.items + (side)->varyings.count; (varying)++)

#define burin_for_lanes(lane, side, varying)                                                       \
    for (uint32_t lane = (varying)->first; (lane) < (varying)->end; (lane)++)                      \
        if (burin_is_scalar(burin_part_info(side, lane)))

static inline void burin_drop_lanes(const burin_interface *side, const burin_varying *varying)
{
    burin_for_lanes(lane, side, varying)
        burin_part_at(side, lane)->target = 0;
}

#endif
