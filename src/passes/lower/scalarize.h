/* Scalarization: splitting vector arithmetic into narrower operations. */
#ifndef BURIN_PASSES_LOWER_SCALARIZE_H
#define BURIN_PASSES_LOWER_SCALARIZE_H

#include "passes/context.h"

/* Calls `max_components` on each arithmetic instruction and derivative; 0 leaves it alone. Any
 * other answer splits it into componentwise operations of at most that many components. modf_store
 * and frexp_store become modf or frexp and a store. Returns whether anything changed; run DCE then.
 *
 * These are never split: extract_dynamic and insert_dynamic, the packing of doubles, conversions
 * with a rounding mode, and operations on storage-only or non-IEEE types. */
bool burin_scalarize_where(burin_pass_context *c,
                           unsigned (*max_components)(const burin_module *, burin_ref));

/* The most components in one operation: in general, and for 16-bit types. */
typedef struct burin_component_limits {
    unsigned max, max_16;
} burin_component_limits;

/* Returns the limits that the options `lanes` and `lanes-16` set. The target supplies any that is
 * BURIN_OMITTED. */
burin_component_limits burin_limit_components(const burin_pass_context *c, uint32_t limit,
                                              uint32_t limit_16);

/* Returns the most components that an operation on this bit size may have. */
static inline unsigned burin_components_allowed(burin_component_limits limits, unsigned bits)
{
    return bits == 16 ? limits.max_16 : limits.max;
}

#endif
