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

/* True if the format has a signed 2-bit alpha, which some hardware reads as unsigned. */
static inline bool burin_has_signed_alpha(burin_color_format format)
{
    return format.alpha_bits == 2 &&
           (format.numeric == BURIN_SNORM || format.numeric == BURIN_SSCALED ||
            format.numeric == BURIN_SINT);
}

#endif
