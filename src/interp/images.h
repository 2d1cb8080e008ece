/* What passes between the instructions that use images and the filtering of texels. */
#ifndef BURIN_INTERP_IMAGES_H
#define BURIN_INTERP_IMAGES_H

#include "interp/machine.h"

enum burin_dim {
    BURIN_1D,
    BURIN_2D,
    BURIN_3D,
    BURIN_CUBE,
    BURIN_RECT,
    BURIN_TEXEL_BUFFER,
    BURIN_SUBPASS
};

/* An image, as its type has a shader see it. Layers and faces are along the third axis. */
typedef struct burin_view {
    burin_space space;
    burin_image image;
    uint32_t dim;
    unsigned axes; /* Those that shrink from level to level. */
    unsigned channels;
    bool arrayed, multisampled;
    burin_scalar scalar;
} burin_view;

/* One lane's use of a sampler. */
typedef struct burin_lookup {
    burin_sampler sampler;
    double at[4]; /* The coordinates, and then the layer. */
    double slopes[2][3];
    double lod; /* Added to that of the slopes, if there are any. */
    double least_lod;
    double reference;
    int64_t offset[3];
    bool has_slopes, compares;
} burin_lookup;

/* All but the space and the image. False if it is no type of image that can be executed. */
bool burin_view_type(const burin_machine *x, burin_ref type, burin_view *view);

uint32_t burin_level_size(const burin_view *view, unsigned axis, uint32_t level);

/* Of an image that cannot be written, at a place inside it. */
uint64_t burin_fetch_texel(const burin_machine *x, const burin_view *view, const uint32_t at[4],
                           unsigned channel);

/* The level of detail, before it is clamped. */
double burin_level_of_detail(const burin_view *view, const burin_lookup *lookup);

void burin_sample(const burin_machine *x, const burin_view *view, const burin_lookup *lookup,
                  double colour[4]);

/* One of the four texels that linear filtering would blend, in the order that gathering has. */
double burin_gather(const burin_machine *x, const burin_view *view, const burin_lookup *lookup,
                    unsigned corner, unsigned channel);

#endif
