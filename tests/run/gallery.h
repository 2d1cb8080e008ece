/* One image of each kind, as descriptor set 1. opcodes/gallery.glsl declares them. */
#ifndef BURIN_TESTS_GALLERY_H
#define BURIN_TESTS_GALLERY_H

#include "device.h"

/* They start with fixed noise. Storage images keep what one job wrote for the next. */
void open_gallery(device *gpu);

#endif
