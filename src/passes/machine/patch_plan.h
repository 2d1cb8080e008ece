/* What split-patch-function finds out about a tessellation control shader before it changes it. */
#ifndef BURIN_PASSES_MACHINE_PATCH_PLAN_H
#define BURIN_PASSES_MACHINE_PATCH_PLAN_H

#include "passes/machine/machine.h"

enum { BURIN_MAX_PHASES = 64, BURIN_MAX_PATCH_SIZE = 32 };

typedef struct burin_patch_plan {
    burin_module *m;
    burin_ref func;
    uint32_t size; /* How many invocations a patch has, or 0 if that is not known. */

    /* A phase runs from after one of these to just before the next. The first and the last are the
     * function's markers, and the others its barriers. */
    burin_ref bounds[BURIN_MAX_PHASES + 1];
    uint32_t phase_count;

    /* The end of the last statement that stores to a control point, or 0; and its phase. */
    burin_ref last_vertex_store;
    uint32_t last_vertex_phase;

    /* Whether it takes all the invocations, in turn, to compute one control point; or the patch's
     * own outputs. */
    bool vertices_need_all, patch_needs_all;
    /* Which of the two functions writes to buffers and images. */
    bool vertices_have_effects;

    uint8_t *phases;    /* By instruction. */
    burin_refs carried; /* The values that a later phase needs, in their order. */
} burin_patch_plan;

/* Returns false, with an error, if the function cannot be split. */
bool burin_plan_patch(burin_patch_plan *p);

/* True if it changes what is outside the invocation and the patch. */
bool burin_has_outside_effect(const burin_module *m, burin_ref inst);

static inline bool burin_is_invocation_id(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_SYSTEM_VALUE &&
           burin_literal_arg(m, value, 0) == BURIN_BUILT_IN_INVOCATION_ID;
}

/* True for a value that no variable can hold, so that a later phase must compute it again. */
static inline bool burin_is_recomputed(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_SYSTEM_VALUE ||
           burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE;
}

#endif
