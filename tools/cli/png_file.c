/* PNG input and output. libpng's simplified calls always convert to sRGB or to linear light, so
 * this uses the full ones.
 */
#include "png_file.h"

#include "output.h"
#include "platform.h"
#include "report.h"
#include "text.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t brightest_sample(const pixels *image)
{
    return image->is_16_bit ? UINT16_MAX : UINT8_MAX;
}

uint32_t get_sample(const pixels *image, size_t index)
{
    return image->is_16_bit ? png_get_uint_16(image->bytes + 2 * index) : image->bytes[index];
}

void set_sample(pixels *image, size_t index, uint32_t value)
{
    if (image->is_16_bit)
        png_save_uint_16(image->bytes + 2 * index, value);
    else
        image->bytes[index] = (uint8_t)value;
}

static size_t row_size(const pixels *image)
{
    return (size_t)image->width * PIXEL_CHANNELS << image->is_16_bit;
}

void allocate_pixels(pixels *image)
{
    image->bytes = or_exit(calloc((size_t)image->height + 1, row_size(image)));
}

static void on_error(png_structp png, const char *message)
{
    pixels *image = png_get_error_ptr(png);
    snprintf(image->problem, sizeof image->problem, "%s", message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that play no part here. */
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void decode(png_structp png, png_infop info, uint64_t max_pixels, pixels *image)
{
    png_read_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    image->is_16_bit = png_get_bit_depth(png, info) == 16;
    if ((uint64_t)image->width * image->height > max_pixels)
        return;
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    allocate_pixels(image);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < image->height; y++)
            png_read_row(png, image->bytes + y * row_size(image), NULL);
}

bool read_png_file(const char *path, uint64_t max_pixels, pixels *image)
{
    *image = (pixels){0};
    FILE *file = platform_open_input(path);
    if (!file) {
        snprintf(image->problem, sizeof image->problem, "%s", strerror(errno));
        return false;
    }
    png_structp png =
        or_exit(png_create_read_struct(PNG_LIBPNG_VER_STRING, image, on_error, on_warning));
    png_infop info = or_exit(png_create_info_struct(png));
    png_init_io(png, file);
    if (!setjmp(png_jmpbuf(png)))
        decode(png, info, max_pixels, image);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return !*image->problem;
}

static void encode(png_structp png, png_infop info, const pixels *image)
{
    png_set_IHDR(png, info, image->width, image->height, image->is_16_bit ? 16 : 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (uint32_t y = 0; y < image->height; y++)
        png_write_row(png, image->bytes + y * row_size(image));
    png_write_end(png, NULL);
}

static void on_write(png_structp png, png_bytep bytes, size_t size)
{
    append_bytes(png_get_io_ptr(png), bytes, size);
}

static void on_flush(png_structp png)
{
    (void)png;
}

static bool encode_into(byte_buffer *file, pixels *image)
{
    png_structp png =
        or_exit(png_create_write_struct(PNG_LIBPNG_VER_STRING, image, on_error, on_warning));
    png_infop info = or_exit(png_create_info_struct(png));
    png_set_write_fn(png, file, on_write, on_flush);
    if (!setjmp(png_jmpbuf(png)))
        encode(png, info, image);
    png_destroy_write_struct(&png, &info);
    return !*image->problem;
}

bool write_png_file(const char *path, pixels *image)
{
    byte_buffer file = {0};
    const bool is_encoded = encode_into(&file, image);
    const bool is_written = is_encoded
                                ? write_output(path, (output){file.bytes, file.size, false})
                                : complain("%s: cannot make a PNG: %s", path, image->problem);
    free(file.bytes);
    return is_written;
}
