/* Demanded components, the analysis behind aggressive dead code elimination. Across a whole module,
 * it finds all that some instructions depend on: operands, component by component; the edges into a
 * param; the stores into a variable; the constructs around each; and the jumps and conditions that
 * control those.
 *
 * It owns every mark from burin_start_demand() on. */
#ifndef BURIN_ANALYSIS_DEMAND_H
#define BURIN_ANALYSIS_DEMAND_H

#include "ir/module.h"

enum { BURIN_COMPONENT_BITS = 4, BURIN_ALL_COMPONENTS = (1 << BURIN_COMPONENT_BITS) - 1 };

/* The mask of an aggregate that is only ever taken apart. */
enum { BURIN_SOME_MEMBERS = 1 };

/* For a marker, a param or a variable. */
typedef struct burin_demand_node {
    burin_ref owner; /* The construct that must run for it to matter; a param: its label. */
    uint32_t links;  /* The last edge into a label, or store into a variable; a param: its index. */
} burin_demand_node;

typedef struct burin_demand_link {
    burin_ref ref;
    uint32_t previous;
} burin_demand_link;

typedef struct burin_demand {
    burin_module *m;
    BURIN_VECTOR(burin_demand_node) nodes;
    BURIN_VECTOR(burin_demand_link) links; /* Item 0 is unused. */
    burin_refs pending;
    bool has_passed; /* The backward pass is over, so all new demand is pending. */

    /* What a caller may want to demand. */
    burin_refs effects;    /* But for stores into known variables. */
    burin_refs constructs; /* All of them. */
    burin_refs waits;      /* Loops that may spin until another invocation acts, or for ever. */
} burin_demand;

/* Indexes the module into `*d`, with nothing demanded yet. */
void burin_start_demand(burin_demand *d, burin_module *m);

/* Demands the components of `ref` that are in this mask. */
void burin_demand_components(burin_demand *d, burin_ref ref, unsigned components);

/* Demands all components of each of these nodes. */
void burin_demand_all(burin_demand *d, const burin_refs *refs);

/* Demands every store into a variable. */
void burin_demand_stores(burin_demand *d, burin_ref var);

/* Propagates demand until all dependencies have been found. */
void burin_finish_demand(burin_demand *d);

/* Demands every effect, construct and store, and finishes. */
void burin_demand_everything(burin_demand *d);

/* Returns the mask of the demanded components of a variable or an instruction. For anything but a
 * vector, any bit means the whole value. */
static inline unsigned burin_demanded_components(const burin_module *m, burin_ref ref)
{
    return burin_at(m, ref)->mark & BURIN_ALL_COMPONENTS;
}

/* Returns the analysis's data for a marker, a param or a variable. */
static inline burin_demand_node *burin_node_of(const burin_demand *d, burin_ref ref)
{
    return &d->nodes.items[burin_at(d->m, ref)->mark >> BURIN_COMPONENT_BITS];
}

/* The edges into a label, or the stores into a variable, as `link->ref`. */
#define burin_for_links(link, d, ref)                                                              \
    for (const burin_demand_link *link = &(d)->links.items[burin_node_of(d, ref)->links];          \
         (link) != (d)->links.items; (link) = &(d)->links.items[(link)->previous])

#endif
