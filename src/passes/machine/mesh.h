/* What the files of lower-mesh share. */
#ifndef BURIN_PASSES_MACHINE_MESH_H
#define BURIN_PASSES_MACHINE_MESH_H

#include "ir/mesh.h"
#include "passes/machine/machine.h"

/* Adds `size` bytes to the workgroup's shared memory, and returns their offset. */
uint32_t burin_reserve_shared(burin_module *m, uint64_t size);

/* Returns the offset of `count` words of shared memory that are 0 when the function starts. */
uint32_t burin_reserve_counts(burin_module *m, burin_ref func, uint32_t count);

/* Makes all exits of a function meet before one `return`, and returns a builder that inserts there.
 * If `groups` is not NULL, it gets the three counts that the exit launches. */
burin_builder burin_join_exits(burin_module *m, burin_ref func, burin_ref *groups);

/* mesh_outputs.c: moves to shared memory the lowered outputs of a mesh shader that cannot be
 * accessed in place, and copies them out at the end. */
void burin_stage_mesh_outputs(burin_pass_context *c, burin_ref entry, bool are_memory);

#endif
