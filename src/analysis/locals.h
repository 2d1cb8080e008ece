/* The loads and stores of each local aggregate that is still in memory. */
#ifndef BURIN_ANALYSIS_LOCALS_H
#define BURIN_ANALYSIS_LOCALS_H

#include "ir/module.h"

typedef struct burin_local {
    burin_ref var;
    burin_refs loads, stores;
    bool has_other_uses; /* Its address escapes, or an access is volatile. */
} burin_local;

typedef BURIN_VECTOR(burin_local) burin_locals;

/* Returns the function's local aggregates with their accesses, in scratch memory. It overwrites the
 * marks of the function's variables. */
burin_locals burin_list_locals(burin_module *m, burin_ref func);

#endif
