/* Texture filtering in doubles, following the Vulkan specification's chapter on image operations.
 * It is isotropic. Beyond the corner of a cube's face, it reads that face's own texel. */
#include "interp/images.h"

#include "interp/host_floats.h"

#include <math.h>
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

uint64_t burin_fetch_texel(const burin_machine *x, const burin_image_view *view,
                           const uint32_t at[4], unsigned channel)
{
    const uint32_t *texels = view->image.planes[0].texels;
    if (!texels)
        return burin_invent(
            x->inputs, (burin_place){view->space, burin_texel_address(at, channel), view->scalar});
    if (view->image.planes[1].texels)
        return channel == ALPHA ? burin_from_real(view->scalar, 1) : plane_texel(view, at, channel);
    uint32_t level = view->multisampled ? 0 : at[3];
    for (uint32_t i = 0; i < level; i++)
        texels += (size_t)4 * burin_level_size(view, 0, i) * burin_level_size(view, 1, i) *
                  burin_level_size(view, 2, i);
    size_t row = (size_t)at[2] * burin_level_size(view, 1, level) + at[1];
    return texels[4 * (row * burin_level_size(view, 0, level) + at[0]) + channel];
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

double burin_level_of_detail(const burin_image_view *view, const burin_lookup *lookup)
{
    if (!lookup->has_slopes)
        return lookup->lod;
    double widest = fmax(squared_footprint(view, lookup->at, lookup->slopes[0]),
                         squared_footprint(view, lookup->at, lookup->slopes[1]));
    const uint64_t bits = burin_bits_of_double(clamped(widest, 1 / FARTHEST, FARTHEST));
    return 0.5 * burin_double_of_bits(burin_host_binary_log(bits)) + lookup->lod;
}

/* False for the border. */
static bool wrap(burin_wrap mode, int64_t index, int64_t size, uint32_t *inside)
{
    *inside = (uint32_t)index;
    if (index >= 0 && index < size)
        return true;
    int64_t period = mode == BURIN_MIRROR ? 2 * size : size;
    int64_t folded = (index % period + period) % period;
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
        const uint64_t salt = burin_mix(i, (uint64_t)t->lookup->offset[i]);
        scaled += burin_jittered(x, salt, reach) - reach;
        scaled = clamped(scaled - (t->between ? 0.5 : 0), -FARTHEST, FARTHEST);
        scaled = t->snaps ? snapped(scaled, size) : scaled;
        double below = floor(scaled);
        for (unsigned beyond = 0; beyond <= t->between; beyond++) {
            neighbor *n = &t->neighbors[i][beyond];
            n->share = !t->between ? 1 : beyond ? scaled - below : 1 - (scaled - below);
            n->index = (int64_t)below + beyond + t->lookup->offset[i];
            n->is_inside = wrap(mode, n->index, size, &n->wrapped);
        }
    }
}

/* Sets the first `count` channels of `color`. */
static void fetch_color(const burin_machine *x, const burin_image_view *view, const uint32_t at[4],
                        unsigned count, double color[4])
{
    for (unsigned channel = 0; channel < count; channel++)
        color[channel] = burin_to_real(view->scalar, burin_fetch_texel(x, view, at, channel));
}

static const double *invented_color(const burin_machine *x, const burin_image_view *view,
                                    const uint32_t at[4])
{
    const burin_place place = {view->space, burin_texel_address(at, 0), view->scalar};
    const uint32_t near = at[0] + 23 * at[1] + 101 * at[2] + 211 * at[3] + 53 * view->space.binding;
    burin_cached_texel *slot = &x->texel_cache[burin_truncate_bits(near, BURIN_TEXEL_CACHE_BITS)];
    if (slot->place.address != place.address || slot->place.scalar != place.scalar ||
        !burin_same_space(slot->place.space, place.space)) {
        slot->place = place;
        fetch_color(x, view, at, 4, slot->color);
    }
    return slot->color;
}

/* Reads a texel near the sample point into `color`, which must be zeros, and returns its weight.
 * `corner` has a bit for each axis. */
static double read_tap(const burin_machine *x, const tap *t, unsigned corner, double color[4])
{
    const burin_image_view *view = t->view;
    const unsigned channels = t->lookup->compares ? 1 : 4;
    int64_t index[3] = {0};
    uint32_t at[4] = {0, 0, t->sample_point.layer, t->level};
    double share = 1;
    bool is_inside = true;
    for (unsigned i = 0; i < view->axes && i < 3; i++) {
        const neighbor *n = &t->neighbors[i][corner >> i & 1];
        share *= n->share;
        index[i] = n->index;
        at[i] = n->wrapped;
        is_inside &= n->is_inside;
    }
    if (view->dim == BURIN_CUBE && t->between && (index[0] != at[0]) != (index[1] != at[1]))
        cross_edge(index, burin_level_size(view, 0, t->level), at);
    if (is_inside && channels == 4 && !view->image.planes[0].texels)
        memcpy(color, invented_color(x, view, at), 4 * sizeof *color);
    else if (is_inside)
        fetch_color(x, view, at, channels, color);
    if (t->lookup->compares) {
        double reference = t->lookup->reference;
        if (t->lookup->parameters[BURIN_PARAMETER_UNORM_DEPTH] != 0)
            reference = clamped(reference, 0, 1);
        unsigned order = reference < color[0]   ? BURIN_LESS
                         : reference > color[0] ? BURIN_GREATER
                                                : BURIN_EQUAL;
        color[0] = ((unsigned)t->lookup->parameters[BURIN_PARAMETER_COMPARE_OP] & order) != 0;
    }
    return share;
}

static void add_level(const burin_machine *x, tap *t, double weight, double color[4])
{
    if (weight > 0)
        find_neighbors(x, t);
    for (unsigned corner = 0; weight > 0 && corner < (t->between ? 1U << t->view->axes : 1);
         corner++) {
        double texel[4] = {0};
        double share = weight * read_tap(x, t, corner, texel);
        for (unsigned channel = 0; share > 0 && channel < 4; channel++)
            color[channel] += share * texel[channel];
    }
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

static double within_limits(const burin_lookup *lookup, double lod)
{
    const double least = fmax(lookup->min_lod, lookup->parameters[BURIN_PARAMETER_MIN_LOD]);
    return fmin(fmax(lod, least), lookup->parameters[BURIN_PARAMETER_MAX_LOD]);
}

double burin_level_to_read(const burin_image_view *view, const burin_lookup *lookup, double lod)
{
    lod = clamped(within_limits(lookup, lod), 0, view->image.levels - 1);
    return is_linear(view, lookup, BURIN_PARAMETER_MIPMAP_MODE) ? lod : ceil(lod + 0.5) - 1;
}

void burin_sample(const burin_machine *x, const burin_image_view *view, const burin_lookup *lookup,
                  double color[4])
{
    const double wanted = burin_level_of_detail(view, lookup);
    const double lod = burin_level_to_read(view, lookup, wanted);
    const bool linear = is_linear(view, lookup,
                                  within_limits(lookup, wanted) > 0 ? BURIN_PARAMETER_MIN_FILTER
                                                                    : BURIN_PARAMETER_MAG_FILTER);
    tap t = {view, lookup, locate(view, lookup), (uint32_t)lod, linear, true, {{{0}}}};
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
    double texel[4] = {0};
    tap t = {view, lookup, locate(view, lookup), 0, true, false, {{{0}}}};
    find_neighbors(x, &t);
    read_tap(x, &t, corners[corner], texel);
    return texel[channel % 4];
}
