/* A prediction: one trial of `verify`, made finite so that a WebGPU device can repeat it. */
#ifndef TESTS_WEBGPU_PREDICT_H
#define TESTS_WEBGPU_PREDICT_H

#include "analysis/resource_uses.h"
#include "interp/images.h"
#include "interp/verify/trial.h"

/* A scalar that the shader wrote. */
typedef struct result {
    burin_place place;
    burin_cell cell;
    double spread; /* How far rounding errors moved it. */
} result;

typedef struct texture {
    burin_image_view view;
    size_t words;
} texture;

typedef struct prediction {
    burin_trial trial;
    burin_resource_uses uses;
    bool has_slopes;   /* Some lookup takes its level of detail from derivatives. */
    bool has_cube;     /* Some image is a cube. */
    bool reads_length; /* The size of a buffer can be seen. */

    BURIN_VECTOR(texture) textures;
    BURIN_VECTOR(burin_resource) samplers;
    BURIN_VECTOR(burin_raster) triangles;
    BURIN_VECTOR(result) results;
} prediction;

/* The watcher of a run. It binds each image and sampler just before its first use, and records
 * where the triangles lie. */
void bind_on_first_use(void *watcher, const burin_machine *x, const burin_fact *f);

/* Gives each buffer a size that holds all that the last run touched. False if one is too large. */
bool bound_buffers(prediction *p);

#endif
