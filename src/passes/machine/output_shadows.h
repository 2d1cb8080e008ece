/* Local variables that follow the outputs that a function reads back, one for each component. */
#ifndef BURIN_PASSES_MACHINE_OUTPUT_SHADOWS_H
#define BURIN_PASSES_MACHINE_OUTPUT_SHADOWS_H

#include "passes/machine/machine.h"

typedef struct burin_output_shadow {
    uint32_t key;
    bool is_per_vertex;
    burin_ref type, var;
} burin_output_shadow;

typedef struct burin_output_shadows {
    BURIN_VECTOR(burin_output_shadow) all;
    uint32_t vertices; /* How many vertices have shadows, or 0 for just the invocation's own. */
} burin_output_shadows;

static inline bool burin_accesses_output(burin_op op)
{
    return burin_is_io_intrinsic(op) && burin_intrinsic_mode(op) == BURIN_MODE_OUTPUT;
}

static inline bool burin_accesses_vertex_output(burin_op op)
{
    return op == BURIN_OP_LOAD_PER_VERTEX_OUTPUT || op == BURIN_OP_STORE_PER_VERTEX_OUTPUT;
}

/* Finds the components that `func` loads. Returns false, with an error from `pass`, if it cannot.
 */
bool burin_list_output_shadows(burin_module *m, burin_ref func, const char *pass,
                               burin_output_shadows *shadows);

/* Builds a local variable that holds `type`, or an array of `count` such if that is not 0. */
burin_ref burin_local_array(burin_builder *b, burin_ref type, uint32_t count);

/* Builds new variables for all of them. */
void burin_declare_output_shadows(burin_builder *b, burin_output_shadows *shadows,
                                  uint32_t vertices);

/* Builds, and returns, what a load of an output gives. */
burin_ref burin_load_output_shadows(burin_builder *b, const burin_output_shadows *shadows,
                                    burin_ref load);

/* Builds what a store to an output does to its shadows. */
void burin_store_output_shadows(burin_builder *b, const burin_output_shadows *shadows,
                                burin_ref store);

#endif
