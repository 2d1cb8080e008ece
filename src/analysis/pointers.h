/* Properties of pointers and of the accesses through them. */
#ifndef BURIN_ANALYSIS_POINTERS_H
#define BURIN_ANALYSIS_POINTERS_H

#include "ir/module.h"

/* True if the result of `op` points into what its first operand points to. */
static inline bool burin_narrows_pointer(burin_op op)
{
    return op == BURIN_OP_DEREF || op == BURIN_OP_COPY;
}

/* True for the common operations of which no operand can be a pointer. */
static inline bool burin_takes_no_pointer(burin_op op)
{
    return burin_is_arithmetic(op) || op == BURIN_OP_EXTRACT || op == BURIN_OP_SHUFFLE;
}

/* Returns the variable that a pointer points into, or else the pointer of unknown origin that it
 * derives from. */
static inline burin_ref burin_root_of(const burin_module *m, burin_ref pointer)
{
    while (burin_narrows_pointer(burin_op_of(m, pointer)))
        pointer = burin_arg(m, pointer, 0);
    return pointer;
}

/* Returns the Memory Access mask of a load or a store. */
static inline uint32_t burin_access_mask(const burin_module *m, burin_ref access)
{
    uint32_t index = burin_op_of(m, access) == BURIN_OP_LOAD ? 1 : 2;
    return index < burin_arg_count(m, access) ? burin_literal_arg(m, access, index) : 0;
}

/* True if an access to memory or to an image may be volatile. */
bool burin_is_volatile(const burin_module *m, burin_ref access);

/* True if such an access may be coherent. */
bool burin_is_coherent(const burin_module *m, burin_ref access);

/* True if a read makes other invocations' writes visible, which later reads may rely on. */
bool burin_makes_visible(const burin_module *m, burin_ref read);

/* True if an instruction whose operation is eliminable must stay although its result is unused. */
static inline bool burin_read_has_effect(const burin_module *m, burin_ref read)
{
    return burin_is_volatile(m, read) ||
           (burin_arg_count(m, read) > 1 && burin_makes_visible(m, read));
}

/* True if what the instruction reads can change from outside the invocation, so that a loop may be
 * spinning on it. */
bool burin_can_be_awaited(const burin_module *m, burin_ref read);

/* True if the load gives the same value throughout an invocation. */
bool burin_loads_fixed_state(const burin_module *m, burin_ref load);

/* True if an instruction whose operation has BURIN_READS_FIXED_STATE reads something that can
 * change after all. */
bool burin_reads_changing_state(const burin_module *m, burin_ref ref);

/* True if burin_is_reorderable() holds for every instruction with this operation. */
static inline bool burin_always_reorders(burin_op op)
{
    return (burin_op_table[op].properties & (BURIN_REORDERABLE | BURIN_READS_FIXED_STATE)) ==
           BURIN_REORDERABLE;
}

/* True if this instruction's result depends only on its operands and on fixed state. */
static inline bool burin_is_reorderable(const burin_module *m, burin_ref ref)
{
    return burin_always_reorders(burin_op_of(m, ref)) ||
           (burin_is(m, ref, BURIN_REORDERABLE) && !burin_reads_changing_state(m, ref));
}

/* True if a load intrinsic has a constant offset, within the slots or range that it states. */
bool burin_has_known_offset(const burin_module *m, burin_ref load);

/* True if other invocations may write an invocation's outputs. */
bool burin_has_shared_outputs(const burin_module *m);

/* True if an input variable holds something that may be read only under a condition. */
bool burin_is_guarded_input(const burin_module *m, burin_ref var);

/* True if only this module's instructions can see the variable's memory, and only through this
 * variable. */
bool burin_is_temporary(const burin_module *m, burin_ref var);

/* True if each of a deref's own indices is a constant in range. */
bool burin_has_known_path(const burin_module *m, burin_ref deref);

/* True if `value` is a conversion with a rounding mode, which SPIR-V allows only as the value of a
 * store. */
bool burin_is_only_for_storing(const burin_module *m, burin_ref value);

/* True if the instruction may be executed where the shader would not have executed it. */
bool burin_can_speculate(const burin_module *m, burin_ref ref);

/* Returns the last struct that the pointer's path steps into, and stores the member that it takes;
 * or returns 0. */
burin_ref burin_last_member_on_path(const burin_module *m, burin_ref pointer, uint32_t *member);

#endif
