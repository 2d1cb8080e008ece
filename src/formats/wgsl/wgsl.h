/* Writes WGSL. The module must be legal for the target `webgpu`; anything else is an error that
 * names the instruction. */
#ifndef BURIN_FORMATS_WGSL_WGSL_H
#define BURIN_FORMATS_WGSL_WGSL_H

#include "analysis/reflection_tree.h"
#include "target/target.h"

typedef struct burin_wgsl_request {
    const burin_target *target;
    bool minifies;
    burin_arena *output;     /* For the text. */
    burin_arena *tree_arena; /* For what is added to `webgpu`. */
    /* The record that tells an application what to bind. The stages of a pipeline share it. */
    burin_reflection *webgpu;
    uint32_t module_index;
} burin_wgsl_request;

/* The text ends with a zero, which `length` leaves out. Adds copies to the module's functions. */
bool burin_write_wgsl(burin_module *m, const burin_wgsl_request *request, const char **text,
                      size_t *length);

/* Adds the record `webgpu` to a reflection, with nothing in it yet. NULL when out of memory. */
burin_reflection *burin_start_webgpu_reflection(burin_arena *arena, burin_reflection *root);

#endif
