/* Finds the nodes of an optimised module that giving values to its specialization constants must
 * look at, so that each specialization can leave the rest alone. */
#ifndef BURIN_ANALYSIS_CONSTANT_REACH_H
#define BURIN_ANALYSIS_CONSTANT_REACH_H

#include "ir/module.h"

enum burin_reach_kind {
    BURIN_NOT_REACHED,
    /* An instruction that refers to a reached node, or to a value of a reached type. */
    BURIN_USES_REACHED,
    /* A specialization constant, a global that refers to one at any depth, or such an instruction
     * that may fold to a constant. */
    BURIN_REACHED,
};

typedef struct burin_constant_reach {
    const burin_module *original; /* Each specialization edits a clone of this. */
    const uint8_t *of;            /* By ref: a burin_reach_kind. */
    burin_refs declarations;      /* Those that are reached, in order. */
    burin_refs users;             /* The instructions that are reached or use what is, in order. */
    bool reaches_loop;            /* One may get a known trip count. */
    bool reaches_type;            /* Of a value other than a pointer. */
} burin_constant_reach;

/* Fills in `reach` from scratch memory. Returns false after a failure, or if the search would take
 * too long. */
bool burin_find_constant_reach(const burin_module *m, burin_constant_reach *reach);

/* True if an instruction of `m`, which is a clone of the original, is out of the constants' reach
 * and has not changed since, so that there is no point in simplifying it again. */
bool burin_is_as_loaded(const burin_constant_reach *reach, const burin_module *m, burin_ref ref);

#endif
