/* Vulkan's uncompressed color formats, by their VkFormat numbers. */
#ifndef BURIN_IR_FORMATS_H
#define BURIN_IR_FORMATS_H

#include "ir/indices.h"

#include <stdint.h>

typedef enum burin_numeric_format {
    BURIN_UNORM,
    BURIN_SNORM,
    BURIN_USCALED,
    BURIN_SSCALED,
    BURIN_UINT,
    BURIN_SINT,
    BURIN_SRGB,
    BURIN_SFLOAT,
    BURIN_UFLOAT,
} burin_numeric_format;

typedef struct burin_color_format {
    uint8_t channels; /* 0 if it is no such format. */
    uint8_t bits, alpha_bits;
    bool is_swapped; /* Blue comes first in memory. */
    burin_numeric_format numeric;
} burin_color_format;

enum { BURIN_LAST_COLOR_FORMAT = 123, BURIN_MAX_FORMAT_NAME_LENGTH = 32 };

/* Returns the channels and encoding of a VkFormat. */
burin_color_format burin_describe_format(uint32_t format);

/* Writes the name of a VkFormat, such as "A2B10G10R10_SNORM_PACK32". */
void burin_name_format(uint32_t format, char name[BURIN_MAX_FORMAT_NAME_LENGTH]);

/* Returns how a shader's color is packed for an attachment of this format. */
burin_packing burin_packing_for(burin_color_format format, bool is_integer);

/* The ImageFormats of raw texels. */
enum {
    BURIN_IMAGE_FORMAT_R32UI = 33,
    BURIN_IMAGE_FORMAT_RG32UI = 35,
    BURIN_IMAGE_FORMAT_R16UI = 38,
    BURIN_IMAGE_FORMAT_R8UI = 39
};

enum { BURIN_CHANNELS = 4, BURIN_ALPHA = 3 };

/* Where red, green, blue and alpha are in a texel, in bits from the lowest of its first byte. */
typedef struct burin_texel_layout {
    burin_numeric_format numeric;
    uint8_t bits; /* Of a texel. 0 for no format, for 64-bit channels and for a shared exponent. */
    uint8_t offsets[BURIN_CHANNELS], widths[BURIN_CHANNELS]; /* A missing channel has no width. */
} burin_texel_layout;

/* Of a VkFormat, and of one of SPIR-V's ImageFormats. */
burin_texel_layout burin_layout_of_format(uint32_t format);
burin_texel_layout burin_layout_of_image_format(uint32_t format);

/* Returns the ImageFormat of unsigned integers through which a shader can convert the texels of
 * this one; or the format itself, if they need no conversion. */
uint32_t burin_raw_image_format(uint32_t format);

static inline uint32_t burin_texel_words(const burin_texel_layout *layout)
{
    return (layout->bits + 31U) / 32;
}

/* Returns a bit for each channel that the format has. */
static inline unsigned burin_channels_of(const burin_texel_layout *layout)
{
    unsigned mask = 0;
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        mask |= layout->widths[k] ? 1U << k : 0;
    return mask;
}

/* The alpha of an sRGB format is linear. */
static inline burin_numeric_format burin_numeric_of_channel(const burin_texel_layout *layout,
                                                            unsigned channel)
{
    return layout->numeric == BURIN_SRGB && channel == BURIN_ALPHA ? BURIN_UNORM : layout->numeric;
}

static inline bool burin_holds_integers(burin_numeric_format numeric)
{
    return numeric == BURIN_UINT || numeric == BURIN_SINT;
}

static inline bool burin_is_normalized(burin_numeric_format numeric)
{
    return numeric == BURIN_UNORM || numeric == BURIN_SNORM || numeric == BURIN_SRGB;
}

static inline bool burin_is_twos_complement(burin_numeric_format numeric)
{
    return numeric == BURIN_SNORM || numeric == BURIN_SSCALED || numeric == BURIN_SINT;
}

/* True if the format has a signed 2-bit alpha, which some hardware reads as unsigned. */
static inline bool burin_has_signed_alpha(burin_color_format format)
{
    return format.alpha_bits == 2 && burin_is_twos_complement(format.numeric);
}

#endif
