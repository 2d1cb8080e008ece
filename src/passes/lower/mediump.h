/* The parts of lower-mediump that other passes share. */
#ifndef BURIN_PASSES_LOWER_MEDIUMP_H
#define BURIN_PASSES_LOWER_MEDIUMP_H

#include "passes/context.h"

/* Returns the 16-bit form of a scalar or vector type, and declares its capability. */
burin_ref burin_mediump_type(burin_module *m, burin_ref type);

/* Returns `value` at 16 bits. Any conversion goes just before `before`. */
burin_ref burin_narrow_to_mediump(burin_pass_context *c, burin_ref before, burin_ref value);

/* Narrows the operands of `ref`, and makes `ref` widen the result of a 16-bit copy. */
void burin_compute_at_mediump(burin_pass_context *c, burin_ref ref);

/* True for a 32-bit or boolean scalar or vector, unless it is a constant outside 16 bits' range. */
bool burin_fits_mediump(const burin_module *m, burin_ref value);

#endif
