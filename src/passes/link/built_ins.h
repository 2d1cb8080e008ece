/* Constant propagation for built-in inputs. */
#ifndef BURIN_PASSES_LINK_BUILT_INS_H
#define BURIN_PASSES_LINK_BUILT_INS_H

#include "passes/link/stage.h"

/* Replaces each load of a scalar built-in input by `value`. Returns whether there was any. */
bool burin_fix_built_in(burin_link_stage *stage, uint32_t built_in, uint32_t value);

#endif
