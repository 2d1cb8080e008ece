/* What undef-to-zero shares with the final check of machine level. */
#ifndef BURIN_PASSES_LOWER_UNDEF_TO_ZERO_H
#define BURIN_PASSES_LOWER_UNDEF_TO_ZERO_H

#include "ir/module.h"

/* True if one of the instruction's operands is undefined, and of a type that has a zero. */
bool burin_takes_undefined_value(const burin_module *m, burin_ref inst);

#endif
