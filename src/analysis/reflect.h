/* Reflects modules into the tree that docs/reflection.md describes. */
#ifndef BURIN_ANALYSIS_REFLECT_H
#define BURIN_ANALYSIS_REFLECT_H

#include "analysis/descriptors.h"
#include "analysis/reflection_tree.h"

/* The modules are one, or the stages of a pipeline, whose descriptors are then merged. `plan` may
 * be NULL. The tree comes from `arena`, which is not the scratch arena, and holds nothing of the
 * modules but refs. NULL on failure, which the first module's report has. */
burin_reflection *burin_reflect_modules(burin_arena *arena, burin_module *const *modules,
                                        uint32_t count, const burin_binding_plan *plan);

#endif
