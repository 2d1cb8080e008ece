/* PNG files as plain samples. No gamma, colour profile or premultiplication is applied either way.
 */
#ifndef BURIN_CLI_PNG_FILE_H
#define BURIN_CLI_PNG_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PIXEL_CHANNELS = 4 };

typedef struct pixels {
    uint32_t width, height;
    bool is_16_bit;
    uint8_t *bytes;    /* RGBA in rows, the high byte first. The owner frees it, even on failure. */
    char problem[128]; /* After a failure. */
} pixels;

/* The largest value of a sample: 255 or 65535. */
uint32_t brightest_sample(const pixels *image);

/* Read and write one channel of one pixel. The index counts channels, row by row. */
uint32_t get_sample(const pixels *image, size_t index);
void set_sample(pixels *image, size_t index, uint32_t value);

/* Allocates zeroed bytes for the image's size and depth. */
void allocate_pixels(pixels *image);

/* Reads a PNG file, or fills in `problem` and returns false. Grey and palettes become RGBA. An
 * image of over `max_pixels` gets its size and no bytes. */
bool read_png_file(const char *path, uint64_t max_pixels, pixels *image);

/* Writes a PNG file. Complains and returns false on failure. */
bool write_png_file(const char *path, pixels *image);

#endif
