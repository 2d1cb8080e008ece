/* Finds the loads and stores of a built-in, whether it is a variable or a member of a block. */
#ifndef BURIN_ANALYSIS_BUILT_IN_ACCESSES_H
#define BURIN_ANALYSIS_BUILT_IN_ACCESSES_H

#include "ir/module.h"

typedef struct burin_built_in_accesses {
    burin_refs loads, stores; /* Those that access just the built-in, and are not volatile. */
    bool has_others;          /* There is some other use, which may read or write it. */
} burin_built_in_accesses;

/* Returns the accesses, in any function, to the built-in that `entry` lists in this storage class.
 * The lists are in scratch memory. */
burin_built_in_accesses burin_find_built_in_accesses(burin_module *m, burin_ref entry,
                                                     uint32_t storage, uint32_t built_in);

/* True if some code may write this output. Being declared is not enough, since glslang puts every
 * built-in in its block. */
bool burin_writes_built_in(burin_module *m, burin_ref entry, uint32_t built_in);

#endif
