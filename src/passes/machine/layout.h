/* The pipeline layout. A module holds it as set_binding declarations, from before its first
 * descriptor is lowered. */
#ifndef BURIN_PASSES_MACHINE_LAYOUT_H
#define BURIN_PASSES_MACHINE_LAYOUT_H

#include "passes/context.h"
#include "passes/link/stage.h"
#include "passes/machine/machine.h"

/* By set, and then by binding. */
typedef BURIN_VECTOR(burin_binding_layout) burin_bindings;

/* Unless the module has a layout, declares the state's, or else one that is reflected from all the
 * stages of its pipeline. True if it declared anything. */
bool burin_declare_layout(burin_pass_context *c);

/* Returns the layout that the module has declared. */
burin_bindings burin_read_layout(const burin_module *m);

/* The binding that a shader uses as this type; or NULL, with an error, if it has none that suits.
 */
const burin_binding_layout *burin_use_binding(burin_module *m, const burin_bindings *layout,
                                              burin_binding_layout wanted);

/* What a variable asks of the layout. False if it is no descriptor. */
bool burin_reflect_variable(const burin_module *m, burin_ref var, burin_binding_layout *found);

static inline bool burin_is_immutable(burin_descriptor_type type)
{
    return type >= BURIN_DESCRIPTOR_IMMUTABLE_SAMPLER;
}

static inline bool burin_is_dynamic(burin_descriptor_type type)
{
    return type == BURIN_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC ||
           type == BURIN_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC;
}

#endif
