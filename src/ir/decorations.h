/* Decorations, which here include member names and control hints. A node's decorations are a linked
 * list of interned nodes, so equal lists are equal refs. */
#ifndef BURIN_IR_DECORATIONS_H
#define BURIN_IR_DECORATIONS_H

#include "ir/module.h"

#define BURIN_NO_DECORATION UINT32_MAX
#define BURIN_NO_MEMBER UINT32_MAX

/* Returns a new decoration that extends the list `decorations`. Append its other operands, then
 * finish it. */
burin_ref burin_start_decoration(burin_module *m, burin_op op, burin_ref decorations);

/* Interns such a decoration, and returns the extended list. */
burin_ref burin_finish_decoration(burin_module *m, burin_ref decoration);

/* Returns the list `decorations` with one more decoration, which has the literal `value` unless
 * that is BURIN_NO_DECORATION. */
burin_ref burin_with_decoration(burin_module *m, burin_ref decorations, uint32_t kind,
                                uint32_t value);

/* Gives one member of a struct type that is not finished an Offset decoration. */
void burin_set_member_offset(burin_module *m, burin_ref type, uint32_t member, uint32_t offset);

/* Adds a decoration without operands to a node that is not interned. */
void burin_decorate(burin_module *m, burin_ref ref, uint32_t kind);

/* The same, for a decoration with one literal. */
void burin_decorate_with(burin_module *m, burin_ref ref, uint32_t kind, uint32_t value);

/* Forbids passes and drivers to contract, reassociate or otherwise relax a float operation. */
void burin_make_exact(burin_module *m, burin_ref ref);

/* True if the decoration applies to one member of a struct. */
static inline bool burin_is_member_decoration(const burin_module *m, burin_ref decoration)
{
    burin_op op = burin_op_of(m, decoration);
    return burin_category_of(op) == BURIN_CATEGORY_MEMBER_DECORATE || op == BURIN_OP_MEMBER_NAME;
}

/* Returns SPIR-V's number for a decoration, or BURIN_NO_DECORATION for a name or a hint. */
static inline uint32_t burin_decoration_kind(const burin_module *m, burin_ref decoration)
{
    burin_op op = burin_op_of(m, decoration);
    if (burin_category_of(op) != BURIN_CATEGORY_DECORATE &&
        burin_category_of(op) != BURIN_CATEGORY_MEMBER_DECORATE)
        return BURIN_NO_DECORATION;
    return burin_literal_arg(m, decoration, burin_is_member_decoration(m, decoration) ? 2 : 1);
}

/* Adds a kind to the module's summary of the decorations that it may contain. */
static inline void burin_track_decoration(burin_module *m, uint32_t kind)
{
    if (kind < 64)
        m->decorations_seen |= UINT64_C(1) << kind;
}

/* False only if nothing in the module has this decoration. */
static inline bool burin_may_be_decorated(const burin_module *m, uint32_t kind)
{
    return kind >= 64 || m->decorations_seen >> kind & 1;
}

/* Returns the first decoration of this kind on a node or on any of its members, or 0. */
burin_ref burin_find_decoration(const burin_module *m, burin_ref ref, uint32_t kind);

/* True if the node or any of its members has this decoration. */
static inline bool burin_is_decorated(const burin_module *m, burin_ref ref, uint32_t kind)
{
    return burin_may_be_decorated(m, kind) && burin_find_decoration(m, ref, kind);
}

/* Returns the decoration of this kind on one member of a struct, or 0. A `member` of
 * BURIN_NO_MEMBER means `ref` itself. */
burin_ref burin_find_member_decoration(const burin_module *m, burin_ref ref, uint32_t member,
                                       uint32_t kind);

/* Returns the first literal of that decoration; 1 if it has no operands; or `otherwise` if there is
 * no such decoration. */
uint32_t burin_get_member_decoration(const burin_module *m, burin_ref ref, uint32_t member,
                                     uint32_t kind, uint32_t otherwise);

/* The same for a decoration of `ref` itself. */
static inline uint32_t burin_get_decoration(const burin_module *m, burin_ref ref, uint32_t kind,
                                            uint32_t otherwise)
{
    return burin_get_member_decoration(m, ref, BURIN_NO_MEMBER, kind, otherwise);
}

/* True if a variable, the block that it holds or a member of that has this decoration. */
bool burin_is_decorated_anywhere(const burin_module *m, burin_ref var, uint32_t kind);

/* Returns the built-in that a node is, or BURIN_NO_DECORATION. */
uint32_t burin_built_in_of(const burin_module *m, burin_ref ref);

#endif
