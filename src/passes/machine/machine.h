/* The passes that lower to machine level, and what they share. */
#ifndef BURIN_PASSES_MACHINE_MACHINE_H
#define BURIN_PASSES_MACHINE_MACHINE_H

#include "ir/intrinsics.h"
#include "passes/context.h"
#include "passes/lower/site.h"
#include "target/target.h"

/* Reports that `needed` must run first, and returns false. */
static inline bool burin_too_early(burin_module *m, const char *pass, const char *needed)
{
    return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "the pass '%s' needs '%s' to run before it", pass, needed);
}

/* check.c: refuses a module that still has a variable, or anything else that its target lacks. */
bool burin_check_machine_level(burin_pass_context *c);

/* The key `machine`. */
enum { BURIN_NO_MACHINE, BURIN_SCALAR_MACHINE, BURIN_VEC4_MACHINE };

/* pieces.c. A word is a 32-bit integer, of either sign. */
burin_ref burin_word_type(burin_module *m, uint32_t lanes);
burin_ref burin_site_word(const burin_site *s, burin_ref integer); /* Extends its sign. */

/* `sum` + `index` * `stride` as a u32, where either of the first two may be 0 for nothing. */
burin_ref burin_site_add_scaled(const burin_site *s, burin_ref sum, burin_ref index,
                                uint32_t stride);

/* `sum` + `constant`, which is never 0. */
burin_ref burin_site_add_constant(const burin_site *s, burin_ref sum, uint32_t constant);

static inline burin_ref burin_site_intrinsic(const burin_site *s, burin_op op, burin_ref type,
                                             const burin_ref *sources)
{
    return burin_emit_intrinsic(s->m, s->before, op, type, sources);
}

/* An `if` at the site, which gives its arms. If `type` is not 0 it has a result, which both arms
 * must then give. */
typedef struct burin_fork {
    burin_site arms[2];
    burin_ref result;
} burin_fork;

burin_fork burin_site_fork(const burin_site *s, burin_ref condition, burin_ref type);
void burin_yield(const burin_site *arm, burin_ref value); /* Nothing, for 0. */

burin_ref burin_site_system_value(const burin_site *s, uint32_t built_in, burin_ref type);

/* A loop in which the invocations of a workgroup share out the numbers below `count`. Returns a
 * site in its body, where `*number` is one of them. */
burin_site burin_site_share_out(const burin_target *target, const burin_site *s, burin_ref entry,
                                burin_ref count, burin_ref *number);

burin_site burin_site_at_start(burin_module *m, burin_ref func);

/* The literal of a decoration on the record itself, not on a member. */
uint32_t burin_decorated_with(const burin_module *m, burin_ref ref, uint32_t decoration,
                              uint32_t otherwise);

/* A variable's `place` note, or 0. */
burin_ref burin_place_of(const burin_module *m, burin_ref var);
void burin_place_variable(burin_module *m, burin_ref var, uint32_t offset, burin_layout_rule rule);

/* The burin_access_flag that a decoration gives, and all that a variable's own give. */
unsigned burin_access_of_decoration(uint32_t decoration);
unsigned burin_access_of_variable(const burin_module *m, burin_ref var);

/* The largest `base` that the target allows in an access to this mode. */
uint32_t burin_largest_offset(const burin_target *target, unsigned mode);

/* For a message. */
const char *burin_name_of_variable(const burin_module *m, burin_ref var);

/* Takes instructions out of their functions, and variables off the list of declarations. */
void burin_remove_all(burin_module *m, const burin_refs *refs);

/* By ref, the entry point whose function that is, or 0. NULL when out of memory. */
const burin_ref *burin_find_entries(const burin_module *m);

/* `entry` may be 0. */
bool burin_has_model(const burin_module *m, burin_ref entry, uint32_t model);

/* atomics.c */
bool burin_has_atomic_row(burin_op op);

/* Emits `op`, or its compare-and-swap form, to do what `atomic` does. `place` holds
 * its sources up to the data. */
burin_ref burin_site_atomic(const burin_site *s, burin_ref atomic, burin_op op,
                            const burin_ref *place, uint32_t count);

#endif
