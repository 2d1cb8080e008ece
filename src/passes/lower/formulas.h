/* Expansions of operations across components into componentwise ones. The operands must be plain
 * numbers, and `b` must insert before the instruction. */
#ifndef BURIN_PASSES_LOWER_FORMULAS_H
#define BURIN_PASSES_LOWER_FORMULAS_H

#include "ir/builder.h"
#include "passes/context.h"

/* Builds and returns the value of a matrix or geometric operation. Returns 0 for any other. */
burin_ref burin_expand_geometry(burin_builder *b, burin_ref inst);

/* Builds and returns the value of a pack, an unpack or an integer dot product. Returns 0 for any
 * other operation. */
burin_ref burin_expand_packing(const burin_pass_context *c, burin_builder *b, burin_ref inst);

#endif
