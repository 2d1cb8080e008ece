#ifndef BURIN_PASSES_LOWER_BOOLS_H
#define BURIN_PASSES_LOWER_BOOLS_H

#include "ir/module.h"

/* True for a param, a move or logic whose result is a boolean, which lower-bools leaves none of. */
bool burin_holds_bool(const burin_module *m, burin_ref ref);

#endif
