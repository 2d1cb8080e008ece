/* Points-to analysis for resources that are held as values.
 *
 * A resource is an image, a sampler, an acceleration structure, or a pointer to a descriptor. A
 * carrier is a variable, a pointer to one, or a value through which resources travel; it has a slot
 * for each resource in its type, where all the elements of an array share theirs. A source is a
 * resource that enters a carrier. As in Steensgaard's analysis, slots that exchange values are
 * merged into one class, so a slot can only ever hold the sources of its class. */
#ifndef BURIN_PASSES_LOWER_HLSL_RESOURCE_FLOW_H
#define BURIN_PASSES_LOWER_HLSL_RESOURCE_FLOW_H

#include "analysis/uses.h"
#include "passes/lower/hlsl/hlsl.h"

typedef struct burin_resource_flow {
    burin_module *m;
    bool has_variable_pointers;
    burin_side_table widths;        /* By type: one more than its number of slots. */
    burin_side_table slots;         /* By carrier, source or function: its first slot. */
    burin_side_table is_source;     /* By value. */
    BURIN_VECTOR(uint32_t) parents; /* By slot: a union-find forest. Slot 0 is unused. */
    burin_refs carriers, sources;

    /* The operands that put a source or an undefined value into a carrier, and those that use the
     * resource in a carrier. */
    BURIN_VECTOR(burin_operand_use) entries, exits;
} burin_resource_flow;

/* Returns an analysis that has not run yet, for the queries on types. */
burin_resource_flow burin_start_resource_flow(burin_module *m);

/* True if `type` is that of one resource. */
bool burin_is_resource(const burin_resource_flow *f, burin_ref type);

/* Returns how many slots a type has. A pointer to a local has those of its pointee. */
uint32_t burin_slot_count(burin_resource_flow *f, burin_ref type);

/* Returns a variable, an instruction or a function that holds resources as Vulkan forbids, or 0. */
burin_ref burin_find_illegal_carrier(burin_resource_flow *f);

/* Runs the analysis, and removes the debug instructions that describe carriers. Returns false on
 * failure. */
bool burin_analyze_resource_flow(burin_resource_flow *f);

/* Returns the slot that represents the class of `slot`. */
uint32_t burin_class_of_slot(const burin_resource_flow *f, uint32_t slot);

/* The same for a carrier or a source that is one resource. */
static inline uint32_t burin_resource_class(const burin_resource_flow *f, burin_ref value)
{
    return burin_class_of_slot(f, burin_side_get(&f->slots, value));
}

static inline bool burin_is_carrier(const burin_resource_flow *f, burin_ref value)
{
    return burin_side_get(&f->slots, value) && !burin_side_get(&f->is_source, value);
}

#endif
