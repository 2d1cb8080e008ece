/* Texture filtering in doubles, following the Vulkan specification's chapter on image operations.
 * It is isotropic. Beyond the corner of a cube's face, it reads that face's own texel. */
#include "interp/images.h"

#include "interp/host_floats.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define FARTHEST 1e15

enum { FACES = 6, ALPHA = 3 };

/* Where a lookup lands: from 0 to 1 along each axis. */
typedef struct sample_point {
    double at[3];
    uint32_t layer;
} sample_point;

/* A NaN gives `low`. */
static double clamped(double real, double low, double high)
{
    return real > low ? (real < high ? real : high) : low;
}

static uint32_t shrunk(uint32_t size, uint32_t level)
{
    return level < 32 && size >> level ? size >> level : 1;
}

uint32_t burin_level_size(const burin_image_view *view, unsigned axis, uint32_t level)
{
    return shrunk(view->image.planes[0].size[axis], axis < view->axes ? level : 0);
}

/* Cr is red, Y green and Cb blue. */
static uint32_t plane_texel(const burin_image_view *view, const uint32_t at[4], unsigned channel)
{
    const burin_plane *planes = view->image.planes;
    bool has_three = planes[2].texels != NULL;
    const burin_plane *plane = &planes[channel == 1 ? 0 : channel == 0 && has_three ? 2 : 1];
    uint64_t column = (uint64_t)at[0] * plane->size[0] / planes[0].size[0];
    uint64_t row = (uint64_t)at[1] * plane->size[1] / planes[0].size[1];
    return plane->texels[4 * (row * plane->size[0] + column) + (channel == 0 && !has_three)];
}

/* Returns the channels of a texel of an image that has one plane. */
static const uint32_t *given_texel(const burin_image_view *view, const uint32_t at[4])
{
    const uint32_t *texels = view->image.planes[0].texels;
    uint32_t level = view->multisampled ? 0 : at[3];
    for (uint32_t i = 0; i < level; i++)
        texels += (size_t)4 * burin_level_size(view, 0, i) * burin_level_size(view, 1, i) *
                  burin_level_size(view, 2, i);
    size_t row = (size_t)at[2] * burin_level_size(view, 1, level) + at[1];
    return texels + 4 * (row * burin_level_size(view, 0, level) + at[0]);
}

uint64_t burin_fetch_texel(const burin_machine *x, const burin_image_view *view,
                           const uint32_t at[4], unsigned channel)
{
    if (!view->image.planes[0].texels)
        return burin_invent(
            x->inputs, (burin_place){view->space, burin_texel_address(at, channel), view->scalar});
    if (view->image.planes[1].texels)
        return channel == ALPHA ? burin_from_real(view->scalar, 1) : plane_texel(view, at, channel);
    return given_texel(view, at)[channel];
}

/* For each face, the axes, from 1 and with their signs, that are its s, t and major axis. */
static const int8_t axes[FACES][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2},
                                      {1, -3, -2}, {1, -2, 3},  {-1, -2, -3}};

/* A face's s, t and major axis, taken from a direction or from its derivative. */
static void project(const double direction[3], unsigned face, double onto[3])
{
    for (unsigned i = 0; i < 3; i++)
        onto[i] = axes[face][i] > 0 ? direction[axes[face][i] - 1] : -direction[-axes[face][i] - 1];
}

static unsigned face_of(const double direction[3])
{
    unsigned axis = fabs(direction[1]) >= fabs(direction[0]);
    axis = fabs(direction[2]) >= fabs(direction[axis]) ? 2 : axis;
    return 2 * axis + (direction[axis] < 0);
}

static sample_point locate(const burin_image_view *view, const burin_lookup *lookup)
{
    sample_point found = {{lookup->at[0], lookup->at[1], lookup->at[2]}, 0};
    uint32_t faces = view->dim == BURIN_CUBE ? FACES : 1;
    uint32_t layers = view->image.planes[0].size[2] / faces;
    if (view->arrayed)
        found.layer = faces * (uint32_t)nearbyint(clamped(lookup->at[3], 0, layers - 1));
    if (view->dim == BURIN_CUBE) {
        double onto[3];
        unsigned face = face_of(lookup->at);
        project(lookup->at, face, onto);
        found.at[0] = 0.5 * onto[0] / onto[2] + 0.5;
        found.at[1] = 0.5 * onto[1] / onto[2] + 0.5;
        found.layer += face;
    }
    return found;
}

static double squared_footprint(const burin_image_view *view, const double at[3],
                                const double slope[3])
{
    double change[3] = {slope[0], slope[1], slope[2]};
    if (view->dim == BURIN_CUBE) {
        double onto[3];
        project(at, face_of(at), onto);
        project(slope, face_of(at), change);
        for (unsigned i = 0; i < 2; i++)
            change[i] = 0.5 * (change[i] * onto[2] - onto[i] * change[2]) / (onto[2] * onto[2]);
    }
    double total = 0;
    for (unsigned i = 0; i < view->axes && i < 3; i++) {
        double texels = change[i] * burin_level_size(view, i, 0);
        total += texels * texels;
    }
    return total;
}

double burin_level_of_slopes(const burin_image_view *view, const double at[3],
                             const burin_slopes *slopes)
{
    const double widest = fmax(squared_footprint(view, at, slopes->along[0]),
                               squared_footprint(view, at, slopes->along[1]));
    const uint64_t bits = burin_bits_of_double(clamped(widest, 1 / FARTHEST, FARTHEST));
    return 0.5 * burin_double_of_bits(burin_host_binary_log(bits));
}

/* False for the border. */
static bool wrap(burin_wrap mode, int64_t index, int64_t size, uint32_t *inside)
{
    *inside = (uint32_t)index;
    if (index >= 0 && index < size)
        return true;
    int64_t period = mode == BURIN_MIRROR ? 2 * size : size;
    int64_t folded = index % period;
    folded += folded < 0 ? period : 0;
    if (mode == BURIN_REPEAT || mode == BURIN_MIRROR)
        *inside = (uint32_t)(folded < size ? folded : period - 1 - folded);
    else
        *inside = (uint32_t)(index < 0 ? 0 : index < size ? index : size - 1);
    return mode != BURIN_BORDER || *inside == index;
}

/* Moves a texel that lies beyond one edge of its face onto the next face. */
static void cross_edge(const int64_t index[2], uint32_t size, uint32_t at[4])
{
    const unsigned face = at[2] % FACES;
    double onto[3] = {0, 0, size - 1.0};
    double direction[3];
    for (unsigned i = 0; i < 2; i++)
        onto[i] = clamped((double)(2 * index[i] + 1 - size), -(double)size, size);
    for (unsigned i = 0; i < 3; i++)
        direction[abs(axes[face][i]) - 1] = axes[face][i] > 0 ? onto[i] : -onto[i];
    project(direction, face_of(direction), onto);
    for (unsigned i = 0; i < 2; i++)
        at[i] = (uint32_t)((onto[i] + size) / 2);
    at[2] += face_of(direction) - face;
}

/* A texel's position along one axis. */
typedef struct neighbor {
    int64_t index;
    uint32_t wrapped;
    bool is_inside;
    double share;
} neighbor;

typedef struct tap {
    const burin_image_view *view;
    const burin_lookup *lookup;
    sample_point sample_point;
    uint32_t level;
    bool between;             /* Linear filtering: the point lies between the centres of texels. */
    bool snaps;               /* Not for a gather, which no rounding of weights moves. */
    neighbor neighbors[3][2]; /* Along each axis: at or below the point, and beyond it. */
} tap;

/* Returns floor(real), which must fit. Without SSE4 the C library's would be a call. */
static int64_t whole_below(double real)
{
    const int64_t whole = (int64_t)real;
    return whole - ((double)whole > real);
}

/* A float cannot hold the exact centre or edge of most texels. Hardware filters with a few bits, so
 * that the nearest floats do serve. */
static double snapped(double scaled, uint32_t size)
{
    const double whole = nearbyint(scaled);
    return fabs(scaled - whole) <= (fabs(scaled) + size) * 0x1p-22 ? whole : scaled;
}

static void find_neighbors(const burin_machine *x, tap *t)
{
    const burin_image_view *view = t->view;
    burin_wrap mode = view->dim == BURIN_CUBE ? BURIN_CLAMP : t->lookup->wrap;
    for (unsigned i = 0; i < view->axes && i < 3; i++) {
        uint32_t size = burin_level_size(view, i, t->level);
        double scaled = t->sample_point.at[i] * (view->dim == BURIN_RECT ? 1 : size);
        /* Each offset rounds in its own way. */
        const double reach = size + fabs(scaled);
        if (x->run_options->jitter || !isfinite(reach))
            scaled +=
                burin_jittered(x, burin_mix(i, (uint64_t)t->lookup->offset[i]), reach) - reach;
        scaled = clamped(scaled - (t->between ? 0.5 : 0), -FARTHEST, FARTHEST);
        scaled = t->snaps ? snapped(scaled, size) : scaled;
        const int64_t below = whole_below(scaled);
        const double part = scaled - (double)below;
        for (unsigned beyond = 0; beyond <= t->between; beyond++) {
            neighbor *n = &t->neighbors[i][beyond];
            n->share = !t->between ? 1 : beyond ? part : 1 - part;
            n->index = below + beyond + t->lookup->offset[i];
            n->is_inside = wrap(mode, n->index, size, &n->wrapped);
        }
    }
}

bool burin_start_texel_cache(burin_inputs *inputs)
{
    if (inputs->texel_cache)
        return true;
    inputs->texel_cache = burin_arena_allocate(inputs->arena, 1, sizeof *inputs->texel_cache);
    if (inputs->texel_cache)
        memset(inputs->texel_cache, 0, offsetof(burin_texel_cache, texels));
    return inputs->texel_cache != NULL;
}

static inline const double *invented_color(const burin_machine *x, const burin_image_view *view,
                                           const uint32_t at[4])
{
    burin_texel_cache *cache = x->inputs->texel_cache;
    const uint64_t address = burin_texel_address(at, 0);
    const uint64_t hash = (address + burin_hash_space(view->space)) * UINT64_C(0x9E3779B97F4A7C15);
    uint16_t *bucket = &cache->buckets[hash >> (64 - BURIN_TEXEL_BUCKET_BITS)];
    burin_cached_texel *texel = *bucket ? &cache->texels[*bucket - 1] : NULL;
    if (texel && texel->address == address && texel->scalar == view->scalar &&
        burin_same_space(texel->space, view->space))
        return texel->color;

    uint64_t channels[4];
    burin_invent_texel(x->inputs, &(burin_place){view->space, address, view->scalar}, channels);
    *bucket = (uint16_t)(cache->added++ % BURIN_CACHED_TEXELS + 1);
    texel = &cache->texels[*bucket - 1];
    texel->address = address;
    texel->space = view->space;
    texel->scalar = view->scalar;
    for (unsigned k = 0; k < 4; k++)
        texel->color[k] = burin_to_real(view->scalar, channels[k]);
    return texel->color;
}

static double compared(const burin_lookup *lookup, double depth)
{
    double reference = lookup->reference;
    if (lookup->parameters[BURIN_PARAMETER_UNORM_DEPTH] != 0)
        reference = clamped(reference, 0, 1);
    const unsigned order = reference < depth   ? BURIN_LESS
                           : reference > depth ? BURIN_GREATER
                                               : BURIN_EQUAL;
    return ((unsigned)lookup->parameters[BURIN_PARAMETER_COMPARE_OP] & order) != 0;
}

/* Returns the colour of a texel near the sample point, which may be in `room`. `corner` has a bit
 * for each axis. */
static inline const double *read_tap(const burin_machine *x, const tap *t, unsigned corner,
                                     double room[4])
{
    const burin_image_view *view = t->view;
    const neighbor *n[3] = {&t->neighbors[0][corner & 1], &t->neighbors[1][corner >> 1 & 1],
                            &t->neighbors[2][corner >> 2]};
    uint32_t at[4] = {n[0]->wrapped, n[1]->wrapped, n[2]->wrapped, t->level};
    const bool is_inside = n[0]->is_inside & n[1]->is_inside & n[2]->is_inside;
    if (view->dim == BURIN_CUBE && t->between && (n[0]->index != at[0]) != (n[1]->index != at[1]))
        cross_edge((int64_t[]){n[0]->index, n[1]->index}, burin_level_size(view, 0, t->level), at);
    if (is_inside && !t->lookup->compares && !view->image.planes[0].texels)
        return invented_color(x, view, at);

    const unsigned channels = !is_inside ? 0 : t->lookup->compares ? 1 : 4;
    const bool is_plain = channels && view->image.planes[0].texels && !view->image.planes[1].texels;
    const uint32_t *texel = is_plain ? given_texel(view, at) : NULL;
    for (unsigned k = 0; k < 4; k++)
        room[k] =
            k >= channels
                ? 0
                : burin_to_real(view->scalar, texel ? texel[k] : burin_fetch_texel(x, view, at, k));
    if (t->lookup->compares)
        room[0] = compared(t->lookup, room[0]);
    return room;
}

static void add_level(const burin_machine *x, tap *t, double weight, double color[4])
{
    if (!(weight > 0))
        return;
    find_neighbors(x, t);
    for (unsigned corner = 0; corner < (t->between ? 1U << t->view->axes : 1); corner++) {
        const double share =
            weight * (t->neighbors[0][corner & 1].share * t->neighbors[1][corner >> 1 & 1].share *
                      t->neighbors[2][corner >> 2].share);
        if (!(share > 0))
            continue;
        double room[4];
        const double *texel = read_tap(x, t, corner, room);
        for (unsigned channel = 0; channel < 4; channel++)
            color[channel] += share * texel[channel];
    }
}

/* Along an axis that the image lacks, there is one neighbour, which has all the weight. */
static void start_tap(tap *t, const burin_image_view *view, const burin_lookup *lookup)
{
    t->view = view;
    t->lookup = lookup;
    t->sample_point = locate(view, lookup);
    t->neighbors[1][0] = t->neighbors[1][1] = (neighbor){0, 0, true, 1};
    t->neighbors[2][0] = (neighbor){0, t->sample_point.layer, true, 1};
}

static void convert_to_rgb(burin_color_model model, double color[4])
{
    double red_weight = model == BURIN_BT601 ? 0.299 : 0.2126;
    double blue_weight = model == BURIN_BT601 ? 0.114 : 0.0722;
    double luma = (color[1] * 255 - 16) / 219;
    color[0] = luma + (2 - 2 * red_weight) * (color[0] * 255 - 128) / 224;
    color[2] = luma + (2 - 2 * blue_weight) * (color[2] * 255 - 128) / 224;
    color[1] =
        (luma - red_weight * color[0] - blue_weight * color[2]) / (1 - red_weight - blue_weight);
}

static bool is_linear(const burin_image_view *view, const burin_lookup *lookup,
                      burin_texture_parameter filter)
{
    return lookup->parameters[filter] != 0 && burin_scalar_class(view->scalar) == BURIN_CLASS_FLOAT;
}

/* A NaN gives way to a limit. */
static double within_limits(const burin_lookup *lookup)
{
    const double lowest = lookup->parameters[BURIN_PARAMETER_MIN_LOD];
    const double least = lookup->min_lod > lowest ? lookup->min_lod : lowest;
    const double most = lookup->parameters[BURIN_PARAMETER_MAX_LOD];
    return clamped(lookup->lod, least < most ? least : most, most);
}

double burin_level_to_read(const burin_image_view *view, const burin_lookup *lookup)
{
    const double lod = clamped(within_limits(lookup), 0, view->image.levels - 1);
    return is_linear(view, lookup, BURIN_PARAMETER_MIPMAP_MODE) ? lod : ceil(lod + 0.5) - 1;
}

void burin_sample(const burin_machine *x, const burin_image_view *view, const burin_lookup *lookup,
                  double color[4])
{
    const double lod = burin_level_to_read(view, lookup);
    tap t;
    start_tap(&t, view, lookup);
    t.level = (uint32_t)lod;
    t.between = is_linear(view, lookup,
                          within_limits(lookup) > 0 ? BURIN_PARAMETER_MIN_FILTER
                                                    : BURIN_PARAMETER_MAG_FILTER);
    t.snaps = true;
    double coarser = lod - t.level;
    for (unsigned channel = 0; channel < 4; channel++)
        color[channel] = 0;
    add_level(x, &t, 1 - coarser, color);
    t.level++;
    add_level(x, &t, coarser, color);
    if (view->image.model != BURIN_RGB)
        convert_to_rgb(view->image.model, color);
}

double burin_gather(const burin_machine *x, const burin_image_view *view,
                    const burin_lookup *lookup, unsigned corner, unsigned channel)
{
    static const unsigned corners[] = {2, 3, 1, 0};
    double room[4];
    tap t = {.between = true};
    start_tap(&t, view, lookup);
    find_neighbors(x, &t);
    return read_tap(x, &t, corners[corner], room)[channel % 4];
}
