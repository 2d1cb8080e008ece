/* The interface between the image instructions and texture filtering. */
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

/* An image as a shader sees it through an image type. Layers and faces are along the third axis. */
typedef struct burin_image_view {
    burin_space space;
    burin_image image;
    uint32_t dim;
    unsigned axes; /* Those that shrink from level to level. */
    unsigned channels;
    uint32_t format; /* Its ImageFormat. */
    bool arrayed, multisampled;
    burin_scalar scalar;
} burin_image_view;

/* The operands of one lane's texture lookup. */
typedef struct burin_lookup {
    burin_wrap wrap;
    float parameters[BURIN_TEXTURE_PARAMETER_COUNT]; /* By burin_texture_parameter. */
    double at[4];                                    /* The coordinates, and then the layer. */
    double lod;                                      /* Before it is clamped. */
    double min_lod;
    double reference;
    int64_t offset[3];
    bool compares;
} burin_lookup;

enum { BURIN_CACHED_TEXELS = 2048, BURIN_TEXEL_BUCKET_BITS = 12 };

typedef struct burin_cached_texel {
    uint64_t address;
    burin_space space;
    burin_scalar scalar;
    double color[4];
} burin_cached_texel;

/* The texels that were invented last, which is costly. Neighbouring lookups filter the same ones,
 * and so do the other runs on these inputs. */
typedef struct burin_texel_cache {
    uint16_t buckets[1 << BURIN_TEXEL_BUCKET_BITS]; /* The number of a texel plus one, or 0. */
    uint32_t added;
    burin_cached_texel texels[BURIN_CACHED_TEXELS]; /* A ring. */
} burin_texel_cache;

/* views.c */

/* Fills in the fields of `view` that follow from an image type: all but the space and the image.
 * Returns false if the interpreter does not support the type. */
bool burin_view_type(const burin_machine *x, burin_ref type, burin_image_view *view);

/* Fills in all of `view`. Returns false if the handle names no image. */
bool burin_open_view(const burin_machine *x, burin_ref type, burin_cell handle,
                     burin_image_view *view);

/* Returns true if the view has this `dim`, or is 2D and an earlier view of its image had. */
bool burin_has_been_seen_as(burin_inputs *inputs, const burin_image_view *view, enum burin_dim dim);

/* Returns the sampler that a handle names. */
burin_sampler burin_sampler_of(const burin_machine *x, burin_cell handle);

/* Returns a parameter of that sampler, or of the handle's image. The pipeline's state overrides it.
 */
float burin_parameter_of(const burin_machine *x, burin_cell handle, burin_sampler sampler,
                         burin_texture_parameter which);

/* sampling.c */

/* Gives the inputs a cache, if they have none. Returns false when out of memory. */
bool burin_start_texel_cache(burin_inputs *inputs);

/* Returns the number of texels along an axis of a mip level. */
uint32_t burin_level_size(const burin_image_view *view, unsigned axis, uint32_t level);

/* Returns one channel of a texel of a read-only image. `at` must be inside the image. */
uint64_t burin_fetch_texel(const burin_machine *x, const burin_image_view *view,
                           const uint32_t at[4], unsigned channel);

/* How much the coordinates change from one pixel to the next, along x and along y. */
typedef struct burin_slopes {
    double along[2][3];
} burin_slopes;

/* Returns the level of detail for these slopes. Only for a cube does it depend on `at`. */
double burin_level_of_slopes(const burin_image_view *view, const double at[3],
                             const burin_slopes *slopes);

/* Returns the level that the sampler reads, or a place between two that it blends. */
double burin_level_to_read(const burin_image_view *view, const burin_lookup *lookup);

/* Sets `color` to the filtered result of a lookup. */
void burin_sample(const burin_machine *x, const burin_image_view *view, const burin_lookup *lookup,
                  double color[4]);

/* Returns one channel of one of the four texels that linear filtering would blend. `corner` is in
 * the order of OpImageGather. */
double burin_gather(const burin_machine *x, const burin_image_view *view,
                    const burin_lookup *lookup, unsigned corner, unsigned channel);

/* raw_images.c */

/* Returns the ImageFormat that the texels of a storage image are rounded to, or 0 if they are not.
 */
uint32_t burin_emulated_format(const burin_machine *x, const burin_image_view *view);

/* Access a texel of such an image, as channels or as words, whichever the view has. */
void burin_read_emulated(burin_machine *x, const burin_image_view *view, uint32_t format,
                         const uint32_t at[4], burin_cell texel[4]);
void burin_write_emulated(burin_machine *x, const burin_image_view *view, uint32_t format,
                          const uint32_t at[4], const burin_cell texel[4]);

#endif
