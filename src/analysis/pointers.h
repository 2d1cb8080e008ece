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

/* Does the read make others' writes visible? Later reads of its memory may rely on that. */
bool burin_makes_visible(const burin_module *m, burin_ref read);

/* Of an instruction whose row is eliminable: must it stay even if its result is unused? */
static inline bool burin_read_has_effect(const burin_module *m, burin_ref read)
{
    return burin_is_volatile(m, read) ||
           (burin_arg_count(m, read) > 1 && burin_makes_visible(m, read));
}

/* Can what it reads change from outside the invocation, so that a loop may be waiting for that? */
bool burin_can_be_awaited(const burin_module *m, burin_ref read);

/* Does the load give the same value all through an invocation? */
bool burin_loads_fixed_state(const burin_module *m, burin_ref load);

/* Of an instruction whose row has BURIN_READS_FIXED_STATE: is this one an exception? */
bool burin_reads_changing_state(const burin_module *m, burin_ref ref);

/* BURIN_REORDERABLE, of this very instruction. */
static inline bool burin_is_reorderable(const burin_module *m, burin_ref ref)
{
    const uint32_t found = burin_op_table[burin_op_of(m, ref)].properties &
                           (BURIN_REORDERABLE | BURIN_READS_FIXED_STATE);
    return found == BURIN_REORDERABLE ||
           (found & BURIN_REORDERABLE && !burin_reads_changing_state(m, ref));
}

/* May other invocations write an invocation's outputs? */
bool burin_has_shared_outputs(const burin_module *m);

/* Does the input hold something that may be read only under a condition? */
bool burin_is_guarded_input(const burin_module *m, burin_ref var);

/* Is it seen only by this module's own instructions, through this variable alone? */
bool burin_is_temporary(const burin_module *m, burin_ref var);

/* Is each of the deref's own indices a constant, and in range? */
bool burin_has_known_path(const burin_module *m, burin_ref deref);

/* A conversion with a rounding mode may be used only as the very value of a store. */
bool burin_is_only_for_storing(const burin_module *m, burin_ref value);

/* May it run where, or when, the shader would not have run it? */
bool burin_can_speculate(const burin_module *m, burin_ref ref);

#endif
