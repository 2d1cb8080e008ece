/* Expansions of operations across components into componentwise ones. The operands must be plain
 * numbers. The new code goes just before the instruction, and inherits its flags. */
#ifndef BURIN_PASSES_LOWER_FORMULAS_H
#define BURIN_PASSES_LOWER_FORMULAS_H

#include "ir/builder.h"
#include "passes/context.h"

/* Builds and returns the value of a matrix or geometric operation. Returns 0 for any other. */
burin_ref burin_expand_geometry(burin_module *m, burin_ref inst);

/* Builds and returns the value of a pack, an unpack or an integer dot product. Returns 0 for any
 * other operation. */
burin_ref burin_expand_packing(const burin_pass_context *c, burin_ref inst);

/* Builds pack_half2x16 or unpack_half2x16, whichever gives `type`, from the forms on scalars. */
burin_ref burin_split_halves(burin_builder *b, burin_ref type, burin_ref operand);

/* Builds extract_dynamic or insert_dynamic as selects. Returns 0 if the vector may only be stored.
 */
burin_ref burin_expand_dynamic_index(burin_builder *b, burin_ref inst);

/* Returns floats at the width of `type`, and builds nothing if they have it already. */
static inline burin_ref burin_resize_float(burin_builder *b, burin_ref type, burin_ref value)
{
    return burin_type_of(b->m, value) == type ? value : burin_f2f(b, type, value);
}

#endif
