/* The rasteriser: turns triangles into quads of fragments, and interpolates their inputs. There is
 * no clipping, depth test or blending: a later triangle just replaces an earlier one.
 *
 * Where the inputs have no render target, positions are ignored, since few that come from invented
 * inputs are on any screen. Each triangle then gets a small tile, with some pixels uncovered. */
#include "interp/stages.h"

#include <math.h>

enum { CORNERS = 3, TILE_WIDTH = 4, TILE_HEIGHT = 2, LONE_TRIANGLES = 6, MAX_TILES = 6 };

/* In a real target each pixel has one sample, at its centre. */
static const double centroid_shift[2] = {0.125, -0.0625};
static const double sample_shift[2] = {-0.125, 0.1875};

static void plane_weights(const burin_raster *r, double px, double py, double weights[CORNERS])
{
    const double(*c)[4] = r->corners;
    double area =
        (c[1][0] - c[0][0]) * (c[2][1] - c[0][1]) - (c[2][0] - c[0][0]) * (c[1][1] - c[0][1]);
    for (unsigned i = 0; i < CORNERS; i++) {
        const double *a = c[(i + 1) % CORNERS];
        const double *b = c[(i + 2) % CORNERS];
        weights[i] = ((a[0] - px) * (b[1] - py) - (b[0] - px) * (a[1] - py)) / area;
    }
}

void burin_pixel_of(const burin_machine *x, uint32_t invocation, uint32_t pixel[2])
{
    pixel[0] = x->raster.quads[invocation / 4][0] + invocation % 2;
    pixel[1] = x->raster.quads[invocation / 4][1] + invocation / 2 % 2;
}

uint32_t burin_pixel_item(const burin_machine *x, uint32_t invocation)
{
    const burin_raster *r = &x->raster;
    uint32_t pixel[2];
    burin_pixel_of(x, invocation, pixel);
    return r->first_item + (pixel[1] - r->origin[1]) * r->width + pixel[0] - r->origin[0];
}

const double *burin_shift_of(const burin_machine *x, unsigned flags)
{
    static const double center[2] = {0};
    if (x->inputs->width || (flags & BURIN_AT_SAMPLE && x->inputs->assumed.samples == 1))
        return center;
    return flags & BURIN_AT_SAMPLE     ? sample_shift
           : flags & BURIN_AT_CENTROID ? centroid_shift
                                       : center;
}

void burin_barycentric_weights(const burin_machine *x, uint32_t invocation, unsigned flags,
                               const double offset[2], double weights[3])
{
    uint32_t pixel[2];
    burin_pixel_of(x, invocation, pixel);
    offset = offset ? offset : burin_shift_of(x, flags);
    plane_weights(&x->raster, pixel[0] + 0.5 + offset[0], pixel[1] + 0.5 + offset[1], weights);
    if (flags & BURIN_NO_PERSPECTIVE)
        return;
    double total = 0;
    for (unsigned i = 0; i < CORNERS; i++) {
        weights[i] *= x->raster.corners[i][3];
        total += weights[i];
    }
    for (unsigned i = 0; i < CORNERS; i++)
        weights[i] /= total;
}

static burin_cell flat_input(burin_machine *x, burin_piece piece)
{
    bool is_built_in = piece.at >= BURIN_SLOT_BUILT_IN;
    bool follows_mesh = x->before && x->before->model == BURIN_EXECUTION_MODEL_MESH_EXT;
    bool per_primitive = follows_mesh && (is_built_in || (piece.flags & BURIN_PER_PRIMITIVE));
    const burin_triangle *triangle = &x->raster.triangle;
    burin_cell cell =
        burin_incoming(x, per_primitive ? triangle->primitive : triangle->vertices[0], piece);
    /* A layer or viewport index that was never written reads as 0. */
    return is_built_in && cell.unknown && !cell.bits ? burin_known(0) : cell;
}

void burin_find_barycentric(const burin_machine *x, uint32_t invocation, unsigned flags,
                            const double offset[2], burin_scalar scalar, burin_cell pair[2])
{
    double weights[CORNERS];
    burin_barycentric_weights(x, invocation, flags, offset, weights);
    for (unsigned i = 0; i < 2; i++)
        pair[i] = burin_known(burin_from_real(scalar, weights[i + 1]));
}

/* One scalar of an input, at the three corners. */
typedef struct corner_values {
    burin_scalar scalar;
    bool are_equal;
    burin_cell first; /* With the undefined bits that any blend of them has. */
    double reals[CORNERS];
} corner_values;

static corner_values read_corners(burin_machine *x, burin_piece piece)
{
    burin_cell cells[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++)
        cells[i] = burin_incoming(x, x->raster.triangle.vertices[i], piece);
    corner_values values = {.scalar = piece.scalar,
                            .are_equal =
                                cells[0].bits == cells[1].bits && cells[0].bits == cells[2].bits,
                            .first = burin_known(cells[0].bits)};
    for (unsigned i = 0; i < CORNERS; i++) {
        values.reals[i] = burin_to_real(piece.scalar, cells[i].bits);
        values.first.unknown |= values.are_equal                            ? cells[i].unknown
                                : burin_is_definite(piece.scalar, cells[i]) ? 0
                                                                            : UINT64_MAX;
    }
    return values;
}

static void complete_weights(burin_scalar scalar, const burin_cell pair[2], double weights[CORNERS])
{
    weights[1] = burin_to_real(scalar, pair[0].bits);
    weights[2] = burin_to_real(scalar, pair[1].bits);
    weights[0] = 1 - weights[1] - weights[2];
}

static inline burin_cell blend(const burin_machine *x, const corner_values *values,
                               const double weights[CORNERS])
{
    if (values->are_equal)
        return values->first;
    double total = 0;
    for (unsigned i = 0; i < CORNERS; i++)
        total += burin_jittered(x, i, weights[i] * values->reals[i]);
    const bool is_lost = x->run_options->undef_policy && !isfinite(total);
    return (burin_cell){burin_from_real(values->scalar, total),
                        is_lost ? UINT64_MAX : values->first.unknown};
}

burin_cell burin_blend(burin_machine *x, burin_piece piece, burin_scalar scalar,
                       const burin_cell pair[2])
{
    if (pair[0].unknown || pair[1].unknown)
        return BURIN_UNDEFINED;
    const corner_values values = read_corners(x, piece);
    double weights[CORNERS];
    complete_weights(scalar, pair, weights);
    return blend(x, &values, weights);
}

static bool is_flat(burin_piece piece)
{
    return (piece.flags & (BURIN_FLAT | BURIN_PER_PRIMITIVE)) ||
           burin_scalar_class(piece.scalar) != BURIN_CLASS_FLOAT;
}

static void weigh_lanes(burin_machine *x, unsigned flags)
{
    burin_raster *r = &x->raster;
    if (r->weighed_serial == x->subgroup->serial + 1 && r->weighed_flags == flags)
        return;
    r->weighed_serial = x->subgroup->serial + 1;
    r->weighed_flags = flags;
    burin_for_mask(lane, x->subgroup->present) {
        burin_cell pair[2];
        burin_find_barycentric(x, x->subgroup->first + (uint32_t)lane, flags, NULL, BURIN_F32,
                               pair);
        complete_weights(BURIN_F32, pair, r->weights[lane]);
    }
}

void burin_interpolate_lanes(burin_machine *x, burin_piece piece, const burin_register *to,
                             uint64_t lanes)
{
    if (is_flat(piece)) {
        const burin_cell cell = flat_input(x, piece);
        burin_copy_lanes(to->cells, to->stride, &cell, 0, 1, lanes);
        return;
    }
    const corner_values values = read_corners(x, piece);
    weigh_lanes(x, piece.flags);
    burin_for_mask(lane, lanes)
        *burin_slot_cells(to, lane) = blend(x, &values, x->raster.weights[lane]);
}

/* The first corner's weight is 1 minus the others', rounded as a float. */
static burin_cell corner_weight(const burin_machine *x, uint32_t invocation, burin_piece piece,
                                const double offset[2])
{
    const uint32_t corner = piece.at % BURIN_BUILT_IN_SLOTS % CORNERS;
    double weights[CORNERS];
    burin_barycentric_weights(x, invocation, piece.flags, offset, weights);
    const float rest = 1 - (float)weights[1];
    weights[0] = rest - (float)weights[2];
    return burin_known(burin_from_real(piece.scalar, weights[corner]));
}

burin_cell burin_interpolate(burin_machine *x, uint32_t invocation, burin_piece piece,
                             const double offset[2])
{
    const uint32_t built_in = (piece.at - BURIN_SLOT_BUILT_IN) / BURIN_BUILT_IN_SLOTS;
    const bool is_linear = built_in == BURIN_BUILT_IN_BARY_COORD_NO_PERSP_KHR;
    piece.flags |= is_linear ? BURIN_NO_PERSPECTIVE : 0;
    if (is_linear || built_in == BURIN_BUILT_IN_BARY_COORD_KHR)
        return corner_weight(x, invocation, piece, offset);
    if (is_flat(piece))
        return flat_input(x, piece);
    burin_cell pair[2];
    burin_find_barycentric(x, invocation, piece.flags, offset, BURIN_F32, pair);
    return burin_blend(x, piece, BURIN_F32, pair);
}

static void invent_placement(burin_machine *x, uint32_t number)
{
    static const double corners[CORNERS][2] = {{-1, -1}, {6.5, -1}, {-1, 5.5}};
    burin_raster *r = &x->raster;
    uint64_t hash = burin_mix(x->inputs->seed, number);
    uint32_t reach = number % 2 ? 6 : 32;
    r->origin[0] = 2 * (uint32_t)(hash % reach);
    r->origin[1] = 2 * (uint32_t)(hash / 32 % reach);
    r->width = TILE_WIDTH;
    r->first_item = number * TILE_WIDTH * TILE_HEIGHT;
    r->faces_front = hash >> 63;
    for (unsigned i = 0; i < CORNERS; i++) {
        hash = burin_mix(hash, i);
        r->corners[i][0] = r->origin[0] + corners[i][0];
        r->corners[i][1] = r->origin[1] + corners[i][1];
        r->corners[i][2] = (double)(hash % 1024) / 1024;
        r->corners[i][3] = 1 + (double)(hash / 1024 % 64) / 256;
    }
}

/* False if it is not wholly in front of the eye. */
static bool place_on_target(burin_machine *x)
{
    burin_raster *r = &x->raster;
    const double size[2] = {x->inputs->width, x->inputs->height};
    r->width = x->inputs->width;
    for (unsigned i = 0; i < CORNERS; i++) {
        /* A lone stage's inputs are given at the top left, top right and bottom left. */
        double clip[4] = {i == 1 ? 1 : -1, i == 2 ? 1 : -1, 0, 1};
        for (uint32_t k = 0; x->before && k < 4; k++) {
            burin_piece position = {BURIN_SLOT_BUILT_IN + k, BURIN_F32, 0};
            burin_cell cell = burin_incoming(x, r->triangle.vertices[i], position);
            clip[k] = cell.unknown ? NAN : burin_to_real(BURIN_F32, cell.bits);
        }
        if (!(clip[3] > 0))
            return false;
        for (unsigned k = 0; k < 2; k++)
            r->corners[i][k] = (clip[k] / clip[3] + 1) / 2 * size[k];
        r->corners[i][2] = clip[2] / clip[3];
        r->corners[i][3] = 1 / clip[3];
    }
    double(*c)[4] = r->corners;
    r->faces_front =
        (c[1][0] - c[0][0]) * (c[2][1] - c[0][1]) < (c[2][0] - c[0][0]) * (c[1][1] - c[0][1]);
    return true;
}

/* A bit for each of its pixels that is covered. */
static unsigned cover_quad(const burin_machine *x, uint32_t left, uint32_t top)
{
    const burin_inputs *inputs = x->inputs;
    unsigned covered = 0;
    for (unsigned i = 0; i < 4; i++) {
        double weights[CORNERS];
        uint32_t px = left + i % 2;
        uint32_t py = top + i / 2;
        plane_weights(&x->raster, px + 0.5, py + 0.5, weights);
        bool is_inside = weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
        if (inputs->width)
            is_inside = (is_inside || !x->before) && px < inputs->width && py < inputs->height;
        covered |= (unsigned)is_inside << i;
    }
    return covered;
}

/* How many quads the triangle may reach along an axis, and where the first starts. */
static uint32_t span_quads(const burin_machine *x, unsigned axis, uint32_t *first)
{
    const burin_raster *r = &x->raster;
    if (!x->inputs->width) {
        *first = r->origin[axis];
        return (axis ? TILE_HEIGHT : TILE_WIDTH) / 2;
    }
    double side = axis ? x->inputs->height : x->inputs->width;
    double low = side;
    double high = 0;
    for (unsigned i = 0; i < CORNERS; i++) {
        low = fmin(low, fmax(r->corners[i][axis], 0));
        high = fmax(high, fmin(r->corners[i][axis], side));
    }
    *first = (uint32_t)low / 2 * 2;
    return high > low ? ((uint32_t)ceil(high) - *first + 1) / 2 : 0;
}

static void draw_triangle(burin_machine *x, void (*run_group)(burin_machine *, uint64_t))
{
    burin_raster *r = &x->raster;
    uint32_t first[2];
    uint32_t across = span_quads(x, 0, &first[0]);
    uint32_t quads = across * span_quads(x, 1, &first[1]);
    uint32_t count = 0;
    uint64_t helpers = 0;
    for (uint32_t i = 0; across && i < quads && !burin_stopped(x); i++) {
        uint32_t *quad = r->quads[count];
        quad[0] = first[0] + 2 * (i % across);
        quad[1] = first[1] + 2 * (i / across);
        unsigned covered = cover_quad(x, quad[0], quad[1]);
        if (covered)
            helpers |= (uint64_t)(covered ^ 15) << 4 * count++;
        if (count && (4 * count == x->lanes || i + 1 == quads)) {
            x->group_size[0] = 4 * count;
            run_group(x, helpers);
            count = 0;
            helpers = 0;
        }
    }
}

void burin_draw(burin_machine *x, void (*run_group)(burin_machine *x, uint64_t helpers))
{
    bool has_target = x->inputs->width;
    uint32_t count = x->before ? x->before->triangles.count : has_target ? 1 : LONE_TRIANGLES;
    for (uint32_t i = 0; i < count && (has_target || i < MAX_TILES); i++) {
        x->group = i;
        x->raster.triangle = x->before ? x->before->triangles.items[i]
                                       : (burin_triangle){{3 * i, 3 * i + 1, 3 * i + 2}, i};
        if (!has_target)
            invent_placement(x, i);
        if (!has_target || place_on_target(x))
            draw_triangle(x, run_group);
    }
}
