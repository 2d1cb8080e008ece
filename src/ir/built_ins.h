/* The built-in variables of an entry point, and its workgroup size. analysis/built_in_accesses.h
 * also finds built-ins that are members of a block. */
#ifndef BURIN_IR_BUILT_INS_H
#define BURIN_IR_BUILT_INS_H

#include "ir/module.h"

/* True for the built-ins that give an invocation's place in its subgroup, or that one's size. */
static inline bool burin_describes_subgroup(uint32_t built_in)
{
    switch (built_in) {
    case BURIN_BUILT_IN_SUBGROUP_SIZE:
    case BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID:
    case BURIN_BUILT_IN_SUBGROUP_EQ_MASK:
    case BURIN_BUILT_IN_SUBGROUP_GE_MASK:
    case BURIN_BUILT_IN_SUBGROUP_GT_MASK:
    case BURIN_BUILT_IN_SUBGROUP_LE_MASK:
    case BURIN_BUILT_IN_SUBGROUP_LT_MASK:
        return true;
    default:
        return false;
    }
}

/* Returns the variable in the entry point's interface that is this built-in, or 0. */
burin_ref burin_built_in_variable(const burin_module *m, burin_ref entry, uint32_t storage,
                                  uint32_t built_in);

/* Returns the input variable that is this built-in. It is added to the interface if it is not
 * there, and declared to hold `type` if the module lacks it. */
burin_ref burin_require_built_in_input(burin_module *m, burin_ref entry, uint32_t built_in,
                                       burin_ref type);

/* Stores the entry point's workgroup size in `size`, as three 32-bit integer constants that may be
 * specialization constants. Returns false if it has no such size. */
bool burin_workgroup_size(burin_module *m, burin_ref entry, burin_ref size[3]);

/* Stores the largest that each side of a workgroup is, over all entry points. Returns false if that
 * is not known, or if the module has too many declarations to find it out quickly. */
bool burin_largest_workgroup(const burin_module *m, uint32_t sides[3]);

/* For a pass over many entry points: returns a table, in scratch memory, from each entry point to
 * the declaration that gives its workgroup size, or to 0. Returns NULL when out of memory. */
const burin_ref *burin_workgroup_size_declarations(const burin_module *m);

/* As burin_workgroup_size(), from an entry of that table. */
bool burin_workgroup_size_from(burin_module *m, burin_ref declaration, burin_ref size[3]);

#endif
