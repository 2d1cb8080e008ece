/* The steps that options add for resources and for clip space, and reflection of a context. */
#ifndef BURIN_PIPELINE_RESOURCES_H
#define BURIN_PIPELINE_RESOURCES_H

#include "analysis/reflect.h"
#include "pipeline/context.h"

/* What a binding map does, at three points. Options hold these only once they are given a map. */
typedef struct burin_binding_steps {
    void (*plan)(burin_binding_plan *plan, const burin_options *options,
                 burin_module *const *modules, uint32_t count);
    void (*apply)(burin_pass_context *c);
    /* Comes after the passes, since lowerings may add push constants. */
    void (*finish)(burin_pass_context *c);
} burin_binding_steps;

extern const burin_binding_steps burin_binding_map_steps;

/* Flips y, converts depth and bounds accesses, as the options and the target ask. */
void burin_adapt_to_device(burin_pass_context *c, const burin_options *options);

/* Gives modules that use the context's scratch arena and report one mapping, and does nothing else.
 */
void burin_map_in_context(burin_context *context, const burin_binding_map *map,
                          burin_module *const *modules, uint32_t count);

/* These replace the context's reflection, and return it; or NULL, with the reason in its report. */
burin_reflection *burin_reflect_in_context(burin_context *context, burin_module *const *modules,
                                           uint32_t count);
burin_reflection *burin_reflect_last_output(burin_context *context);

#endif
