/* One side of an interface: a stage's inputs or its outputs, other than built-ins.
 *
 * Each variable is a tree of parts, whose leaves are scalars. A scalar lies in a slot, which is
 * a location and a component, and slots are all that the two sides of an interface share. */
#ifndef BURIN_PASSES_LINK_INTERFACE_H
#define BURIN_PASSES_LINK_INTERFACE_H

#include "ir/ir.h"
#include "passes/context.h"

enum {
    /* Twice what devices have. Variables at higher locations are left alone. */
    BURIN_MAX_LOCATIONS = 64,
    /* Patch data and second sources for blending may reuse locations, and so have their own. */
    BURIN_SLOTS_IN_SPACE = 4 * BURIN_MAX_LOCATIONS,
    BURIN_MAX_SLOTS = 2 * BURIN_SLOTS_IN_SPACE,
    BURIN_MAX_PART_NAME_LENGTH = 64,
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
    /* The packing class: the qualifiers that all the scalars of a location must share. */
    BURIN_QUALIFIERS_OF_CLASS = BURIN_QUALIFIER_INVARIANT - 1,
};

/* Why a variable must keep its type and its location. With a reason below CAPTURED, it can still be
 * removed whole. */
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

/* What burin_rewrite_interface() does to a variable. */
typedef enum burin_varying_action {
    BURIN_VARYING_KEPT,
    BURIN_VARYING_EDITED,  /* Its accesses are rewritten. */
    BURIN_VARYING_REPLACED /* Its accesses are rewritten, and it is removed. */
} burin_varying_action;

typedef struct burin_part {
    burin_ref type;
    uint32_t varying;
    uint32_t parent;                /* 0 for the whole of a variable. */
    uint32_t children, child_count; /* The index of the first child; the others follow it. */
    uint16_t qualifiers;

    /* The rest is only for a scalar. */
    uint16_t slot;
    bool is_read, is_written;
    uint32_t target;      /* The scalar that takes its place: itself, another, or 0. */
    burin_ref substitute; /* Or what to read instead: a constant, or an unlinked deref. */
} burin_part;

typedef struct burin_varying {
    burin_ref var;
    burin_ref vertices;  /* The length of the outer array, which takes no slots; or 0. */
    uint32_t first, end; /* Its parts, starting with the whole. */
    uint64_t locations;  /* A bit for each. */
    burin_ref temporary; /* What shadows it, once io-to-temporaries has made that. */
    burin_pin pin;
    burin_varying_action action;
    bool is_loaded, is_stored, is_interpolated, is_accessed_whole, is_used_in_callee;
} burin_varying;

/* An instruction that points to a part or has its value: a deref, an access, or an extract. */
typedef struct burin_use {
    burin_ref ref;
    uint32_t part;
    burin_ref vertex;     /* The index into the outer array, once there is one. */
    uint32_t store_group; /* Uses in one group have only pure code and stores between them. */
    bool is_indexed;      /* It selects within the part by a dynamic index. */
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
    uint32_t overlap;           /* A scalar whose slot another had taken, or 0. */

    BURIN_VECTOR(burin_use) uses; /* In the order of the code. */
    burin_refs emit_points;       /* Where outputs leave: returns, or a geometry shader's emits. */
} burin_interface;

/* Lays out the entry point's inputs or outputs, and fills in all of `side` but the uses. Returns
 * false on failure. */
bool burin_open_interface(burin_interface *side, burin_pass_context *c, burin_ref entry,
                          uint32_t storage);

/* Adds a scalar or a vector that is not in the slots, and returns its first scalar. */
uint32_t burin_add_varying(burin_interface *side, burin_ref var, burin_ref vertices, uint32_t slot);

/* Returns the decorations for a variable in this slot. Relaxed precision is a flag, and so is not
 * among them. */
burin_ref burin_decorations_for_slot(burin_module *m, uint32_t slot, unsigned qualifiers);

/* Writes the part's name as the source would spell it, such as `light.color[1]`. */
void burin_name_part(const burin_interface *side, uint32_t part,
                     char name[BURIN_MAX_PART_NAME_LENGTH]);

/* Fills in the uses. If `is_exact`, a scalar counts as read only if a side effect depends on it.
 * Returns false on failure. */
bool burin_find_uses(burin_interface *side, bool is_exact);

/* True if other invocations can access these variables. */
bool burin_is_shared(const burin_interface *side);

/* Carries out each variable's action, and redirects accesses to the targets of its scalars. Returns
 * whether anything changed. */
bool burin_rewrite_interface(burin_interface *side);

struct burin_builder;

/* Builds a pointer to the part within `var`, which has the type of the part's variable. `vertex`
 * indexes the outer array, or is 0. */
burin_ref burin_part_pointer(struct burin_builder *b, const burin_interface *side, burin_ref var,
                             uint32_t part, burin_ref vertex);

/* Turns each variable that is to be REPLACED into a temporary. Returns whether there was any. */
bool burin_demote_varyings(burin_interface *side);

/* True if a temporary can stand in for the variable. */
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

/* Returns the vector that a scalar belongs to, or else the scalar itself. */
static inline uint32_t burin_leaf_of(const burin_interface *side, uint32_t scalar)
{
    uint32_t parent = burin_part_at(side, scalar)->parent;
    return parent && burin_is_vector(burin_part_info(side, parent)) ? parent : scalar;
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

#define burin_for_scalars(scalar, side, varying)                                                   \
    for (uint32_t scalar = (varying)->first; (scalar) < (varying)->end; (scalar)++)                \
        if (burin_is_scalar(burin_part_info(side, scalar)))

static inline void burin_drop_scalars(const burin_interface *side, const burin_varying *varying)
{
    burin_for_scalars(scalar, side, varying) burin_part_at(side, scalar)->target = 0;
}

#endif
