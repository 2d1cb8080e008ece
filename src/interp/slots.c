/* Executes the intrinsics for inputs, outputs and system values. An input is found by its location.
 * An output is stored by its base, as hardware would, and exported by its location, so two that
 * share a slot by mistake overwrite one another. */
#include "interp/lowered.h"
#include "interp/stages.h"

enum { COMPONENTS = 4, CORNERS = 3, MAX_SLOTS = 1 << 12, MAX_CELLS = 1 << 24, DEFAULT_SAMPLES = 4 };

_Static_assert((int)BURIN_IO_PER_PRIMITIVE == BURIN_PER_PRIMITIVE &&
                   (int)BURIN_IO_FLAT == BURIN_FLAT &&
                   (int)BURIN_IO_NO_PERSPECTIVE == BURIN_NO_PERSPECTIVE &&
                   (int)BURIN_IO_CENTROID == BURIN_AT_CENTROID &&
                   (int)BURIN_IO_SAMPLE == BURIN_AT_SAMPLE,
               "a piece's flags are the first of an intrinsic's");

static uint32_t slot_at(uint32_t location, uint32_t component)
{
    const uint32_t built_in = location - BURIN_FIRST_BUILT_IN_LOCATION;
    if (location < BURIN_FIRST_BUILT_IN_LOCATION)
        return COMPONENTS * location + component;
    return BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * (built_in / 2) +
           COMPONENTS * (built_in % 2) + component;
}

/* One lane's access. */
typedef struct access {
    const burin_fact *data;
    burin_piece first;
    uint32_t cell;  /* In a row of outputs. */
    uint32_t width; /* Of each scalar, in components. */
    uint32_t vertex;
    bool is_arrayed;
} access;

static bool locate(burin_machine *x, const burin_fact *f, uint64_t lane, access *found)
{
    const burin_module *m = x->m;
    const uint32_t source = burin_offset_source(f->op);
    const uint32_t flags = burin_index(m, f->ref, BURIN_INDEX_IO);
    const uint32_t component = burin_index(m, f->ref, BURIN_INDEX_COMPONENT) % COMPONENTS;
    const burin_cell offset = burin_source_cell(x, f, source, lane);
    found->is_arrayed = source && f->op != BURIN_OP_LOAD_INTERPOLATED_INPUT;
    const burin_cell vertex = found->is_arrayed ? burin_source_cell(x, f, 0, lane) : burin_known(0);
    found->data = f->repr ? f : burin_operand(x, f, source + 1);
    found->vertex = (uint32_t)vertex.bits;
    found->width = burin_scalar_bytes(found->data->repr->scalar) == 8 ? 2 : 1;
    found->cell =
        COMPONENTS * (burin_index(m, f->ref, BURIN_INDEX_BASE) + (uint32_t)offset.bits) + component;
    found->first = (burin_piece){
        slot_at(burin_index(m, f->ref, BURIN_INDEX_LOCATION) + (uint32_t)offset.bits, component),
        found->data->repr->scalar,
        (uint8_t)(flags % BURIN_IO_PATCH | (flags & BURIN_IO_SPLIT ? BURIN_HALF : 0))};
    found->first.at += flags & BURIN_IO_SECOND_SOURCE ? BURIN_SLOT_SECOND_SOURCE : 0;
    if (!offset.unknown && !vertex.unknown &&
        offset.bits < burin_index(m, f->ref, BURIN_INDEX_SLOTS))
        return true;
    burin_fault(x, f, lane, f->repr ? BURIN_OUT_OF_BOUNDS_LOAD : BURIN_OUT_OF_BOUNDS_STORE,
                "outside the slots that it states");
    return false;
}

static burin_cell delta(burin_machine *x, burin_piece piece, uint32_t corner)
{
    const burin_cell first = burin_incoming(x, x->raster.triangle.vertices[0], piece);
    const burin_cell other =
        burin_incoming(x, x->raster.triangle.vertices[corner % CORNERS], piece);
    const double change =
        burin_to_real(piece.scalar, other.bits) - burin_to_real(piece.scalar, first.bits);
    return corner ? (burin_cell){burin_from_real(piece.scalar, change),
                                 first.unknown || other.unknown ? UINT64_MAX : 0}
                  : first;
}

/* A position or a point coordinate has its exact value, if it is interpolated on the screen. */
static burin_cell interpolate(burin_machine *x, const burin_fact *pair, uint64_t lane,
                              burin_piece piece)
{
    const uint32_t built_in = (piece.at - BURIN_SLOT_BUILT_IN) / BURIN_BUILT_IN_SLOTS;
    burin_cell cell;
    if (built_in != BURIN_BUILT_IN_FRAG_COORD && built_in != BURIN_BUILT_IN_POINT_COORD)
        return burin_blend(x, piece, burin_scalar_of(pair), burin_cells(x, pair, lane));
    return burin_index(x->m, pair->ref, BURIN_INDEX_IO) & BURIN_IO_NO_PERSPECTIVE &&
                   burin_built_in(x, lane, piece, &cell)
               ? cell
               : BURIN_UNDEFINED;
}

static burin_cell read_piece(burin_machine *x, const burin_fact *f, uint64_t lane, const access *at,
                             burin_piece piece)
{
    const burin_fact *first = burin_operand(x, f, 0);
    switch (f->op) {
    case BURIN_OP_LOAD_UNIFORM:
        return burin_plain_uniform(x, piece);
    case BURIN_OP_LOAD_ATTRIBUTE:
        return burin_fetch_channel(x, x->subgroup->first + (uint32_t)lane, piece);
    case BURIN_OP_LOAD_RAW_ATTRIBUTE:
        return burin_fetch_word(x, x->subgroup->first + (uint32_t)lane, piece);
    case BURIN_OP_LOAD_INTERPOLATED_INPUT:
        return interpolate(x, first, lane, piece);
    default:
        return burin_input_cell(x, lane, at->is_arrayed, at->vertex, piece);
    }
}

static burin_cell read_component(burin_machine *x, const burin_fact *f, uint64_t lane,
                                 const access *at, uint32_t index)
{
    burin_piece piece = at->first;
    if (f->op == BURIN_OP_LOAD_INPUT_DELTAS)
        return delta(x, piece, index);
    piece.at += index * at->width;
    if (!(piece.flags & BURIN_HALF))
        return read_piece(x, f, lane, at, piece);
    const unsigned shift = 32 * (piece.at % 2);
    const burin_cell whole =
        read_piece(x, f, lane, at,
                   (burin_piece){piece.at & ~1U, BURIN_SCALAR(BURIN_CLASS_UINT, 8), piece.flags});
    return (burin_cell){(uint32_t)(whole.bits >> shift), (uint32_t)(whole.unknown >> shift)};
}

static void load_input(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        access at;
        const bool is_there = locate(x, f, lane, &at);
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k,
                      is_there ? read_component(x, f, lane, &at, k) : BURIN_UNDEFINED);
    }
}

static burin_output *row_at(const burin_machine *x, uint32_t row)
{
    return x->lowered.outputs + (size_t)row * x->lowered.row_size;
}

/* NULL if there is no such vertex. */
static burin_output *row_of(const burin_machine *x, uint64_t lane, bool is_arrayed, uint32_t vertex)
{
    if (x->model != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL)
        return is_arrayed ? NULL : row_at(x, x->subgroup->first + (uint32_t)lane);
    return !is_arrayed                 ? row_at(x, x->group_size[0])
           : vertex < x->group_size[0] ? row_at(x, vertex)
                                       : NULL;
}

static burin_output *row_in_mesh(const burin_machine *x, const access *at)
{
    const uint32_t most =
        at->first.flags & BURIN_PER_PRIMITIVE ? x->mesh.primitives : x->mesh.vertices;
    return at->is_arrayed && at->vertex < most ? row_at(x, at->vertex) : NULL;
}

static void access_output(burin_machine *x, const burin_fact *f)
{
    burin_for_writers(lane, x) {
        access at;
        if (f->repr)
            burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
        if (!locate(x, f, lane, &at))
            continue;
        burin_output *row = x->model == BURIN_EXECUTION_MODEL_MESH_EXT
                                ? row_in_mesh(x, &at)
                                : row_of(x, lane, at.is_arrayed, at.vertex);
        if (!row)
            burin_fault(x, f, lane, f->repr ? BURIN_OUT_OF_BOUNDS_LOAD : BURIN_OUT_OF_BOUNDS_STORE,
                        "the output of a vertex that there is not");
        for (uint32_t k = 0; row && k < at.data->size;
             k++, at.first.at += at.width, at.cell += at.width) {
            if (f->repr)
                burin_put(x, f, lane, k, row[at.cell].cell);
            else
                row[at.cell] = (burin_output){at.first, burin_get(x, at.data, lane, k)};
        }
    }
}

static void export_color(burin_machine *x, const burin_fact *f)
{
    const burin_module *m = x->m;
    const burin_fact *data = burin_operand(x, f, 0);
    const burin_packing packing = (burin_packing)burin_index(m, f->ref, BURIN_INDEX_PACKING);
    const uint32_t slot =
        slot_at(burin_index(m, f->ref, BURIN_INDEX_LOCATION), 0) +
        (burin_index(m, f->ref, BURIN_INDEX_IO) & BURIN_IO_SECOND_SOURCE ? BURIN_SLOT_SECOND_SOURCE
                                                                         : 0);
    burin_for_active(lane, x) {
        burin_output *channels = row_of(x, lane, false, 0) +
                                 (size_t)COMPONENTS * burin_index(m, f->ref, BURIN_INDEX_BASE);
        burin_for_mask(channel, burin_index(m, f->ref, BURIN_INDEX_MASK) % 16) {
            const uint32_t k = (uint32_t)channel;
            burin_piece piece = {slot + k, data->repr->scalar, BURIN_CONVERTED};
            const burin_cell cell =
                packing == BURIN_PACKING_WORDS
                    ? burin_get(x, data, lane, k)
                    : burin_unpack_color(packing, burin_get(x, data, lane, k / 2), k % 2,
                                         &piece.scalar);
            channels[k] = (burin_output){piece, cell};
        }
    }
}

bool burin_allocate_rows(burin_machine *x, uint64_t count)
{
    if (count * x->lowered.row_size > MAX_CELLS)
        return burin_fail_to_interpret(x, "the shader's outputs are too large for the interpreter");
    x->lowered.row_count = (uint32_t)count;
    x->lowered.outputs = burin_arena_allocate(x->inputs->arena, count * x->lowered.row_size + 1,
                                              sizeof(burin_output));
    return x->lowered.outputs != NULL;
}

void burin_clear_row(burin_machine *x, uint32_t row)
{
    for (uint32_t i = 0; i < x->lowered.row_size; i++)
        row_at(x, row)[i] = (burin_output){.cell = BURIN_UNDEFINED};
}

static void capture(burin_machine *x, uint32_t item, burin_output output)
{
    const burin_module *m = x->m;
    const unsigned bytes = burin_scalar_bytes(output.piece.scalar);
    burin_for_items(i, x->lowered.captures) {
        const burin_ref ref = x->lowered.captures.items[i];
        const uint32_t component =
            output.piece.at - slot_at(burin_index(m, ref, BURIN_INDEX_LOCATION),
                                      burin_index(m, ref, BURIN_INDEX_COMPONENT));
        if (component < burin_index(m, ref, BURIN_INDEX_COUNT))
            burin_capture(x, item, burin_index(m, ref, BURIN_INDEX_BUFFER),
                          burin_index(m, ref, BURIN_INDEX_OFFSET) +
                              component * (bytes < 4 ? bytes : 4),
                          output, 0);
    }
}

void burin_export_row(burin_machine *x, uint32_t row, uint32_t item, bool is_faulted)
{
    const burin_output *outputs = row_at(x, row);
    for (uint32_t i = 0; i < x->lowered.row_size; i++) {
        burin_output output = outputs[i];
        if (!output.piece.scalar || burin_is_beyond_mesh(x, row, output.piece))
            continue;
        if (output.piece.flags & BURIN_HALF) {
            const burin_cell high = outputs[i | 1].cell;
            output.piece.scalar = BURIN_SCALAR(BURIN_CLASS_UINT, 8);
            output.cell = (burin_cell){output.cell.bits | high.bits << 32,
                                       (uint32_t)output.cell.unknown | high.unknown << 32};
            i |= 1;
        }
        output.cell.unknown |= is_faulted ? UINT64_MAX : 0;
        burin_export_cell(x, item, output, 0);
        capture(x, item, output);
    }
}

static void system_value(burin_machine *x, const burin_fact *f)
{
    const burin_repr *repr = f->repr->scalar ? f->repr : burin_member_repr(x, f->repr, 0);
    const uint32_t first =
        BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * burin_literal_operand(x, f, 0);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k,
                      burin_input_cell(x, lane, false, 0,
                                       (burin_piece){first + k, repr->scalar, BURIN_FLAT}));
}

static void of_samples(burin_machine *x, const burin_fact *f)
{
    const uint32_t samples =
        x->inputs->assumed.samples ? x->inputs->assumed.samples : DEFAULT_SAMPLES;
    const double *shift = burin_shift_of(x, BURIN_AT_SAMPLE);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k,
                      burin_known(f->op == BURIN_OP_RASTER_SAMPLES ? samples
                                  : f->op == BURIN_OP_SAMPLE_COVERAGE
                                      ? burin_covered_samples(x, lane)
                                      : burin_from_real(f->repr->scalar, 0.5 + shift[k])));
}

static void barycentric(burin_machine *x, const burin_fact *f)
{
    unsigned flags = burin_index(x->m, f->ref, BURIN_INDEX_IO) & BURIN_NO_PERSPECTIVE;
    flags |= f->op == BURIN_OP_BARYCENTRIC_CENTROID ? BURIN_AT_CENTROID
             : f->op == BURIN_OP_BARYCENTRIC_PIXEL  ? 0
                                                    : BURIN_AT_SAMPLE;
    burin_for_active(lane, x) {
        double offset[2] = {0};
        const bool has_offset = f->op == BURIN_OP_BARYCENTRIC_AT_OFFSET;
        burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
        if (!has_offset || burin_read_offset(x, burin_operand(x, f, 0), lane, offset))
            burin_find_barycentric(x, (uint32_t)lane, flags, has_offset ? offset : NULL,
                                   f->repr->scalar, burin_cells(x, f, lane));
    }
}

/* Makes room in each row for all that it can reach. */
static burin_handler *output_handler(burin_machine *x, const burin_fact *f)
{
    const uint64_t end = (uint64_t)burin_index(x->m, f->ref, BURIN_INDEX_BASE) +
                         burin_index(x->m, f->ref, BURIN_INDEX_SLOTS) + 2;
    const bool is_mesh_output =
        x->model == BURIN_EXECUTION_MODEL_MESH_EXT && f->op != BURIN_OP_EXPORT_COLOR;
    if (end > MAX_SLOTS || (x->model > BURIN_EXECUTION_MODEL_FRAGMENT && !is_mesh_output))
        return NULL;
    if (COMPONENTS * end > x->lowered.row_size)
        x->lowered.row_size = (uint32_t)(COMPONENTS * end);
    return f->op == BURIN_OP_EXPORT_COLOR ? export_color : access_output;
}

burin_handler *burin_slot_handler(burin_machine *x, const burin_fact *f)
{
    const bool is_fragment = x->model == BURIN_EXECUTION_MODEL_FRAGMENT;
    if (f->op == BURIN_OP_SYSTEM_VALUE) {
        burin_notice_built_in(x, burin_literal_operand(x, f, 0));
        return f->repr->scalar || (!f->repr->members && f->repr->length) ? system_value : NULL;
    }
    if (burin_category_of(f->op) == BURIN_CATEGORY_SAMPLE_STATE)
        return of_samples;
    if (burin_category_of(f->op) == BURIN_CATEGORY_BARYCENTRIC)
        return is_fragment ? barycentric : NULL;
    if (burin_intrinsic_mode(f->op) == BURIN_MODE_OUTPUT || f->op == BURIN_OP_EXPORT_COLOR)
        return output_handler(x, f);
    const bool needs_triangle = f->op == BURIN_OP_LOAD_INPUT_DELTAS ||
                                f->op == BURIN_OP_LOAD_INTERPOLATED_INPUT ||
                                f->op == BURIN_OP_LOAD_TRIANGLE_INPUT;
    return burin_is_io_intrinsic(f->op) && (is_fragment || !needs_triangle) ? load_input : NULL;
}
