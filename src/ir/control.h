/* Structured control flow. Control flow is a tree, laid out flat: a function is one list, in which
 * markers open, divide and close constructs. A walk is then a plain loop, and a whole construct
 * moves in constant time.
 *
 *     body    params  region                            end
 *     block           region                            end  params
 *     if c            region  else              region  end  params
 *     loop v  params  region  continue  params  region  end  params
 *     switch s   { case values v  params  region }      end  params
 *
 * A region is instructions and constructs, the last of them a terminator. A marker that has params
 * is a label (but for `body`), and an edge gives one value for each: a jump, or `loop` and `case`
 * themselves, for the way in. A jump names a label of a construct that encloses it:
 *
 *     end       from anywhere inside
 *     continue  from the loop's first region
 *     case      the next one, from the case before
 *     loop      only as the terminator of its continue region
 *
 * Nothing else leaves a continue region, but for a jump_if to the loop's end just ahead of that
 * terminator, or a jump there in its place.
 *
 * A value is in scope from its definition to the end of its region; a loop's params are in scope in
 * both of its regions. So every use follows its definition in the list. */
#ifndef BURIN_IR_CONTROL_H
#define BURIN_IR_CONTROL_H

#include "ir/build.h"

/* SPIR-V's universal limit on the nesting of constructs. */
enum { BURIN_MAX_NESTING = 1023 };

/* Returns the next marker of the same construct. The markers form a ring. */
static inline burin_ref burin_peer(const burin_module *m, burin_ref marker)
{
    return burin_at(m, marker)->peer;
}

/* Returns the `body` marker that opens a function. */
static inline burin_ref burin_body(const burin_module *m, burin_ref func)
{
    return burin_at(m, func)->func.body;
}

/* True if `op` is the first marker of a construct or of a function. */
static inline bool burin_opens_construct(burin_op op)
{
    return op == BURIN_OP_IF || op == BURIN_OP_LOOP || op == BURIN_OP_SWITCH ||
           op == BURIN_OP_BLOCK || op == BURIN_OP_BODY;
}

/* Returns the `end` of the construct that a marker belongs to. The peer of that is the opening
 * marker. */
static inline burin_ref burin_end_of(const burin_module *m, burin_ref marker)
{
    while (marker > BURIN_POISON && burin_op_of(m, marker) != BURIN_OP_END)
        marker = burin_peer(m, marker);
    return marker;
}

/* Returns the position of an edge's first value among its operands. */
static inline uint32_t burin_first_value(const burin_module *m, burin_ref edge)
{
    burin_op op = burin_op_of(m, edge);
    return (uint32_t)(op != BURIN_OP_LOOP) + (op == BURIN_OP_JUMP_IF);
}

/* True if `ref` gives values to the params of a label. */
static inline bool burin_is_edge(const burin_module *m, burin_ref ref)
{
    burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_JUMP || op == BURIN_OP_JUMP_IF || op == BURIN_OP_LOOP ||
           op == BURIN_OP_CASE;
}

/* True if `ref` is the jump that repeats a loop. */
static inline bool burin_is_back_edge(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_JUMP &&
           burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_LOOP;
}

/* Returns the label that an edge leads to. */
static inline burin_ref burin_target_of(const burin_module *m, burin_ref edge)
{
    return burin_is(m, edge, BURIN_IS_JUMP) ? burin_arg(m, edge, 0) : edge;
}

/* Returns the value that an edge gives to param `index` of its label. */
static inline burin_ref burin_edge_value(const burin_module *m, burin_ref edge, uint32_t index)
{
    return burin_arg(m, edge, burin_first_value(m, edge) + index);
}

/* Loops over every node of a function, in order, from its `body` to its `end`. */
#define burin_for_body(ref, m, func)                                                               \
    for (burin_ref ref = burin_body(m, func); (ref) && !burin_failed(m);                           \
         (ref) = burin_walk_on(m, ref))

/* A marker, a param, a jump, a return, `unreachable` or a call. */
static inline bool burin_is_control(burin_op op)
{
    return burin_op_is(op, BURIN_IS_CONTROL);
}

/* Returns the first control instruction after `ref`, or 0 at the end of the function. */
static inline burin_ref burin_next_control(const burin_module *m, burin_ref ref)
{
    do
        ref = burin_walk_on(m, ref);
    while (!burin_is(m, ref, BURIN_IS_CONTROL) && ref);
    return ref;
}

/* The same, but it resolves the operands of all that it passes or gives, if anything has been
 * replaced since the module's `replaced_count` was `settled`. */
static inline burin_ref burin_resolve_to_control(const burin_module *m, burin_ref ref,
                                                 uint32_t settled)
{
    if (m->replaced_count == settled)
        return burin_next_control(m, ref);
    do {
        ref = burin_walk_on(m, ref);
        burin_resolve_args(m, ref);
    } while (!burin_is(m, ref, BURIN_IS_CONTROL) && ref);
    return ref;
}

/* Loops over a function's control instructions, and resolves all operands on the way. It is for
 * passes that replace values. */
#define burin_for_resolved_control(ref, m, func)                                                   \
    for (burin_ref ref = burin_body(m, func), ref##_settled = (m)->replaced_count;                 \
         (ref) && !burin_failed(m); (ref) = burin_resolve_to_control(m, ref, ref##_settled))

/* Loops over a function's control instructions, for passes that replace no values. */
#define burin_for_control(ref, m, func)                                                            \
    for (burin_ref ref = burin_body(m, func); (ref) && !burin_failed(m);                           \
         (ref) = burin_next_control(m, ref))

/* Loops from `first` up to, but not including, `stop`. */
#define burin_for_insts(ref, m, first, stop)                                                       \
    for (burin_ref ref = (first); (ref) != (stop) && !burin_failed(m);                             \
         (ref) = burin_walk_on(m, ref))

/* Loops over the params of a label. */
#define burin_for_params(param, m, label)                                                          \
    for (burin_ref param = burin_next(m, label); burin_op_of(m, param) == BURIN_OP_PARAM;          \
         (param) = burin_next(m, param))

/* Loops over the markers of a construct after the opening one, including `end`. */
#define burin_for_parts(part, m, opener)                                                           \
    for (burin_ref part = burin_peer(m, opener); (part) != (opener); (part) = burin_peer(m, part))

/* Returns the first node after `marker` that is not a param. */
burin_ref burin_after_params(const burin_module *m, burin_ref marker);

/* Returns the marker that a param belongs to. */
static inline burin_ref burin_label_of_param(const burin_module *m, burin_ref param)
{
    while (burin_op_of(m, param) == BURIN_OP_PARAM)
        param = burin_prev(m, param);
    return param;
}

/* Adds and returns a new last param of a label. The caller must give each edge a value for it. */
burin_ref burin_add_param(burin_module *m, burin_ref label, burin_ref type);

/* Replaces the label's params by the values that this edge gives them. */
void burin_bind_params(burin_module *m, burin_ref label, burin_ref edge);

/* Resolves every forwarded operand in the function. */
void burin_resolve_function(burin_module *m, burin_ref func);

/* Copies `first` to `last`, which hold whole constructs, to just ahead of `before`. `map` has an
 * entry for each node of the module, all 0 but for those that the caller wants substituted; the
 * copies are entered in it. */
void burin_clone_range(burin_module *m, burin_ref first, burin_ref last, burin_ref before,
                       burin_ref *map);

/* Makes every use lexical, given that its definition dominates it, by passing values out through
 * labels. Otherwise returns the value that is used where it is not defined. Values' marks must be
 * 0. */
burin_ref burin_repair_scopes(burin_module *m, burin_ref func);

#endif
