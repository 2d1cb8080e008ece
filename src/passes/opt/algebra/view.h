/* Rules see values through splats, shuffles and changes of signedness. A view is what is left:
 * some lanes of one source, or constants. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_VIEW_H
#define BURIN_PASSES_OPT_ALGEBRA_VIEW_H

#include "ir/types.h"

typedef struct burin_view {
    burin_ref source; /* 0 if the lanes are constants. */
    burin_ref whole;  /* A value that has just these lanes, or 0. */
    burin_ref scalar; /* A value that every lane equals, or 0. */
    uint8_t kind, bits, count;
    uint8_t lanes[BURIN_MAX_COMPONENTS];
    uint64_t values[BURIN_MAX_COMPONENTS];
} burin_view;

/* Can rules work on it? It is a scalar, or a vector of up to four, of an ordinary class. */
static inline bool burin_is_viewable(burin_type_info info)
{
    return info.kind >= BURIN_CLASS_BOOL && info.kind <= BURIN_CLASS_FLOAT && !info.columns;
}

static inline bool burin_only_changes_sign(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) != BURIN_OP_BITCAST)
        return false;
    burin_type_info to = burin_value_info(m, value);
    burin_type_info from = burin_value_info(m, burin_arg(m, value, 0));
    return burin_is_integer(to) && burin_is_integer(from) && to.bits == from.bits;
}

static inline burin_ref burin_without_sign_change(const burin_module *m, burin_ref value)
{
    return burin_only_changes_sign(m, value) ? burin_arg(m, value, 0) : value;
}

/* These take viewable values. A scalar stands for every lane. */
void burin_view_lanes(const burin_module *m, burin_ref value, const uint8_t *lanes, unsigned count,
                      burin_view *view);
void burin_view_whole(const burin_module *m, burin_ref value, burin_view *view);

/* All of a value, without looking through it. */
void burin_view_itself(const burin_module *m, burin_ref value, burin_view *view);

/* One lane of a view. */
burin_view burin_lane_of(const burin_view *view, unsigned index);

bool burin_is_uniform_view(const burin_view *view);
bool burin_views_are_equal(const burin_view *a, const burin_view *b);

/* Does it have all the lanes of its source, in order? */
bool burin_views_whole_source(const burin_module *m, const burin_view *view);

/* The operation that rules take an instruction for. */
static inline burin_op burin_rule_op(burin_op op)
{
    if (op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE)
        return BURIN_OP_CONSTRUCT;
    return op == BURIN_OP_VECTOR_TIMES_SCALAR ? BURIN_OP_FMUL : op;
}

static inline bool burin_moves_lanes(burin_op op)
{
    return op == BURIN_OP_SHUFFLE || op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT ||
           op == BURIN_OP_EXTRACT || op == BURIN_OP_CONST_COMPOSITE;
}

#endif
