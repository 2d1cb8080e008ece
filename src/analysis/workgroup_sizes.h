/* Finds the workgroup size with which each function runs. */
#ifndef BURIN_ANALYSIS_WORKGROUP_SIZES_H
#define BURIN_ANALYSIS_WORKGROUP_SIZES_H

#include "ir/module.h"

typedef struct burin_function_size {
    burin_ref func;
    burin_ref size[3]; /* All 0 unless every entry point that reaches it has this size. */
    bool is_reached;
} burin_function_size;

typedef BURIN_VECTOR(burin_function_size) burin_function_sizes;

/* Returns an item for every function, callees first, in scratch memory. */
burin_function_sizes burin_workgroup_sizes_by_function(burin_module *m);

#endif
