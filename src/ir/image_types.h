/* The operands of an image type. */
#ifndef BURIN_IR_IMAGE_TYPES_H
#define BURIN_IR_IMAGE_TYPES_H

#include <stdint.h>

enum {
    BURIN_IMAGE_SAMPLED_TYPE,
    BURIN_IMAGE_DIM,
    BURIN_IMAGE_DEPTH,
    BURIN_IMAGE_ARRAYED,
    BURIN_IMAGE_MULTISAMPLED,
    BURIN_IMAGE_SAMPLED,
    BURIN_IMAGE_FORMAT,
};

enum {
    BURIN_DIM_1D,
    BURIN_DIM_2D,
    BURIN_DIM_3D,
    BURIN_DIM_CUBE,
    BURIN_DIM_RECT,
    BURIN_DIM_BUFFER,
    BURIN_DIM_SUBPASS_DATA,
};

/* The values of BURIN_IMAGE_SAMPLED. */
enum { BURIN_IMAGE_FOR_SAMPLING = 1, BURIN_IMAGE_FOR_STORAGE };

/* How many channels an ImageFormat has; 4 if it is unknown. */
static inline unsigned burin_image_format_channels(uint32_t format)
{
    /* In the order of SPIR-V's enumeration. */
    static const char channels[] = "444144223144221142211444122211444142221111";
    return format < sizeof channels - 1 ? (unsigned)(channels[format] - '0') : 4;
}

#endif
