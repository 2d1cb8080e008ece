/* Notes are what rides along with a record besides its flags: decorations, member names and
 * control hints. Each is interned and points to the one before, so equal lists are equal refs. */
#ifndef BURIN_IR_DECORATIONS_H
#define BURIN_IR_DECORATIONS_H

#include "ir/module.h"

#define BURIN_NO_DECORATION UINT32_MAX
#define BURIN_NO_MEMBER UINT32_MAX

/* Starts a note that follows `decorations`. Append its other operands, then finish it. */
burin_ref burin_start_decoration(burin_module *m, burin_op op, burin_ref decorations);
burin_ref burin_finish_decoration(burin_module *m, burin_ref note);

/* Returns the list `decorations` with one more decoration, which has the literal `value` unless
 * that is BURIN_NO_DECORATION. */
burin_ref burin_with_decoration(burin_module *m, burin_ref decorations, uint32_t kind,
                                uint32_t value);

/* Add a decoration to a record that is not interned: one with no operand, or with one literal. */
void burin_decorate(burin_module *m, burin_ref ref, uint32_t decoration);
void burin_decorate_with(burin_module *m, burin_ref ref, uint32_t decoration, uint32_t value);

/* Withholds every freedom from a float operation, from drivers as well as from passes. */
void burin_make_exact(burin_module *m, burin_ref ref);

static inline bool burin_is_member_decoration(const burin_module *m, burin_ref note)
{
    burin_op op = burin_op_of(m, note);
    return burin_category_of(op) == BURIN_CATEGORY_MEMBER_DECORATE || op == BURIN_OP_MEMBER_NAME;
}

/* Which decoration it is, of the record or of a member; or BURIN_NO_DECORATION. */
static inline uint32_t burin_decoration_kind(const burin_module *m, burin_ref note)
{
    burin_op op = burin_op_of(m, note);
    if (burin_category_of(op) != BURIN_CATEGORY_DECORATE &&
        burin_category_of(op) != BURIN_CATEGORY_MEMBER_DECORATE)
        return BURIN_NO_DECORATION;
    return burin_literal_arg(m, note, burin_is_member_decoration(m, note) ? 2 : 1);
}

/* False only if nothing in the module has this decoration. */
static inline bool burin_may_be_decorated(const burin_module *m, uint32_t decoration)
{
    return decoration >= 64 || m->decorations_seen >> decoration & 1;
}

/* The first note that puts this decoration on the record or on a member, or 0. */
burin_ref burin_find_decoration(const burin_module *m, burin_ref ref, uint32_t decoration);

static inline bool burin_is_decorated(const burin_module *m, burin_ref ref, uint32_t decoration)
{
    return burin_may_be_decorated(m, decoration) && burin_find_decoration(m, ref, decoration);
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

/* The same for a variable, or a member of the block that it holds. */
bool burin_is_decorated_anywhere(const burin_module *m, burin_ref var, uint32_t decoration);

/* Which built-in it is, or BURIN_NO_DECORATION. */
uint32_t burin_built_in_of(const burin_module *m, burin_ref ref);

#endif
