/* What the lowerings of number types share. Each works in two steps. The first leaves values of a
 * width only moved, loaded, stored and converted. The second, in removal.h, takes the type away. */
#ifndef BURIN_PASSES_LOWER_NUMERIC_NUMERIC_H
#define BURIN_PASSES_LOWER_NUMERIC_NUMERIC_H

#include "ir/ir.h"
#include "passes/context.h"
#include "target/target.h"

/* A set of these is a target's integer_widths, and then its float_widths. */
enum burin_width {
    BURIN_INT8 = 1 << 0,
    BURIN_INT16 = 1 << 1,
    BURIN_INT32 = 1 << 2,
    BURIN_INT64 = 1 << 3,
    BURIN_HALF = 1 << 4,
    BURIN_FLOAT = 1 << 5,
    BURIN_DOUBLE = 1 << 6,
    BURIN_NARROW_WIDTHS = BURIN_INT8 | BURIN_INT16 | BURIN_HALF,
    BURIN_WIDE_WIDTHS = BURIN_INT64 | BURIN_DOUBLE,
};

/* Of a scalar, vector or matrix type; otherwise 0. */
static inline unsigned burin_width_of(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    return burin_is_integer(info) ? info.bits / 8U : info.kind == BURIN_CLASS_FLOAT ? info.bits : 0;
}

static inline unsigned burin_lacking_widths(const burin_target *target)
{
    return ~(target->integer_widths | target->float_widths * BURIN_HALF) &
           (BURIN_NARROW_WIDTHS | BURIN_WIDE_WIDTHS);
}

/* The traits of a type that holds these narrow widths. */
static inline uint16_t burin_traits_of_widths(unsigned widths)
{
    return (widths & BURIN_INT8 ? BURIN_HOLDS_INT8 : 0) |
           (widths & BURIN_INT16 ? BURIN_HOLDS_INT16 : 0) |
           (widths & BURIN_HALF ? BURIN_HOLDS_FLOAT16 : 0);
}

/* All that the module has, and perhaps some that it had. */
unsigned burin_widths_in(const burin_module *m);

/* Those of an instruction's result and operands. */
unsigned burin_widths_at(const burin_module *m, burin_ref ref);

/* "64-bit integers" and the like, for the first in the set. */
const char *burin_width_name(unsigned widths);

/* Puts a replacement for `ref` just ahead of it, and returns that; or returns `ref`, if it has
 * changed or removed that; or 0, to leave it alone. */
typedef burin_ref burin_rewrite_rule(burin_pass_context *c, burin_ref ref, void *state);

/* Offers every instruction to the rule, and then all that the rule has emitted. */
bool burin_rewrite_all(burin_pass_context *c, burin_rewrite_rule *rule, void *state);

/* These go just ahead of `before`, and look through what they can. */
burin_ref burin_unsigned_type(burin_module *m, unsigned bits, unsigned lanes);
burin_ref burin_cast_to(burin_pass_context *c, burin_ref before, burin_ref value, burin_ref type);
burin_ref burin_member_of(burin_module *m, burin_ref before, burin_ref composite, uint32_t index);
burin_ref burin_composite_of(burin_module *m, burin_ref before, burin_ref type,
                             const burin_ref *members, uint32_t count);
burin_ref burin_choice_of(burin_module *m, burin_ref before, burin_ref condition, burin_ref then,
                          burin_ref otherwise);
burin_ref burin_repeated_const(burin_module *m, burin_ref type, uint64_t bits);

/* An integer scalar or vector at another width, with an unsigned type. */
burin_ref burin_resize_integer(burin_pass_context *c, burin_ref before, burin_ref value,
                               unsigned bits, bool is_signed);

/* A scalar, vector or matrix of 32-bit floats, in the same shape. */
burin_ref burin_float_type_like(burin_module *m, burin_ref type);

/* Recipes round to nearest and keep denormals. False, and a failure if the target needs the
 * lowering, when the module asks otherwise of floats of this width. */
bool burin_rounds_as_usual(burin_pass_context *c, unsigned width);

/* Expands the arithmetic that SPIR-V lacks, if any of it has these widths. */
bool burin_expand_internal_at(burin_pass_context *c, unsigned widths);

/* bit_size.c: does the operation read this operand, if it is an integer, as signed? */
bool burin_reads_signed(burin_op op, uint32_t operand);

/* spec_ops.c: takes integers of these widths out of the specialisation expressions that it can. */
bool burin_widen_spec_ops(burin_module *m, unsigned widths);

/* operands.c: does that, makes ordinary instructions of the other expressions that have these
 * widths, and gives indices and selectors 32 bits. */
bool burin_prepare_operands(burin_pass_context *c, unsigned widths);

/* subgroups.c: a rule for subgroup operations on 64-bit numbers, with the widths as its state. */
burin_rewrite_rule burin_split_subgroup_operation;

/* Does it give another invocation's value, as it is? */
bool burin_is_subgroup_move(burin_op op);

/* Where that value stands among the operands of such a move, or of a test for equality. */
static inline uint32_t burin_subgroup_value_index(burin_op op)
{
    return op != BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR &&
           op != BURIN_OP_SUBGROUP_READ_INVOCATION_KHR && op != BURIN_OP_SUBGROUP_ALL_EQUAL_KHR;
}

#endif
