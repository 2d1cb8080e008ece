/* What the searches of ranges.h share: a budget, and the way back to a lane's own instruction. */
#ifndef BURIN_ANALYSIS_RANGE_SEARCH_H
#define BURIN_ANALYSIS_RANGE_SEARCH_H

#include "ir/components.h"
#include "ir/types.h"

/* How many values one question may look at. This also bounds its recursion. */
enum { BURIN_RANGE_BUDGET = 24 };

typedef struct burin_range_search {
    const burin_module *m;
    unsigned budget;
} burin_range_search;

/* The record that computes a lane of `value`, with `*lane` made a lane of that; 0 to give up. */
static inline burin_ref burin_lane_origin(burin_range_search *s, burin_ref value, unsigned *lane)
{
    const burin_module *m = s->m;
    if (!s->budget)
        return 0;
    s->budget--;
    if (burin_op_of(m, value) == BURIN_OP_EXTRACT &&
        burin_is_vector(burin_value_info(m, burin_arg(m, value, 0))) &&
        burin_arg_count(m, value) == 2) {
        *lane = burin_literal_arg(m, value, 1);
        value = burin_arg(m, value, 0);
    }
    if (!burin_is_vector(burin_value_info(m, value)))
        return burin_is_scalar(burin_value_info(m, value)) ? value : 0;
    burin_component_source traced = burin_trace_component(m, value, *lane);
    *lane = traced.index;
    bool is_constant = burin_op_of(m, traced.scalar) == BURIN_OP_CONST;
    return traced.vector && !is_constant ? traced.vector : traced.scalar;
}

/* The lanes of its vector that an extract_dynamic chooses among; 0 if it may stray beyond them. */
unsigned burin_lanes_reached(burin_range_search *s, burin_ref extract);

#endif
