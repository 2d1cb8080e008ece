/* What can be told about a pointer, and about an access through one. */
#ifndef BURIN_ANALYSIS_POINTERS_H
#define BURIN_ANALYSIS_POINTERS_H

#include "ir/module.h"

/* Does it only name a part of what its first operand points to? */
static inline bool burin_narrows_pointer(burin_op op)
{
    return op == BURIN_OP_DEREF || op == BURIN_OP_COPY;
}

/* The variable that the pointer leads into, or else the pointer of unknown origin that it does. */
static inline burin_ref burin_root_of(const burin_module *m, burin_ref pointer)
{
    while (burin_narrows_pointer(burin_op_of(m, pointer)))
        pointer = burin_arg(m, pointer, 0);
    return pointer;
}

/* The mask of memory operands of a load or a store. */
static inline uint32_t burin_access_mask(const burin_module *m, burin_ref access)
{
    uint32_t index = burin_op_of(m, access) == BURIN_OP_LOAD ? 1 : 2;
    return index < burin_arg_count(m, access) ? burin_literal_arg(m, access, index) : 0;
}

/* Of an instruction that reads or writes memory or an image. Either may be true in doubt. */
bool burin_is_volatile(const burin_module *m, burin_ref access);
bool burin_is_coherent(const burin_module *m, burin_ref access);

/* Does the load give the same value all through an invocation? */
bool burin_loads_fixed_state(const burin_module *m, burin_ref load);

/* Is it seen only by this module's own instructions, through this variable alone? */
bool burin_is_temporary(const burin_module *m, burin_ref var);

/* Is each of the deref's own indices a constant, and in range? */
bool burin_has_known_path(const burin_module *m, burin_ref deref);

/* A conversion with a rounding mode may be used only as the very value of a store. */
bool burin_is_only_for_storing(const burin_module *m, burin_ref value);

/* May it run where, or when, the shader would not have run it? */
bool burin_can_speculate(const burin_module *m, burin_ref ref);

#endif
