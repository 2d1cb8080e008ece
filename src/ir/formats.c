/* A table of Vulkan's color formats. */
#include "ir/formats.h"

#include <stdio.h>
#include <string.h>

/* Each digit is a burin_numeric_format. */
#define NARROW "0123456"
#define PACKED "012345"
#define HALVES "0123457"
#define WIDE "457"

/* Formats that differ only in their numeric format are numbered in a row. These start from 1. */
static const struct family {
    const char *channels, *packing, *numerics;
    burin_color_format format;
} families[] = {
    {"R4G4", "_PACK8", "0", {2, 4, 0, false, 0}},
    {"R4G4B4A4", "_PACK16", "0", {4, 4, 4, false, 0}},
    {"B4G4R4A4", "_PACK16", "0", {4, 4, 4, false, 0}},
    {"R5G6B5", "_PACK16", "0", {3, 6, 0, false, 0}},
    {"B5G6R5", "_PACK16", "0", {3, 6, 0, false, 0}},
    {"R5G5B5A1", "_PACK16", "0", {4, 5, 1, false, 0}},
    {"B5G5R5A1", "_PACK16", "0", {4, 5, 1, false, 0}},
    {"A1R5G5B5", "_PACK16", "0", {4, 5, 1, true, 0}},
    {"R8", "", NARROW, {1, 8, 0, false, 0}},
    {"R8G8", "", NARROW, {2, 8, 0, false, 0}},
    {"R8G8B8", "", NARROW, {3, 8, 0, false, 0}},
    {"B8G8R8", "", NARROW, {3, 8, 0, true, 0}},
    {"R8G8B8A8", "", NARROW, {4, 8, 8, false, 0}},
    {"B8G8R8A8", "", NARROW, {4, 8, 8, true, 0}},
    {"A8B8G8R8", "_PACK32", NARROW, {4, 8, 8, false, 0}},
    {"A2R10G10B10", "_PACK32", PACKED, {4, 10, 2, true, 0}},
    {"A2B10G10R10", "_PACK32", PACKED, {4, 10, 2, false, 0}},
    {"R16", "", HALVES, {1, 16, 0, false, 0}},
    {"R16G16", "", HALVES, {2, 16, 0, false, 0}},
    {"R16G16B16", "", HALVES, {3, 16, 0, false, 0}},
    {"R16G16B16A16", "", HALVES, {4, 16, 16, false, 0}},
    {"R32", "", WIDE, {1, 32, 0, false, 0}},
    {"R32G32", "", WIDE, {2, 32, 0, false, 0}},
    {"R32G32B32", "", WIDE, {3, 32, 0, false, 0}},
    {"R32G32B32A32", "", WIDE, {4, 32, 32, false, 0}},
    {"R64", "", WIDE, {1, 64, 0, false, 0}},
    {"R64G64", "", WIDE, {2, 64, 0, false, 0}},
    {"R64G64B64", "", WIDE, {3, 64, 0, false, 0}},
    {"R64G64B64A64", "", WIDE, {4, 64, 64, false, 0}},
    {"B10G11R11", "_PACK32", "8", {3, 11, 0, false, 0}},
    {"E5B9G9R9", "_PACK32", "8", {3, 9, 0, false, 0}},
};

static const struct family *find_family(uint32_t format, burin_numeric_format *numeric)
{
    size_t rest = (size_t)format - 1;
    for (size_t i = 0; format && i < sizeof families / sizeof *families; i++) {
        if (rest < strlen(families[i].numerics)) {
            *numeric = (burin_numeric_format)(families[i].numerics[rest] - '0');
            return &families[i];
        }
        rest -= strlen(families[i].numerics);
    }
    return NULL;
}

burin_color_format burin_describe_format(uint32_t format)
{
    burin_numeric_format numeric = BURIN_UNORM;
    const struct family *family = find_family(format, &numeric);
    burin_color_format found = family ? family->format : (burin_color_format){0};
    found.numeric = numeric;
    return found;
}

/* A name lists the channels in the order of memory, but a packed one from the highest bit down. */
burin_texel_layout burin_layout_of_format(uint32_t format)
{
    static const char letters[] = "RGBA";
    burin_texel_layout layout = {0};
    const struct family *family = find_family(format, &layout.numeric);
    if (!family || family->format.bits == 64 || *family->channels == 'E')
        return layout;
    for (const char *next = family->channels; *next;) {
        const size_t k = (size_t)(strchr(letters, *next++) - letters);
        while (*next >= '0' && *next <= '9')
            layout.widths[k] = (uint8_t)(10 * layout.widths[k] + *next++ - '0');
        layout.offsets[k] = layout.bits;
        layout.bits += layout.widths[k];
    }
    for (unsigned k = 0; *family->packing && k < BURIN_CHANNELS; k++)
        if (layout.widths[k])
            layout.offsets[k] = (uint8_t)(layout.bits - layout.offsets[k] - layout.widths[k]);
    return layout;
}

burin_texel_layout burin_layout_of_image_format(uint32_t format)
{
    /* The VkFormat of each, in the order of SPIR-V's enumeration. */
    static const uint8_t formats[] = {0,  109, 97,  100, 37, 38, 103, 83,  122, 76, 91, 64,  77, 16,
                                      70, 9,   92,  78,  17, 71, 10,  108, 96,  42, 99, 102, 82, 21,
                                      75, 14,  107, 95,  41, 98, 68,  101, 81,  20, 74, 13};
    return burin_layout_of_format(format < sizeof formats ? formats[format] : 0);
}

uint32_t burin_raw_image_format(uint32_t format)
{
    const burin_texel_layout layout = burin_layout_of_image_format(format);
    if (!layout.bits || layout.widths[0] == 32)
        return format;
    return layout.bits == 8    ? BURIN_IMAGE_FORMAT_R8UI
           : layout.bits == 16 ? BURIN_IMAGE_FORMAT_R16UI
           : layout.bits == 32 ? BURIN_IMAGE_FORMAT_R32UI
                               : BURIN_IMAGE_FORMAT_RG32UI;
}

/* A half has 11 bits, which serve any normalized format of fewer. */
burin_packing burin_packing_for(burin_color_format format, bool is_integer)
{
    if (format.bits > 16 || is_integer != burin_holds_integers(format.numeric))
        return BURIN_PACKING_WORDS;
    if (is_integer)
        return format.numeric == BURIN_SINT ? BURIN_PACKING_SINT16 : BURIN_PACKING_UINT16;
    if (format.bits < 16 || format.numeric == BURIN_SFLOAT)
        return BURIN_PACKING_HALF;
    if (format.numeric > BURIN_SNORM)
        return BURIN_PACKING_WORDS;
    return format.numeric == BURIN_SNORM ? BURIN_PACKING_SNORM16 : BURIN_PACKING_UNORM16;
}

void burin_name_format(uint32_t format, char name[BURIN_MAX_FORMAT_NAME_LENGTH])
{
    static const char *const words[] = {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT",
                                        "SINT",  "SRGB",  "SFLOAT",  "UFLOAT"};
    burin_numeric_format numeric = BURIN_UNORM;
    const struct family *family = find_family(format, &numeric);
    *name = '\0';
    if (family)
        snprintf(name, BURIN_MAX_FORMAT_NAME_LENGTH, "%s_%s%s", family->channels, words[numeric],
                 family->packing);
}
