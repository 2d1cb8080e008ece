/* Descriptors, and the places that they have been moved to. */
#ifndef BURIN_ANALYSIS_DESCRIPTORS_H
#define BURIN_ANALYSIS_DESCRIPTORS_H

#include "burin/bindings.h"
#include "burin/link.h"
#include "ir/names.h"
#include "ir/types.h"

typedef struct burin_binding_point {
    uint32_t set, binding;
} burin_binding_point;

static inline uint64_t burin_point_key(burin_binding_point point)
{
    return (uint64_t)point.set << 32 | point.binding;
}

typedef struct burin_descriptor {
    burin_ref var;
    burin_ref element; /* Its type inside all arrays; 0 for an untyped variable that has none. */
    burin_binding_point at;
    burin_descriptor_type type; /* Never dynamic or immutable, which a shader cannot tell. */
} burin_descriptor;

/* Is it a variable, typed or not? */
static inline bool burin_is_variable(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR ||
           burin_op_of(m, ref) == BURIN_OP_UNTYPED_VARIABLE_KHR;
}

static inline bool burin_is_push_constants(const burin_module *m, burin_ref ref)
{
    return burin_is_variable(m, ref) &&
           burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PUSH_CONSTANT;
}

/* The type of what a global variable holds, typed or not; or 0. */
burin_ref burin_variable_data_type(const burin_module *m, burin_ref var);

/* False if the declaration is no descriptor. */
bool burin_find_descriptor(const burin_module *m, burin_ref ref, burin_descriptor *found);

/* A variable's name, or failing that the name of its block; or "". */
const char *burin_resource_name(const burin_module *m, burin_ref var);

/* As in "combined_image_sampler". */
const char *burin_descriptor_type_name(burin_descriptor_type type);

/* Where the application must bind what the source had at `from`. */
typedef struct burin_binding_move {
    const char *name;
    burin_descriptor_type type; /* At `to`. */
    burin_binding_point from, to;
    bool is_push_constants; /* It then has no `from`. */
    bool is_half;           /* Of a combined image sampler. */
    bool is_element;        /* Only one element of the array at `from`: */
    uint32_t element;
} burin_binding_move;

/* A variable that is still to be given the place of a move. */
typedef struct burin_pending_move {
    const burin_module *m; /* NULL once it has been. */
    burin_ref var;
    uint32_t move;
    bool is_sampler_half;
} burin_pending_move;

/* One mapping for all stages. It has a move for every resource, even one that stays. */
typedef struct burin_binding_plan {
    burin_arena *arena;
    bool is_made;
    BURIN_VECTOR(burin_binding_move) moves;
    BURIN_VECTOR(burin_pending_move) pending;

    /* From the map, which need not last as long. */
    bool moves_push_constants, keeps_tight_layout;
    burin_binding_point push_constants;
} burin_binding_plan;

/* The move that ends at this place, or NULL. `plan` may be NULL. */
const burin_binding_move *burin_find_move(const burin_binding_plan *plan, burin_binding_point to,
                                          burin_descriptor_type type);

/* For a lowering that makes a resource: adds the move, at the next binding of `move.to.set`, and
 * returns that place. A stage that asks for the same name, type and origin gets the same. */
burin_binding_point burin_claim_binding(burin_binding_plan *plan, burin_binding_move move);

#endif
