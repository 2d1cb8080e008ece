/* The binding map, and the plan that it gives for some modules. */
#ifndef BURIN_PASSES_RESOURCES_BINDING_MAP_H
#define BURIN_PASSES_RESOURCES_BINDING_MAP_H

#include "analysis/descriptors.h"
#include "passes/context.h"

/* In the order in which they win. */
typedef enum burin_selector {
    BURIN_SELECT_NAME,
    BURIN_SELECT_BINDING,
    BURIN_SELECT_SET,
} burin_selector;

typedef struct burin_binding_rule {
    burin_selector selector;
    burin_resource_part part;
    const char *name;
    burin_binding_point from;
    burin_binding_point to; /* For a whole set, its binding is what is added. */
} burin_binding_rule;

struct burin_binding_map {
    burin_report report;
    burin_arena arena;
    BURIN_VECTOR(burin_binding_rule) rules;
    bool splits_samplers, resolves_conflicts;
    bool moves_push_constants;
    bool keeps_tight_layout; /* Of those, for a back end that can take any. */
    burin_binding_point push_constants;
};

/* Replaces the plan by the one mapping that the map gives all these modules. The plan's arena is
 * its own, and takes any failure. The pass map-bindings then carries it out, on each. */
void burin_plan_bindings(burin_binding_plan *plan, const burin_binding_map *map,
                         burin_module *const *modules, uint32_t count);

/* Adds the push constants to the plan unless they are in it, and returns their place. `wanted` may
 * have BURIN_NEXT_BINDING. */
burin_binding_point burin_plan_push_constants(burin_binding_plan *plan, burin_binding_point wanted);

/* push_constants.c: makes them a uniform buffer at the place that the plan then gives. */
bool burin_move_push_constants(burin_module *m, burin_binding_plan *plan,
                               burin_binding_point wanted);

/* Reports that these would have one binding. */
void burin_report_collision(burin_report *report, const burin_binding_move *a,
                            const burin_binding_move *b);

/* For a pass that renumbers on its own: false, with an error, if there is a binding map, whose
 * mapping would then be wrong. */
bool burin_owns_bindings(const burin_pass_context *c);

/* Gives a variable this set and binding. True if that changed it. */
bool burin_set_binding(burin_module *m, burin_ref var, burin_binding_point to);

#endif
