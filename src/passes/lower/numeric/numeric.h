/* Numeric type legalization: what its passes share. Each pass works in two steps. The first expands
 * arithmetic, so that values of a type are only moved, loaded, stored and converted. The second, in
 * removal.h, removes the type. */
#ifndef BURIN_PASSES_LOWER_NUMERIC_NUMERIC_H
#define BURIN_PASSES_LOWER_NUMERIC_NUMERIC_H

#include "ir/rewrite.h"
#include "ir/subgroups.h"
#include "passes/context.h"
#include "target/target.h"

/* A "width" is a numeric type without regard to sign or shape. A set of them is a target's
 * integer_widths, and then its float_widths. */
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

/* Returns the width of a scalar, vector or matrix type; otherwise 0. */
static inline unsigned burin_width_of(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    return burin_is_integer(info) ? info.bits / 8U : info.kind == BURIN_CLASS_FLOAT ? info.bits : 0;
}

/* Returns the widths that the target has no arithmetic for. */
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

/* Returns all the widths that the module has, and perhaps some that it no longer uses. */
static inline unsigned burin_widths_in(const burin_module *m)
{
    return m->integer_bits_seen / 8U | m->float_bits_seen;
}

/* Returns the widths of an instruction's result and operands. */
unsigned burin_widths_at(const burin_module *m, burin_ref ref);

/* True if the instruction divides 1 by a float. */
bool burin_is_reciprocal(burin_module *m, burin_ref ref);

/* Returns a name such as "64-bit integers" for the first width in the set. */
const char *burin_width_name(unsigned widths);

/* The options of burin_replace_each() for these passes. An expansion may itself need expanding, and
 * must not run at relaxed precision. */
enum { BURIN_LEGALIZE = BURIN_REVISIT | BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME };

/* As burin_cast(), but it also looks through bitcasts and folds constants. */
burin_ref burin_cast_and_fold(burin_pass_context *c, burin_builder *b, burin_ref type,
                              burin_ref value);

/* Returns an integer scalar or vector extended or truncated to `bits`, with an unsigned type. */
burin_ref burin_resize_integer(burin_pass_context *c, burin_builder *b, burin_ref value,
                               unsigned bits, bool is_signed);

/* Returns the scalar, vector or matrix type of 32-bit floats that has the same shape. */
burin_ref burin_float_type_like(burin_module *m, burin_ref type);

/* Expansions round to nearest and keep denormals. Returns false if the module's float controls ask
 * otherwise for this width, which is a failure if there is a target. */
bool burin_require_default_rounding(burin_pass_context *c, unsigned width);

/* Expands the arithmetic that SPIR-V lacks, if any of it has these widths. */
bool burin_expand_internal_at(burin_pass_context *c, unsigned widths);

/* bit_size.c: true if the operation reads this integer operand as signed. */
bool burin_reads_signed(burin_op op, uint32_t operand);

/* spec_ops.c: removes integers of these widths from specialization expressions where it can. */
bool burin_widen_spec_ops(burin_module *m, unsigned widths);

/* operands.c: calls burin_widen_spec_ops(), turns the remaining expressions that have these widths
 * into instructions, and resizes indices and switch selectors to 32 bits. Returns whether anything
 * changed. */
bool burin_prepare_operands(burin_pass_context *c, unsigned widths);

/* subgroups.c: builds and returns a subgroup operation on 64-bit numbers of these widths from
 * 32-bit ones. Returns 0 for any other instruction. */
burin_ref burin_split_subgroup_operation(burin_pass_context *c, burin_builder *b, burin_ref ref,
                                         unsigned widths);

#endif
