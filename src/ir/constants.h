/* Constants and undefined values. They are interned, and belong to no function. */
#ifndef BURIN_IR_CONSTANTS_H
#define BURIN_IR_CONSTANTS_H

#include "ir/module.h"

/* Returns a scalar constant of `type`. Bits beyond the type's width are dropped. */
burin_ref burin_const(burin_module *m, burin_ref type, uint64_t bits);

/* Returns the constant `true` or `false`. */
burin_ref burin_const_bool(burin_module *m, bool value);

/* Returns an unsigned 32-bit constant. */
burin_ref burin_const_u32(burin_module *m, uint32_t value);

/* Returns a scalar or vector of `type` with these bits in every component. */
burin_ref burin_const_splat(burin_module *m, burin_ref type, uint64_t bits);

/* The same for a float type, with `value` rounded to nearest even. */
burin_ref burin_const_float(burin_module *m, burin_ref type, double value);

/* Returns a composite constant. Each member must be a constant or undefined. */
burin_ref burin_const_composite(burin_module *m, burin_ref type, const burin_ref *members,
                                uint32_t count);

/* Returns the all-zero constant of `type`. Scalars, vectors and matrices get explicit zeros, so
 * that each value has one form. */
burin_ref burin_const_null(burin_module *m, burin_ref type);

/* Returns the undefined value of `type`. */
burin_ref burin_undef(burin_module *m, burin_ref type);

/* Returns a member of a constant or undefined composite, or 0 if it is not known. */
burin_ref burin_const_member(burin_module *m, burin_ref composite, uint32_t index);

/* Returns the bits of a const, or the default bits of a spec_const. */
static inline uint64_t burin_const_bits(const burin_module *m, burin_ref constant)
{
    const burin_inst *inst = burin_at(m, constant);
    return (uint64_t)inst->bits.high << 32 | inst->bits.low;
}

/* True if `value` is an `undef`. */
static inline bool burin_is_undef(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_UNDEF;
}

/* True if `value` is an integer constant that is below 2^31 and not negative when read as signed.
 * It is then stored in `*index`. */
static inline bool burin_known_index(const burin_module *m, burin_ref value, uint32_t *index)
{
    if (burin_op_of(m, value) != BURIN_OP_CONST)
        return false;
    unsigned width = burin_at(m, burin_type_of(m, value))->info.bits;
    *index = burin_at(m, value)->bits.low;
    return !(burin_const_bits(m, value) >> (width && width < 32 ? width - 1 : 31));
}

#endif
