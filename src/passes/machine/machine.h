/* Helpers that the machine lowerings share. */
#ifndef BURIN_PASSES_MACHINE_MACHINE_H
#define BURIN_PASSES_MACHINE_MACHINE_H

#include "ir/intrinsics.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/context.h"
#include "target/target.h"

/* Reports that `needed` must run first, and returns false. */
static inline bool burin_too_early(burin_module *m, const char *pass, const char *needed)
{
    return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "the pass '%s' needs '%s' to run before it", pass, needed);
}

/* Adds to one of an intrinsic's indices. */
static inline void burin_add_to_index(burin_module *m, burin_ref ref, int kind, uint32_t amount)
{
    burin_set_index(m, ref, kind, burin_index(m, ref, kind) + amount);
}

/* Returns false, with an error, if the module still has a variable or anything else that its
 * target's machine level lacks. */
bool burin_check_machine_level(burin_pass_context *c);

/* Its part for blending and formats. */
void burin_check_formats(burin_pass_context *c);

/* Its part for clipping and point sizes. */
void burin_check_rasterizer(burin_pass_context *c);

/* True if the call is of a function that extract-preamble has made. */
bool burin_calls_preamble(const burin_module *m, burin_ref call);

/* The values of the target key `machine`. */
enum { BURIN_NO_MACHINE, BURIN_SCALAR_MACHINE, BURIN_VEC4_MACHINE };

/* Returns an integer as a word, which is a 32-bit integer of either sign. A narrower one is
 * sign-extended. */
burin_ref burin_to_word(burin_builder *b, burin_ref integer);

/* Returns `sum` + `index` * `stride` as a u32. `sum` and `index` may be 0, for no such term. */
burin_ref burin_add_scaled(burin_builder *b, burin_ref sum, burin_ref index, uint32_t stride);

/* Returns `sum` + `constant`. `sum` may be 0, for no such term, but the result is always a value.
 */
burin_ref burin_add_constant(burin_builder *b, burin_ref sum, uint32_t constant);

/* A loop in which the invocations of a workgroup share out the numbers below a count. */
typedef struct burin_workgroup_loop {
    burin_ref number, step;
} burin_workgroup_loop;

/* Begins such a loop, and moves the insertion point into its body. */
burin_workgroup_loop burin_begin_workgroup_loop(burin_builder *b, const burin_target *target,
                                                burin_ref entry, burin_ref count);

/* Ends it, and moves the insertion point past it. */
void burin_end_workgroup_loop(burin_builder *b, burin_workgroup_loop loop);

/* Builds the test that the invocation's local index is 0. */
burin_ref burin_is_first_in_workgroup(burin_builder *b, const burin_target *target,
                                      burin_ref entry);

/* Builds a barrier that waits for the workgroup, and orders its shared memory. */
void burin_wait_for_workgroup(burin_builder *b);

/* Gives a variable the `place` decoration. */
void burin_set_place(burin_module *m, burin_ref var, uint32_t offset, burin_layout_rule rule);

/* Returns a variable's `place` decoration, or 0. */
burin_ref burin_place_of(const burin_module *m, burin_ref var);

/* Returns the burin_access_flags that a variable's decorations give. */
unsigned burin_access_of_variable(const burin_module *m, burin_ref var);

/* Returns the largest `base` that the target allows in an access to this mode. */
uint32_t burin_largest_offset(const burin_target *target, unsigned mode);

/* Returns a variable's name for a message, even if it has none. */
const char *burin_name_of_variable(const burin_module *m, burin_ref var);

/* Takes instructions out of their functions, and variables off the list of declarations. */
void burin_remove_all(burin_module *m, const burin_refs *refs);

/* True for the SPIR-V atomics that burin_build_atomic() can lower. */
bool burin_has_atomic_intrinsic(burin_op op);

/* Builds the intrinsic `op`, or its compare-and-swap form, to do what `atomic` does. `place` holds
 * the `count` sources that come before the data. */
burin_ref burin_build_atomic(burin_builder *b, burin_ref atomic, burin_op op,
                             const burin_ref *place, uint32_t count);

/* For the final check: fails for a system value that the target has as an input. */
bool burin_check_varying_built_ins(burin_pass_context *c, burin_ref inst);

#endif
