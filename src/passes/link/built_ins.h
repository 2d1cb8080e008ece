/* The uses of a built-in, whether it is a variable or a member of a block. */
#ifndef BURIN_PASSES_LINK_BUILT_INS_H
#define BURIN_PASSES_LINK_BUILT_INS_H

#include "passes/link/stage.h"

typedef struct burin_built_in_uses {
    burin_refs loads, stores; /* Of it alone. */
    bool has_others;          /* Any other use, which may read or write it. */
} burin_built_in_uses;

burin_built_in_uses burin_find_built_in(burin_module *m, uint32_t storage, uint32_t built_in);

/* Replaces each load of a scalar input by a constant. True if there was any. */
bool burin_fix_built_in(burin_module *m, uint32_t built_in, uint32_t value);

#endif
