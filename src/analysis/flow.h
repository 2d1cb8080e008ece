/* The control-flow graph of basic blocks, with its dominator tree.
 *
 * Nodes are numbered in list order, in which every edge but a loop's back edge leads onward. All
 * this lives in the scratch arena, and is stale once the module changes. */
#ifndef BURIN_ANALYSIS_FLOW_H
#define BURIN_ANALYSIS_FLOW_H

#include "ir/module.h"

typedef struct burin_flow_block {
    uint32_t first, last; /* Positions. */
    uint32_t edges;       /* The latest edge into it, or 0. */
    uint32_t dominator;   /* The immediate one; 0 for a function's first, and if it is unreached. */
    uint32_t rank, size;  /* It dominates `size` blocks, which are ranked from its own rank on. */
} burin_flow_block;

typedef struct burin_flow_edge {
    uint32_t from, earlier;
} burin_flow_edge;

/* Positions, blocks and edges count from 1. */
typedef struct burin_flow {
    const burin_module *m;
    uint32_t *position, *block; /* By ref; 0 for what stands in no function. */
    burin_refs order;           /* By position. */
    BURIN_VECTOR(burin_flow_block) blocks;
    BURIN_VECTOR(burin_flow_edge) edges;
} burin_flow;

/* Builds the graph of every function into `*flow`. Returns false when out of memory. */
bool burin_find_flow(burin_flow *flow, const burin_module *m);

/* Loops over the edges into a block. */
#define burin_for_edges(edge, flow, into)                                                          \
    for (const burin_flow_edge *edge = (flow)->edges.items + (flow)->blocks.items[into].edges;     \
         (edge)->from; (edge) = (flow)->edges.items + (edge)->earlier)

/* True if every path to `b` passes `a`. That includes `a` being `b`, and `b` being unreachable. */
bool burin_dominates(const burin_flow *flow, burin_ref a, burin_ref b);

/* Returns the nearest node that dominates both, or 0 if they are in different functions. */
burin_ref burin_common_dominator(const burin_flow *flow, burin_ref a, burin_ref b);

#endif
