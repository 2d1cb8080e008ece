/* Rules look through splats, shuffles and casts that change only signedness. A view is what they
 * see: some components of one source value, or constants. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_VIEW_H
#define BURIN_PASSES_OPT_ALGEBRA_VIEW_H

#include "ir/types.h"

typedef struct burin_view {
    burin_ref source; /* 0 if the components are constants. */
    burin_ref whole;  /* A value that has just these components, or 0. */
    burin_ref scalar; /* A value that every component equals, or 0. */
    uint8_t kind, bits, count;
    uint8_t components[BURIN_MAX_COMPONENTS];
    uint64_t values[BURIN_MAX_COMPONENTS];
} burin_view;

/* True for the types that rules work on: scalars, and vectors of up to four booleans, integers or
 * IEEE floats. */
static inline bool burin_is_viewable(burin_type_info info)
{
    return info.kind >= BURIN_CLASS_BOOL && info.kind <= BURIN_CLASS_FLOAT && !info.columns;
}

/* True for a bitcast between integers of the same width. */
static inline bool burin_only_changes_sign(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) != BURIN_OP_BITCAST)
        return false;
    burin_type_info to = burin_value_info(m, value);
    burin_type_info from = burin_value_info(m, burin_arg(m, value, 0));
    return burin_is_integer(to) && burin_is_integer(from) && to.bits == from.bits;
}

/* Returns the operand of such a bitcast, or else the value itself. */
static inline burin_ref burin_without_sign_change(const burin_module *m, burin_ref value)
{
    return burin_only_changes_sign(m, value) ? burin_arg(m, value, 0) : value;
}

/* Sets `view` to these components of a viewable value. A scalar stands for every component. */
void burin_view_components(const burin_module *m, burin_ref value,
                           const uint8_t components[BURIN_MAX_COMPONENTS], unsigned count,
                           burin_view *view);
/* The same for all its components. */
void burin_view_whole(const burin_module *m, burin_ref value, burin_view *view);

/* The same, but without looking through the value to its source. */
void burin_view_itself(const burin_module *m, burin_ref value, burin_view *view);

/* Returns a view of one component. */
burin_view burin_view_component(const burin_view *view, unsigned index);

/* True if all its components are the same. */
bool burin_is_uniform_view(const burin_view *view);
/* True if both have the same components in the same order. */
bool burin_views_are_equal(const burin_view *a, const burin_view *b);

/* True if the view has all the components of its source, in order. */
bool burin_views_whole_source(const burin_module *m, const burin_view *view);

/* True if the instruction is componentwise, as a bitcast is only between equal widths. */
static inline bool burin_keeps_components(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) != BURIN_OP_BITCAST)
        return burin_is(m, ref, BURIN_COMPONENTWISE);
    return burin_value_info(m, ref).rows == burin_value_info(m, burin_arg(m, ref, 0)).rows;
}

/* Returns the operation that patterns match an instruction as. */
static inline burin_op burin_rule_op(burin_op op)
{
    if (op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE)
        return BURIN_OP_CONSTRUCT;
    return op == BURIN_OP_VECTOR_TIMES_SCALAR ? BURIN_OP_FMUL : op;
}

/* True for the operations that a view looks through. */
static inline bool burin_moves_components(burin_op op)
{
    return op == BURIN_OP_SHUFFLE || op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT ||
           op == BURIN_OP_EXTRACT || op == BURIN_OP_CONST_COMPOSITE;
}

#endif
