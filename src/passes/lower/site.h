/* A place at which a lowering writes code, and the small pieces that such code is made of. C leaves
 * the order of a call's arguments open, so at most one of them may emit anything. */
#ifndef BURIN_PASSES_LOWER_SITE_H
#define BURIN_PASSES_LOWER_SITE_H

#include "ir/ir.h"

typedef struct burin_site {
    burin_module *m;
    burin_ref before;
    /* What new arithmetic inherits. */
    unsigned flags;
    burin_ref fast_math; /* The note that says so, or 0. */
} burin_site;

/* For code that takes the place of `ref`, and has its precision and freedoms. */
burin_site burin_site_of(burin_module *m, burin_ref ref);

/* For code that an edge's values need. It cannot always stand just ahead of the edge. */
burin_site burin_site_of_edge(burin_module *m, burin_ref edge);

static inline burin_site burin_site_before(burin_module *m, burin_ref before)
{
    return (burin_site){.m = m, .before = before};
}

/* Operands that are 0 are left out. */
burin_ref burin_site_op(const burin_site *s, burin_op op, burin_ref type, burin_ref a, burin_ref b);

/* The result has the type of `a`. */
burin_ref burin_site_math(const burin_site *s, burin_op op, burin_ref a, burin_ref b);
burin_ref burin_site_math3(const burin_site *s, burin_op op, burin_ref a, burin_ref b, burin_ref c);

/* The result is a boolean for each component of `a`. */
burin_ref burin_site_test(const burin_site *s, burin_op op, burin_ref a, burin_ref b);

/* Chooses between two scalars or vectors, as every version of SPIR-V can. */
burin_ref burin_site_select(const burin_site *s, burin_ref condition, burin_ref a, burin_ref b);

/* One member or component; taken from whatever put it there, if that is plain to see. */
burin_ref burin_site_part(const burin_site *s, burin_ref composite, uint32_t index);

/* Neighbouring components of a vector. A scalar stands for any. */
burin_ref burin_site_slice(const burin_site *s, burin_ref vector, uint32_t first, uint32_t count);

/* A construct; or the one part, if that is of this type already. */
burin_ref burin_site_join(const burin_site *s, burin_ref type, const burin_ref *parts,
                          uint32_t count);

burin_ref burin_site_splat(const burin_site *s, burin_ref scalar, uint32_t lanes);
burin_ref burin_site_cast(const burin_site *s, burin_ref type, burin_ref value);
burin_ref burin_site_load(const burin_site *s, burin_ref pointer);

/* Joins a scalar's or vector's components with `op`, from the first to the last. */
burin_ref burin_site_reduce(const burin_site *s, burin_op op, burin_ref vector);

/* A scalar of any float type. */
burin_ref burin_float_constant(burin_module *m, burin_ref type, float value);

/* The component type of a scalar or vector, `lanes` times over. */
burin_ref burin_type_with_components(burin_module *m, burin_ref type, uint32_t lanes);

/* As burin_replace(), and hands on the name. */
void burin_replace_keeping_name(burin_module *m, burin_ref old, burin_ref value);

/* Hands each instruction, with its operands resolved, to `lower`, which says whether it changed
 * anything. What that puts ahead of the instruction is not visited. */
bool burin_lower_each(burin_module *m, bool (*lower)(void *state, burin_ref ref), void *state);

#endif
