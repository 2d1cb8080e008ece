/* One image of each kind, as descriptor set 1. opcodes/gallery.glsl declares them. */
#ifndef BURIN_TESTS_GALLERY_H
#define BURIN_TESTS_GALLERY_H

#include "draw.h"

/* They start with fixed noise. Storage images keep what one job wrote for the next. */
/* Of every sampler, and of the views that are combined with one. Only depths are compared. */
typedef struct {
    VkSamplerCreateInfo sampler;
    VkComponentMapping swizzle;
} gallery_state;

/* Nearest, repeating, comparing by "less", and with no swizzle. */
gallery_state plain_gallery(void);

void open_gallery(device *gpu, const gallery_state *state);

/* Puts the scene in a render pass whose only attachment is the input attachment at this binding. */
void attach_exhibit(const device *gpu, uint32_t binding, uint32_t view_mask, scene *drawn);

#endif
