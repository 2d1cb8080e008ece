/* What the range analyses share: a budget, and tracing a component to the instruction that computes
 * it. */
#ifndef BURIN_ANALYSIS_RANGE_SEARCH_H
#define BURIN_ANALYSIS_RANGE_SEARCH_H

#include "ir/components.h"
#include "ir/types.h"

/* How many values one question may look at. This also bounds its recursion. */
enum { BURIN_RANGE_BUDGET = 24 };

typedef struct burin_range_search {
    const burin_module *m;
    unsigned budget;
    const struct burin_known_bounds *known; /* Or NULL. */
} burin_range_search;

/* Returns the node that computes a component of `value`, and updates `*component` to index that
 * node. Returns 0 to give up. */
static inline burin_ref burin_component_origin(burin_range_search *s, burin_ref value,
                                               unsigned *component)
{
    const burin_module *m = s->m;
    if (!s->budget)
        return 0;
    s->budget--;
    if (burin_op_of(m, value) == BURIN_OP_EXTRACT &&
        burin_is_vector(burin_value_info(m, burin_arg(m, value, 0))) &&
        burin_arg_count(m, value) == 2) {
        *component = burin_literal_arg(m, value, 1);
        value = burin_arg(m, value, 0);
    }
    if (!burin_is_vector(burin_value_info(m, value)))
        return burin_is_scalar(burin_value_info(m, value)) ? value : 0;
    burin_component_source traced = burin_trace_component(m, value, *component);
    *component = traced.index;
    bool is_constant = burin_op_of(m, traced.scalar) == BURIN_OP_CONST;
    return traced.vector && !is_constant ? traced.vector : traced.scalar;
}

/* Returns the components that an extract_dynamic may choose, or 0 if its index may be out of
 * bounds. */
unsigned burin_components_reached(burin_range_search *s, burin_ref extract);

#endif
