/* What the two parts of lower-math share, and what the final check asks of it. */
#ifndef BURIN_PASSES_LOWER_MATH_MATH_H
#define BURIN_PASSES_LOWER_MATH_MATH_H

#include "ir/builder.h"
#include "passes/context.h"

/* Replaces the operations of these classes, which are a set of BURIN_MATH_CLASS_NAMES. */
bool burin_lower_math_classes(burin_pass_context *c, uint32_t classes);

/* True if the instruction is in one of the classes that the target lacks. */
bool burin_math_is_lacking(const burin_pass_context *c, burin_ref inst);

/* True if the target's features take the operation away, or do not grant it. */
bool burin_lacks_feature_for(const burin_pass_context *c, burin_op op);

/* Builds an unordered comparison from ordered ones, or a test for NaN or infinity of at most 32
 * bits. Returns 0 for any other operation. */
burin_ref burin_expand_comparison(burin_builder *b, burin_op op, burin_ref x, burin_ref y);

/* Builds the upper half of a product, with an unsigned type. */
burin_ref burin_expand_high_product(burin_builder *b, burin_ref x, burin_ref y, bool is_signed);

/* Builds both results of a carry, a borrow or an extended product. */
burin_ref burin_expand_double_width(burin_builder *b, burin_ref inst, bool has_high_products);

/* Builds `op`, which is modf or frexp, stores its second result, and returns the first. */
burin_ref burin_expand_stored_part(burin_builder *b, burin_op op, burin_ref x, burin_ref pointer);

#endif
