/* Where a vector's component comes from, seen through the operations that only move components. */
#ifndef BURIN_IR_COMPONENTS_H
#define BURIN_IR_COMPONENTS_H

#include "ir/module.h"

/* It may be known as a scalar, as a component of a vector, or both; as neither, it is undefined. */
typedef struct burin_component_source {
    burin_ref scalar;
    burin_ref vector;
    size_t index; /* As 12 bytes, GCC would return this through memory, which stalls. */
} burin_component_source;

/* Returns the earliest known source of component `index` of `vector`, which has at most
 * BURIN_MAX_COMPONENTS components. */
burin_component_source burin_trace_component(const burin_module *m, burin_ref vector,
                                             uint32_t index);

/* Returns a scalar as a source. If it is an extract, the source also names its vector. */
burin_component_source burin_source_of_scalar(const burin_module *m, burin_ref scalar);

#endif
