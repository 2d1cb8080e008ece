/* Executes image instructions. As with robust image access, a texel outside its image reads as
 * zeros and is not written. Texels keep the precision that the shader gives them. */
#include "interp/images.h"

#include "analysis/texture_access.h"
#include "interp/lowered.h"
#include "interp/memory.h"
#include "interp/stages.h"

#include <math.h>

/* The operands that follow an instruction's mask. Those that are absent have no cells. */
typedef struct extras {
    const burin_fact *bias, *lod, *slopes[2], *offset, *offsets, *sample, *min_lod;
} extras;

static void load_parameter(burin_machine *x, const burin_fact *f)
{
    const uint32_t which = burin_index(x->m, f->ref, BURIN_INDEX_PARAMETER);
    burin_for_active(lane, x) {
        const burin_cell handle = burin_source_cell(x, f, 0, lane);
        burin_put(
            x, f, lane, 0,
            handle.unknown || which > BURIN_PARAMETER_UNORM_DEPTH
                ? BURIN_UNDEFINED
                : burin_known(burin_from_real(
                      f->repr->scalar, burin_parameter_of(x, handle, burin_sampler_of(x, handle),
                                                          (burin_texture_parameter)which))));
    }
}

/* The view of an instruction's first operand, which most lanes share with the lane before. */
typedef struct opened_image {
    burin_image_view view;
    uint64_t handle;
    bool is_open;
} opened_image;

static inline bool open_operand(const burin_machine *x, const burin_fact *f, uint64_t lane,
                                opened_image *image)
{
    const burin_fact *operand = burin_operand(x, f, 0);
    const burin_cell handle = burin_get(x, operand, lane, 0);
    if (!image->is_open || handle.unknown || handle.bits != image->handle)
        image->is_open = burin_open_view(x, operand->repr->type, handle, &image->view);
    image->handle = handle.bits;
    return image->is_open;
}

static extras read_extras(const burin_machine *x, const burin_fact *f, uint32_t next)
{
    const burin_fact *none = &x->facts[0];
    uint32_t mask = burin_literal_operand(x, f, next++);
    extras e;
    e.bias = mask & BURIN_IMAGE_OPERANDS_BIAS ? burin_operand(x, f, next++) : none;
    e.lod = mask & BURIN_IMAGE_OPERANDS_LOD ? burin_operand(x, f, next++) : none;
    for (unsigned i = 0; i < 2; i++)
        e.slopes[i] = mask & BURIN_IMAGE_OPERANDS_GRAD ? burin_operand(x, f, next++) : none;
    e.offset = mask & (BURIN_IMAGE_OPERANDS_CONST_OFFSET | BURIN_IMAGE_OPERANDS_OFFSET)
                   ? burin_operand(x, f, next++)
                   : none;
    e.offsets = mask & BURIN_IMAGE_OPERANDS_CONST_OFFSETS ? burin_operand(x, f, next++) : none;
    e.sample = mask & BURIN_IMAGE_OPERANDS_SAMPLE ? burin_operand(x, f, next++) : none;
    e.min_lod = mask & BURIN_IMAGE_OPERANDS_MIN_LOD ? burin_operand(x, f, next) : none;
    return e;
}

/* Gathers one lane's operands, and whether they are all defined. An absent one reads as 0. */
typedef struct reader {
    burin_machine *x;
    uint64_t lane;
    bool is_defined;
} reader;

static inline double read_real(reader *r, const burin_fact *value, uint64_t lane, uint32_t cell)
{
    if (!value->size)
        return 0;
    burin_cell got = burin_get(r->x, value, lane, cell);
    burin_scalar scalar = burin_scalar_of(value);
    double real = burin_jittered(r->x, cell, burin_to_real(scalar, got.bits));
    r->is_defined &=
        burin_is_definite(scalar, got) && (isfinite(real) || !r->x->run_options->undef_policy);
    return real;
}

static inline int64_t read_integer(reader *r, const burin_fact *value, uint32_t cell)
{
    burin_cell got = value->size ? burin_get(r->x, value, r->lane, cell) : burin_known(0);
    unsigned bytes = burin_scalar_bytes(burin_scalar_of(value));
    r->is_defined &= !got.unknown;
    return (int32_t)burin_sign_extend(got.bits, bytes && bytes < 4 ? 8 * bytes : 32);
}

static unsigned coordinate_count(const burin_image_view *view)
{
    return view->dim == BURIN_CUBE ? 3 : view->axes;
}

static double read_coordinate(reader *r, const burin_fact *f, const burin_image_view *view,
                              uint64_t lane, uint32_t cell)
{
    const burin_fact *coordinates = burin_operand(r->x, f, 2);
    double real = read_real(r, coordinates, lane, cell);
    return burin_has_variant(f->op, BURIN_VARIANT_PROJ)
               ? real / read_real(r, coordinates, lane, coordinate_count(view))
               : real;
}

/* What the lanes of one lookup share with the lane before. */
typedef struct shared_lookup {
    opened_image image;
    burin_lookup lookup;
    bool is_implicit;
    uint64_t quad; /* The first lane of that to which the rest belongs, or UINT64_MAX. */
    burin_slopes slopes;
    bool has_defined_slopes;
    double level_of_slopes;
} shared_lookup;

/* Returns false if they are undefined. */
static bool read_slopes(reader r, const burin_fact *f, const extras *e, shared_lookup *shared)
{
    const burin_image_view *view = &shared->image.view;
    const uint64_t corner = r.lane - r.lane % 4;
    const burin_subgroup *s = r.x->subgroup;
    shared->slopes = (burin_slopes){{{0}}};
    /* With only one mip level the level of detail has no effect, which shaders rely on. */
    if (view->image.levels <= 1 && f->op != BURIN_OP_IMAGE_QUERY_LOD)
        return true;
    if (shared->is_implicit && ((s->active & ~s->faulted) >> corner & 15) != 15)
        return false;
    r.is_defined = true;
    for (uint32_t i = 0; i < coordinate_count(view); i++) {
        const double base = shared->is_implicit ? read_coordinate(&r, f, view, corner, i) : 0;
        for (unsigned axis = 0; axis < 2; axis++)
            shared->slopes.along[axis][i] =
                shared->is_implicit ? read_coordinate(&r, f, view, corner + 1 + axis, i) - base
                                    : read_real(&r, e->slopes[axis], r.lane, i);
    }
    return r.is_defined;
}

static double level_of_slopes(reader *r, const burin_fact *f, const extras *e,
                              shared_lookup *shared)
{
    const uint64_t quad = r->lane - r->lane % 4;
    const bool is_new = !shared->is_implicit || shared->quad != quad;
    if (is_new)
        shared->has_defined_slopes = read_slopes(*r, f, e, shared);
    if (is_new || shared->image.view.dim == BURIN_CUBE)
        shared->level_of_slopes =
            burin_level_of_slopes(&shared->image.view, shared->lookup.at, &shared->slopes);
    shared->quad = quad;
    r->is_defined &= shared->has_defined_slopes;
    return shared->level_of_slopes;
}

/* Returns the part of a lookup that follows from its instruction and its handles. */
static burin_lookup begin_lookup(const burin_machine *x, const burin_fact *f, burin_cell image,
                                 burin_cell sampler)
{
    const burin_sampler state = burin_sampler_of(x, sampler);
    burin_lookup lookup = {.wrap = state.wrap,
                           .compares = burin_has_variant(f->op, BURIN_VARIANT_DREF)};
    for (unsigned which = 0; which <= BURIN_PARAMETER_UNORM_DEPTH; which++)
        lookup.parameters[which] =
            burin_parameter_of(x, which == BURIN_PARAMETER_UNORM_DEPTH ? image : sampler, state,
                               (burin_texture_parameter)which);
    return lookup;
}

/* Sets the part of the lookup that follows from one lane's operands. */
static void read_lookup(reader *r, const burin_fact *f, const extras *e, shared_lookup *shared)
{
    const burin_image_view *view = &shared->image.view;
    burin_lookup *lookup = &shared->lookup;
    const burin_fact *coordinates = burin_operand(r->x, f, 2);
    for (uint32_t i = 0; i < coordinate_count(view); i++)
        lookup->at[i] = read_coordinate(r, f, view, r->lane, i);
    for (uint32_t i = 0; i < view->axes; i++)
        lookup->offset[i] = read_integer(r, e->offset, i);
    if (view->arrayed && f->op != BURIN_OP_IMAGE_QUERY_LOD)
        lookup->at[3] = read_real(r, coordinates, r->lane, coordinate_count(view));
    lookup->reference = lookup->compares ? read_real(r, burin_operand(r->x, f, 3), r->lane, 0) : 0;
    if (burin_has_variant(f->op, BURIN_VARIANT_PROJ))
        lookup->reference /= read_real(r, coordinates, r->lane, coordinate_count(view));
    lookup->lod = read_real(r, e->lod, r->lane, 0) + read_real(r, e->bias, r->lane, 0);
    lookup->min_lod = read_real(r, e->min_lod, r->lane, 0);
    if (shared->is_implicit || e->slopes[0]->size)
        lookup->lod = level_of_slopes(r, f, e, shared) + lookup->lod;
}

/* A sparse result has a residency code ahead of the texel. Here every texel is resident. */
static burin_scalar begin_result(const burin_machine *x, const burin_fact *f, uint64_t lane,
                                 uint32_t *first)
{
    burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
    *first = f->repr->members && f->repr->length == 2;
    if (*first)
        burin_put(x, f, lane, 0, burin_known(0));
    return (*first ? burin_member_repr(x, f->repr, 1) : f->repr)->scalar;
}

static inline burin_cell converted(const burin_machine *x, burin_cell cell, burin_scalar from,
                                   burin_scalar to)
{
    if (burin_scalar_bytes(from) == burin_scalar_bytes(to))
        return cell;
    burin_float_state state = {.rounding = BURIN_TOWARD_ZERO};
    const bool truncates = from == BURIN_F32 && to == BURIN_SCALAR(BURIN_CLASS_FLOAT, 2) &&
                           x->m->float_modes.round_to_zero & 16;
    return (burin_cell){truncates
                            ? burin_float_convert(&state, BURIN_FLOAT16, BURIN_FLOAT32, cell.bits)
                            : burin_from_real(to, burin_to_real(from, cell.bits)),
                        cell.unknown ? UINT64_MAX : 0};
}

static void gather(reader *r, const burin_fact *f, const burin_image_view *view,
                   burin_lookup *lookup, const burin_fact *offsets, double color[4])
{
    int64_t channel = lookup->compares ? 0 : read_integer(r, burin_operand(r->x, f, 3), 0);
    for (unsigned corner = 0; corner < 4; corner++) {
        for (unsigned i = 0; offsets->size && i < 2; i++)
            lookup->offset[i] = (int32_t)burin_get(r->x, offsets, r->lane, 2 * corner + i).bits;
        color[corner] =
            burin_gather(r->x, view, lookup, offsets->size ? 3 : corner, (unsigned)channel);
    }
}

static void look_up(burin_machine *x, const burin_fact *f)
{
    unsigned variant = burin_op_table[f->op].variant;
    extras e = read_extras(x, f, variant & (BURIN_VARIANT_DREF | BURIN_VARIANT_GATHER) ? 4 : 3);
    if (!burin_start_texel_cache(x->inputs))
        return;
    shared_lookup shared = {.is_implicit = variant & BURIN_VARIANT_IMPLICIT_LOD && x->lanes >= 4 &&
                                           burin_has_quads(x->m, x->entry)};
    const burin_image_view *view = &shared.image.view;
    uint64_t handles[2] = {0};
    burin_for_active(lane, x) {
        const burin_cell image = burin_get(x, burin_operand(x, f, 0), lane, 0);
        const burin_cell sampler = burin_get(x, burin_operand(x, f, 1), lane, 0);
        uint32_t first;
        burin_scalar scalar = begin_result(x, f, lane, &first);
        if (!shared.image.is_open || image.bits != handles[0] || sampler.bits != handles[1]) {
            shared.lookup = begin_lookup(x, f, image, sampler);
            shared.quad = UINT64_MAX;
            handles[0] = image.bits;
            handles[1] = sampler.bits;
        }
        if (!open_operand(x, f, lane, &shared.image))
            continue;
        reader r = {x, lane, !sampler.unknown};
        read_lookup(&r, f, &e, &shared);
        const burin_scalar wide =
            burin_scalar_bytes(scalar) < 4 ? BURIN_SCALAR(burin_scalar_class(scalar), 4) : scalar;
        double color[4] = {0};
        if (f->op == BURIN_OP_IMAGE_QUERY_LOD) {
            color[1] = shared.lookup.lod;
            color[0] = burin_level_to_read(view, &shared.lookup);
        } else if (variant & BURIN_VARIANT_GATHER) {
            gather(&r, f, view, &shared.lookup, e.offsets, color);
        } else {
            burin_sample(x, view, &shared.lookup, color);
        }
        for (uint32_t k = 0; k < 4; k++)
            burin_put(x, f, lane, first + k,
                      converted(x,
                                (burin_cell){burin_from_real(wide, color[k]),
                                             r.is_defined ? 0 : UINT64_MAX},
                                wide, scalar));
    }
}

/* An invented attachment has only the layer that the fragment is drawn to. */
static bool is_own_layer(const reader *r, int64_t layer)
{
    static const uint32_t sources[] = {BURIN_BUILT_IN_LAYER, BURIN_BUILT_IN_VIEW_INDEX};
    bool is_own = false;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        const burin_piece piece = {BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * sources[i],
                                   BURIN_SCALAR(BURIN_CLASS_SINT, 4), BURIN_FLAT};
        is_own |= (int32_t)burin_input_cell(r->x, r->lane, false, 0, piece).bits == layer;
    }
    return is_own;
}

/* False if the texel is outside the image. */
static bool read_position(reader *r, const burin_image_view *view, const burin_fact *coordinates,
                          const extras *e, uint32_t at[4])
{
    int64_t wanted[4] = {0, 0, 0, read_integer(r, view->multisampled ? e->sample : e->lod, 0)};
    for (uint32_t i = 0; i < view->axes; i++)
        wanted[i] = read_integer(r, coordinates, i) + read_integer(r, e->offset, i);
    if (view->arrayed || view->dim == BURIN_CUBE)
        wanted[2] = read_integer(r, coordinates, view->axes);
    if (view->arrayed && r->x->model == BURIN_EXECUTION_MODEL_FRAGMENT &&
        burin_has_been_seen_as(r->x->inputs, view, BURIN_SUBPASS))
        wanted[2] = is_own_layer(r, wanted[2]) ? 0 : -1;
    if (view->dim == BURIN_SUBPASS && r->x->model == BURIN_EXECUTION_MODEL_FRAGMENT) {
        burin_pixel_of(r->x, (uint32_t)r->lane + r->x->subgroup->first, at);
        wanted[0] += at[0];
        wanted[1] += at[1];
    }
    uint32_t fourth = view->multisampled ? view->image.samples : view->image.levels;
    uint32_t level = view->multisampled ? 0 : (uint32_t)wanted[3];
    for (unsigned i = 0; i < 4; i++) {
        if (wanted[i] < 0 || wanted[i] >= (i < 3 ? burin_level_size(view, i, level) : fourth))
            return false;
        at[i] = (uint32_t)wanted[i];
    }
    return true;
}

static burin_place texel_place(const burin_image_view *view, const uint32_t at[4], unsigned channel)
{
    return (burin_place){view->space, burin_texel_address(at, channel), view->scalar};
}

/* The first operand is the image. */
static void check_aliasing(burin_machine *x, const burin_fact *f, uint64_t lane, burin_place place,
                           bool writes)
{
    const burin_cell image = burin_get(x, burin_operand(x, f, 0), lane, 0);
    burin_check_aliasing(x, f, lane, burin_variable_of(x, image.bits >> 32)->ref, place, writes);
}

static void read_texel(burin_machine *x, const burin_fact *f)
{
    bool is_fixed = burin_op_table[f->op].properties & BURIN_REORDERABLE;
    extras e = read_extras(x, f, 2);
    opened_image image = {0};
    const burin_image_view *view = &image.view;
    burin_for_active(lane, x) {
        uint32_t first;
        uint32_t at[4];
        reader r = {x, lane, true};
        burin_scalar scalar = begin_result(x, f, lane, &first);
        if (!open_operand(x, f, lane, &image))
            continue;
        bool is_inside = read_position(&r, view, burin_operand(x, f, 1), &e, at);
        r.is_defined &= is_inside || !(x->run_options->undef_policy & BURIN_UNDEF_OUTSIDE);
        if (is_inside && !is_fixed)
            check_aliasing(x, f, lane, texel_place(view, at, 0), false);
        const uint32_t emulated = is_inside && !is_fixed ? burin_emulated_format(x, view) : 0;
        burin_cell texel[4] = {{0}};
        if (emulated)
            burin_read_emulated(x, view, emulated, at, texel);
        for (unsigned k = 0; k < 4; k++) {
            burin_cell cell =
                burin_known(burin_from_real(view->scalar, k == 3 && view->channels < 4));
            if (is_inside && k < view->channels)
                cell = emulated   ? texel[k]
                       : is_fixed ? burin_known(burin_fetch_texel(x, view, at, k))
                                  : burin_observe(x->inputs, x->trace, texel_place(view, at, k));
            cell.unknown |= r.is_defined ? 0 : UINT64_MAX;
            burin_put(x, f, lane, first + k, converted(x, cell, view->scalar, scalar));
        }
    }
}

static void write_texel(burin_machine *x, const burin_fact *f)
{
    extras e = read_extras(x, f, 3);
    const burin_fact *texel = burin_operand(x, f, 2);
    opened_image image = {0};
    const burin_image_view *view = &image.view;
    burin_for_writers(lane, x) {
        uint32_t at[4];
        reader r = {x, lane, open_operand(x, f, lane, &image)};
        bool is_inside = r.is_defined && read_position(&r, view, burin_operand(x, f, 1), &e, at);
        if (x->subgroup->helpers >> lane & 1)
            continue;
        if (!r.is_defined)
            burin_fault(x, f, lane, BURIN_OUT_OF_BOUNDS_STORE, "a texel at an undefined place");
        if (is_inside)
            check_aliasing(x, f, lane, texel_place(view, at, 0), true);
        const uint32_t emulated = is_inside ? burin_emulated_format(x, view) : 0;
        burin_cell cells[4] = {{0}};
        for (unsigned k = 0; is_inside && k < view->channels; k++) {
            cells[k] =
                converted(x, burin_get(x, texel, lane, k), burin_scalar_of(texel), view->scalar);
            if (!emulated)
                burin_shadow_memory_write(&x->trace->written, x->inputs->arena,
                                          texel_place(view, at, k), cells[k], 0);
        }
        if (emulated)
            burin_write_emulated(x, view, emulated, at, cells);
    }
}

/* The operands are an image or a pointer to one, coordinates and a sample. */
static bool find_texel(burin_machine *x, const burin_fact *f, uint64_t lane, burin_place *place)
{
    const burin_fact *image = burin_operand(x, f, 0);
    const burin_ref type = image->pointee ? image->pointee->type : image->repr->type;
    extras e = read_extras(x, f, f->count);
    e.sample = burin_operand(x, f, 2);
    burin_image_view view;
    uint32_t at[4];
    reader r = {x, lane, true};
    if (!burin_open_view(x, type, burin_get(x, image, lane, 0), &view) ||
        !read_position(&r, &view, burin_operand(x, f, 1), &e, at) || !r.is_defined)
        return false;
    *place = texel_place(&view, at, 0);
    return true;
}

static void point_to_texel(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_place place;
        bool is_there =
            find_texel(x, f, lane, &place) && burin_push(x->inputs->arena, x->texels, place);
        burin_put(x, f, lane, 0, is_there ? burin_known(x->texels.count - 1) : BURIN_UNDEFINED);
    }
}

static void update_texel(burin_machine *x, const burin_fact *f)
{
    burin_for_writers(lane, x) {
        burin_place place;
        burin_update_atomically(x, f, lane, find_texel(x, f, lane, &place) ? &place : NULL);
    }
}

static void query(burin_machine *x, const burin_fact *f)
{
    opened_image image = {0};
    const burin_image_view *view = &image.view;
    burin_for_active(lane, x) {
        reader r = {x, lane, true};
        uint64_t level = (uint64_t)read_integer(&r, burin_operand(x, f, 1), 0);
        burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
        if (!open_operand(x, f, lane, &image) || !r.is_defined || level >= view->image.levels)
            continue;
        for (uint32_t k = 0; k < f->size; k++) {
            uint32_t answer = burin_level_size(view, k < view->axes ? k : 2, (uint32_t)level);
            answer /= k >= view->axes && view->dim == BURIN_CUBE ? 6 : 1;
            answer = f->op == BURIN_OP_IMAGE_QUERY_LEVELS ? view->image.levels : answer;
            answer = f->op == BURIN_OP_IMAGE_QUERY_SAMPLES ? view->image.samples : answer;
            burin_put(x, f, lane, k, burin_known(answer));
        }
    }
}

static void is_resident(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        burin_cell code = burin_get(x, burin_operand(x, f, 0), lane, 0);
        burin_put(x, f, lane, 0, (burin_cell){code.bits == 0, code.unknown ? UINT64_MAX : 0});
    }
}

static burin_handler *handler_of(burin_op op)
{
    switch (op) {
    case BURIN_OP_IMAGE_FETCH:
    case BURIN_OP_IMAGE_READ:
    case BURIN_OP_IMAGE_SPARSE_FETCH:
    case BURIN_OP_IMAGE_SPARSE_READ:
        return read_texel;
    case BURIN_OP_IMAGE_WRITE:
        return write_texel;
    case BURIN_OP_IMAGE_ATOMIC:
    case BURIN_OP_IMAGE_ATOMIC_SWAP:
        return update_texel;
    case BURIN_OP_IMAGE_QUERY_SIZE:
    case BURIN_OP_IMAGE_QUERY_SIZE_LOD:
    case BURIN_OP_IMAGE_QUERY_LEVELS:
    case BURIN_OP_IMAGE_QUERY_SAMPLES:
        return query;
    default:
        return burin_op_is(op, BURIN_IS_TEXTURE) ? look_up : NULL;
    }
}

burin_handler *burin_image_handler(burin_machine *x, const burin_fact *f)
{
    burin_image_view view;
    const burin_fact *image = burin_operand(x, f, 0);
    if (f->op == BURIN_OP_IMAGE_SPARSE_TEXELS_RESIDENT)
        return is_resident;
    if (f->op == BURIN_OP_LOAD_TEXTURE_PARAMETER)
        return load_parameter;
    if (f->op == BURIN_OP_IMAGE_TEXEL_POINTER)
        return image->home == BURIN_HOME_HANDLE ? point_to_texel : NULL;
    burin_handler *handler = handler_of(f->op);
    x->sees_quads |= handler == look_up && burin_has_variant(f->op, BURIN_VARIANT_IMPLICIT_LOD);
    return handler && image->repr && burin_view_type(x, image->repr->type, &view) ? handler : NULL;
}
