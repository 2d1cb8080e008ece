/* Images and samplers for `burin run`, from JSON and PNG files, and PNG files from its results. */
#include "session.h"

#include "interp/images.h"
#include "png_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = PIXEL_CHANNELS, LONGEST_SIDE = (1 << BURIN_TEXEL_BITS) - 1 };

typedef struct picture {
    session *session;
    binding *bound;
    const value_path *at;
    burin_image_view view;
} picture;

static uint64_t texel_count(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

/* With room for all its levels. */
static uint32_t *allocate_texels(const picture *p, burin_plane *plane)
{
    if (texel_count(plane->size) > MAX_PIXELS || plane->size[1] > LONGEST_SIDE ||
        plane->size[2] > LONGEST_SIDE) {
        complain_at(p->session, p->at, "an image may have at most %d texels, and %d rows or layers",
                    MAX_PIXELS, LONGEST_SIDE);
        return NULL;
    }
    uint32_t *texels =
        session_allocate(p->session, 2 * texel_count(plane->size), CHANNELS * sizeof *texels);
    plane->texels = texels;
    return texels;
}

static uint32_t from_sample(burin_scalar scalar, uint32_t sample, double brightest)
{
    bool is_float = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
    return is_float ? (uint32_t)burin_from_real(BURIN_F32, sample / brightest) : sample;
}

/* Layers are stacked in the file, the first on top. */
static bool read_png(const picture *p, json_t *name, uint32_t layers, burin_plane *plane)
{
    if (!json_is_string(name))
        return complain_at(p->session, p->at, "expected the name of a PNG file");
    const char *path = session_input(p->session, json_string_value(name));
    pixels png;
    uint32_t *texels = NULL;
    const bool is_read = read_png_file(path, MAX_PIXELS, &png);
    *plane = (burin_plane){.size = {png.width, png.height / layers, layers}};
    if (!is_read)
        complain_at(p->session, p->at, "cannot read %.200s as a PNG: %s", path, png.problem);
    else if (png.height % layers)
        complain_at(p->session, p->at, "%.200s is not %" PRIu32 " layers of equal height", path,
                    layers);
    else
        texels = allocate_texels(p, plane);
    for (size_t i = 0; texels && i < CHANNELS * texel_count(plane->size); i++)
        texels[i] = from_sample(p->view.scalar, get_sample(&png, i), brightest_sample(&png));
    if (plane == p->view.image.planes) {
        p->bound->file = path;
        p->bound->is_16_bit = png.is_16_bit;
    }
    free(png.bytes);
    return texels != NULL;
}

static bool read_texel(const picture *p, const value_path *at, json_t *value, uint32_t *texel)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    burin_scalar scalar = BURIN_SCALAR(burin_scalar_class(p->view.scalar), 4);
    texel[CHANNELS - 1] = (uint32_t)burin_from_real(scalar, 1);
    if (count > CHANNELS)
        return complain_at(p->session, at, "expected at most four channels");
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (!read_scalar(p->session, at, scalar,
                         json_is_array(value) ? json_array_get(value, i) : value, &bits))
            return false;
        texel[i] = (uint32_t)bits;
    }
    return true;
}

static bool read_texels(const picture *p, json_t *size, json_t *list, burin_plane *plane)
{
    bool fits = json_array_size(size) >= 1 && json_array_size(size) <= 3;
    for (size_t i = 0; fits && i < json_array_size(size); i++) {
        json_int_t side = json_integer_value(json_array_get(size, i));
        fits = side >= 1 && side <= MAX_PIXELS / 2;
        plane->size[i] = (uint32_t)side;
    }
    if (!fits)
        return complain_at(p->session, p->at,
                           "expected a \"file\", or a \"size\" of one to three numbers");
    uint32_t *texels = allocate_texels(p, plane);
    if (texels && list && json_array_size(list) != texel_count(plane->size))
        return complain_at(p->session, p->at, "expected a list of %" PRIu64 " \"texels\"",
                           texel_count(plane->size));
    value_path inside = path_to_key(p->at, "texels");
    for (uint32_t i = 0; texels && i < json_array_size(list); i++) {
        value_path at = path_to_index(&inside, i);
        if (!read_texel(p, &at, json_array_get(list, i), texels + (size_t)CHANNELS * i))
            return false;
    }
    return texels != NULL;
}

static uint32_t average(const burin_image_view *view, const uint32_t at[4], unsigned channel)
{
    double total = 0;
    for (unsigned corner = 0; corner < 1U << view->axes; corner++) {
        uint32_t from[4] = {at[0], at[1], at[2], at[3] - 1};
        for (unsigned i = 0; i < view->axes && i < 3; i++)
            from[i] = (2 * at[i] + (corner >> i & 1)) % burin_level_size(view, i, from[3]);
        total += burin_to_real(view->scalar, burin_fetch_texel(NULL, view, from, channel));
    }
    return (uint32_t)burin_from_real(view->scalar, total / (1U << view->axes));
}

/* Each level is the one before, through a box filter. */
static void make_levels(burin_image_view *view)
{
    const burin_plane *plane = view->image.planes;
    uint32_t *next = (uint32_t *)plane->texels + CHANNELS * texel_count(plane->size);
    for (uint32_t level = 1; level < view->image.levels; level++) {
        uint32_t size[3];
        for (unsigned i = 0; i < 3; i++)
            size[i] = burin_level_size(view, i, level);
        for (uint32_t i = 0; i < CHANNELS * texel_count(size); i++) {
            uint32_t texel = i / CHANNELS;
            const uint32_t at[4] = {texel % size[0], texel / size[0] % size[1],
                                    texel / size[0] / size[1], level};
            *next++ = average(view, at, i % CHANNELS);
        }
    }
}

static bool read_number(const picture *p, json_t *object, const char *key, uint32_t maximum,
                        uint32_t *number)
{
    json_t *value = json_object_get(object, key);
    value_path at = path_to_key(p->at, key);
    *number = value ? (uint32_t)json_integer_value(value) : *number;
    return !value || (json_integer_value(value) >= 1 && json_integer_value(value) <= maximum) ||
           complain_at(p->session, &at, "expected a whole number from 1 to %" PRIu32, maximum);
}

/* `words` are parted by commas. The choice stays as it is if the key is absent. */
static bool read_word(const picture *p, json_t *object, const char *key, const char *words,
                      unsigned *choice)
{
    json_t *value = json_object_get(object, key);
    const char *word = words;
    for (unsigned i = 0; json_is_string(value) && *word; i++, word += strspn(word, ", ")) {
        size_t length = strcspn(word, ",");
        if (json_string_length(value) == length &&
            !strncmp(word, json_string_value(value), length)) {
            *choice = i;
            return true;
        }
        word += length;
    }
    value_path at = path_to_key(p->at, key);
    return !value || complain_at(p->session, &at, "expected one of %s", words);
}

static bool read_sampler(const picture *p, json_t *value, burin_sampler *sampler)
{
    unsigned linear = true;
    unsigned wrap = BURIN_REPEAT;
    unsigned passes = BURIN_LESS | BURIN_EQUAL;
    bool is_read =
        read_word(p, value, "filter", "nearest, linear", &linear) &&
        read_word(p, value, "wrap", "repeat, mirror, clamp, border", &wrap) &&
        read_word(p, value, "compare",
                  "never, less, equal, less-equal, greater, not-equal, greater-equal, always",
                  &passes);
    *sampler = (burin_sampler){linear, (burin_wrap)wrap, passes};
    return is_read;
}

static bool read_planes(picture *p, json_t *value)
{
    burin_image *image = &p->view.image;
    json_t *planes = json_object_get(value, "planes");
    json_t *file = json_is_object(value) ? json_object_get(value, "file") : value;
    uint32_t layers = p->view.dim == BURIN_CUBE ? 6 : 1;
    if (!read_number(p, value, "layers", LONGEST_SIDE, &layers))
        return false;
    if (planes && (json_array_size(planes) < 2 || json_array_size(planes) > BURIN_MAX_PLANES))
        return complain_at(p->session, p->at, "expected two or three files for \"planes\"");
    for (size_t i = 0; i < json_array_size(planes); i++)
        if (!read_png(p, json_array_get(planes, i), 1, &image->planes[i]))
            return false;
    image->planes[0].size[1] += !planes;
    image->planes[0].size[2] = layers;
    return planes || (file ? read_png(p, file, layers, image->planes)
                           : read_texels(p, json_object_get(value, "size"),
                                         json_object_get(value, "texels"), image->planes));
}

static uint32_t max_levels(const burin_image_view *view)
{
    uint32_t levels = 1;
    for (unsigned i = 0; i < view->axes && i < 3 && !view->image.planes[1].texels; i++)
        while (view->image.planes[0].size[i] >> levels)
            levels++;
    return levels;
}

bool read_image(session *self, binding *bound, json_t *value, burin_resource *resource)
{
    static const char *const keys[] = {"file",  "size",   "texels", "layers",  "levels", "planes",
                                       "ycbcr", "filter", "wrap",   "compare", NULL};
    picture p = {.session = self, .bound = bound, .at = &bound->name};
    char place[2 * MAX_PATH_LENGTH];
    snprintf(place, sizeof place, "%.250s: %s", self->source, bound->name.text);
    if (!check_json_keys(value, keys, place) || !read_sampler(&p, value, &resource->sampler))
        return false;
    if (!burin_view_type(bound->stage, bound->form->type, &p.view))
        return json_is_object(value) ||
               complain_at(self, p.at, "expected an object, for a sampler");

    burin_image *image = &p.view.image;
    unsigned model = BURIN_RGB;
    image->levels = image->samples = 1;
    if (!read_planes(&p, value) || !read_word(&p, value, "ycbcr", "rgb, bt601, bt709", &model) ||
        !read_number(&p, value, "levels", max_levels(&p.view), &image->levels))
        return false;
    if (p.view.dim == BURIN_CUBE && (image->planes[0].size[2] % 6 || image->planes[1].texels))
        return complain_at(self, p.at, "a cube needs six layers, one for each face");
    image->model = (burin_color_model)model;
    make_levels(&p.view);
    resource->image = *image;
    return true;
}

static uint32_t to_sample(burin_scalar scalar, burin_cell cell, double brightest)
{
    double real = burin_to_real(scalar, cell.bits);
    real = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT ? real * brightest + 0.5 : real;
    return real > 0 ? (uint32_t)fmin(real, brightest) : 0;
}

bool save_png(session *self, const char *path, const uint32_t size[2], bool is_16_bit,
              pixel_reader *read, const void *user)
{
    pixels png = {.width = size[0], .height = size[1], .is_16_bit = is_16_bit};
    allocate_pixels(&png);
    for (uint32_t i = 0; i < CHANNELS * size[0] * size[1]; i++) {
        burin_scalar scalar = 0;
        burin_cell cell = read(self, user, i / CHANNELS, i % CHANNELS, &scalar);
        if (burin_is_definite(scalar, cell))
            set_sample(&png, i, to_sample(scalar, cell, brightest_sample(&png)));
    }
    const bool is_saved = write_png_file(path, &png);
    free(png.bytes);
    return is_saved;
}
