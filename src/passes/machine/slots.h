/* Where the parts of an input, an output or a plain uniform lie. A slot has four components of 32
 * bits, of which a 64-bit value takes two. */
#ifndef BURIN_PASSES_MACHINE_SLOTS_H
#define BURIN_PASSES_MACHINE_SLOTS_H

#include "passes/machine/machine.h"

enum { BURIN_COMPONENTS = 4, BURIN_MAX_USER_LOCATIONS = BURIN_FIRST_BUILT_IN_LOCATION };

/* A variable, or a part of one. */
typedef struct burin_slot {
    burin_ref var, type;
    unsigned mode;
    uint32_t location, component;
    uint32_t built_in; /* Or BURIN_NO_DECORATION. */
    unsigned flags;    /* Of burin_io_flag. */
    uint32_t stream;
    uint32_t xfb_buffer, xfb_offset, xfb_stride;
    uint32_t block; /* Its number in an array of blocks, each of which has a buffer of its own. */

    bool wants_vertex; /* Its outer array is over vertices. */
    burin_ref vertex;
    burin_ref offset; /* Slots to add at run time, or 0. */
    uint32_t end;     /* If so, the first location that it cannot reach. */
} burin_slot;

/* Describes a whole variable in `slot`. False unless it is an input, an output or a plain uniform.
 */
bool burin_slot_of_variable(const burin_module *m, uint32_t model, burin_ref var, burin_slot *slot);

/* True for a built-in input that comes from fixed function, not from an earlier stage. */
bool burin_is_system_value(uint32_t model, const burin_slot *slot);

/* True if its elements are components, as those of a vector or a built-in array are. */
bool burin_has_components(const burin_module *m, const burin_slot *slot);

/* Returns how many slots a type takes, but at most BURIN_MAX_USER_LOCATIONS + 1. */
uint32_t burin_count_slots(const burin_module *m, burin_ref type);

/* Returns the slot of one member. `previous` is the member before, if the caller has it; otherwise
 * NULL. */
burin_slot burin_member_slot(const burin_module *m, const burin_slot *whole, uint32_t index,
                             const burin_slot *previous);

/* Calls `visit` for each scalar, vector and built-in array within the slot. */
typedef void burin_slot_visitor(void *user, const burin_slot *leaf);
void burin_visit_leaves(const burin_module *m, const burin_slot *slot, burin_slot_visitor *visit,
                        void *user);

/* Returns how many components such a leaf takes. */
uint32_t burin_leaf_width(const burin_module *m, const burin_slot *leaf);

/* Returns a table of the execution model that each global variable belongs to. For a variable that
 * several entry points share, it has the last one's. */
burin_side_table burin_find_variable_models(const burin_module *m);

/* Gives the variables in one entry point's interface its model, in such a table. */
void burin_set_interface_model(const burin_module *m, burin_side_table *models, burin_ref entry);

/* The `varying` declarations of one mode: locations in a row, whose slots are in a row too. */
typedef struct burin_slot_run {
    uint32_t key, count, base;
} burin_slot_run;

typedef BURIN_VECTOR(burin_slot_run) burin_slot_runs;

/* Patch data, and second sources for blending, may reuse locations and come after all others. */
static inline uint32_t burin_slot_key(uint32_t location, unsigned flags)
{
    return location | (flags & (BURIN_IO_PATCH | BURIN_IO_SECOND_SOURCE)) << 24;
}

/* Returns the runs of one mode, sorted by key. */
burin_slot_runs burin_read_slot_runs(const burin_module *m, unsigned mode);

/* Stores the slot of a key in `base`. False if the location has no slot. */
bool burin_find_base(const burin_slot_runs *runs, uint32_t key, uint32_t *base);

#endif
