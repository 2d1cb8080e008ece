/* The steps that the orders for machine level share. machine.c defines them. */
#ifndef BURIN_PIPELINE_MACHINE_H
#define BURIN_PIPELINE_MACHINE_H

#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/intrinsics.h"
#include "passes/context.h"

static inline bool burin_has_stage(const burin_module *m, uint32_t model)
{
    return m->stages_seen & burin_stage_bit(model);
}

/* False once a pass has taken some kind of variable away. */
static inline bool burin_has_all_variables(const burin_module *m)
{
    return !(burin_steps_done(m) &
             (BURIN_DID_IO | BURIN_DID_EXPLICIT_IO | BURIN_DID_SAMPLERS | BURIN_DID_DESCRIPTORS));
}

/* A pointer that is chosen or moved at run time has no array to be clamped to. At machine level its
 * address can carry the buffer's size instead. */
static inline bool burin_needs_bounded_addresses(const burin_pass_context *c)
{
    return c->target->unchecked & BURIN_CHECKED_BUFFERS && c->target->machine && !c->target->api &&
           (burin_find_capability(c->m, BURIN_CAPABILITY_VARIABLE_POINTERS) ||
            burin_find_capability(c->m, BURIN_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER));
}

/* Makes modf and frexp return what they store through a pointer. */
void burin_return_stored_results(burin_pass_context *c);

/* Lowers the dynamic indices that the target lacks, and leaves no local outside scratch memory. */
void burin_lower_indexing(burin_pass_context *c);

/* Replaces the variables of all memory by offsets. */
void burin_lower_memory(burin_pass_context *c);

/* Lowers any task and mesh stages. It follows burin_lower_memory(). */
void burin_lower_mesh_stages(burin_pass_context *c);

/* Applies the rules that the main ones would undo, and if it `tidies`, simplifies values in the
 * same walk. Returns whether anything changed. */
bool burin_apply_late_rules(burin_pass_context *c, bool tidies);

/* Gives loads and stores the sizes and alignments that the target has. Returns whether any changed,
 * and then needs `simplify` after it. */
bool burin_fit_accesses(burin_pass_context *c);

/* d3d12_stages.c: what a stage needs while it has local variables, and then the lowering of its
 * inputs and outputs. */
void burin_prepare_d3d12_stage(burin_pass_context *c);
void burin_lower_d3d12_io(burin_pass_context *c);

#endif
