/* Executes a geometry shader's emission of vertices. Points and lines become triangles with a
 * corner repeated, and vertices beyond the declared maximum are dropped. */
#include "interp/lowered.h"
#include "interp/stages.h"

static uint32_t corners_of(const burin_machine *x)
{
    return burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_OUTPUT_TRIANGLE_STRIP) ? 3
           : burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_OUTPUT_LINE_STRIP)   ? 2
                                                                                               : 1;
}

static uint32_t max_vertices(const burin_machine *x)
{
    const burin_ref mode =
        burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_OUTPUT_VERTICES);
    return mode ? burin_literal_arg(x->m, mode, 2) : UINT32_MAX;
}

static burin_cell stream_of(const burin_machine *x, const burin_fact *f, uint64_t lane)
{
    return f->count == 1 ? burin_source_cell(x, f, 0, lane)
                         : burin_known(burin_index(x->m, f->ref, BURIN_INDEX_STREAM));
}

static burin_stream_counts *totals_of(const burin_machine *x, const burin_fact *f, uint64_t lane)
{
    const uint64_t stream =
        burin_assumes(x, BURIN_DID_COUNT_PER_STREAM) ? stream_of(x, f, lane).bits : 0;
    return &x->strips[x->subgroup->first + lane].stream_totals[stream % BURIN_STREAMS];
}

/* The second count may be left undefined. */
static void check_counts(burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t vertices,
                         uint32_t other)
{
    if (!burin_is_intrinsic(f->op))
        return;
    const burin_cell first = burin_source_cell(x, f, 0, lane);
    const burin_cell second = burin_source_cell(x, f, 1, lane);
    if (first.unknown || first.bits != vertices || (!second.unknown && second.bits != other))
        burin_fault(x, f, lane, BURIN_MISCOUNT, "what it has emitted");
    else if (f->op == BURIN_OP_EMIT_VERTEX_COUNTED && vertices >= max_vertices(x))
        burin_fault(x, f, lane, BURIN_MISCOUNT, "its room for vertices");
}

static void emit_vertex(burin_machine *x, const burin_fact *f)
{
    const uint32_t corners = corners_of(x);
    const uint32_t max = max_vertices(x);
    burin_for_active(lane, x) {
        burin_strip *strip = &x->strips[x->subgroup->first + lane];
        burin_stream_counts *totals = totals_of(x, f, lane);
        const burin_cell stream = stream_of(x, f, lane);
        check_counts(x, f, lane, totals->vertices, totals->in_strip);
        if (totals->vertices >= max)
            continue;
        totals->vertices++;
        totals->primitives += ++totals->in_strip >= corners;
        if (strip->emitted >= BURIN_ITEMS_EACH)
            continue;
        const uint32_t item = burin_number_in_stage(x, lane) * BURIN_ITEMS_EACH + strip->emitted++;
        burin_export_outputs(x, lane, item);
        burin_export_word(x, item, BURIN_SLOT_STRIP, burin_known(strip->number));
        burin_export_word(x, item, BURIN_SLOT_STREAM, stream);
        if (!stream.bits && ++strip->length >= corners)
            burin_add_triangle(x, item + 1 - corners, item - (corners == 3), item, item);
        burin_forget_outputs(x, lane);
    }
}

static void end_primitive(burin_machine *x, const burin_fact *f)
{
    const bool overwrites = burin_assumes(x, BURIN_DID_OVERWRITE_INCOMPLETE);
    burin_for_active(lane, x) {
        burin_strip *strip = &x->strips[x->subgroup->first + lane];
        burin_stream_counts *totals = totals_of(x, f, lane);
        check_counts(x, f, lane, totals->vertices, totals->in_strip);
        totals->vertices -= overwrites && totals->in_strip < corners_of(x) ? totals->in_strip : 0;
        totals->in_strip = 0;
        strip->number += strip->length > 0;
        strip->length = 0;
    }
}

static void set_counts(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        check_counts(x, f, lane, totals_of(x, f, lane)->vertices,
                     totals_of(x, f, lane)->primitives);
}

burin_handler *burin_geometry_handler(burin_machine *x, const burin_fact *f)
{
    switch (x->model == BURIN_EXECUTION_MODEL_GEOMETRY ? f->op : BURIN_OP_NONE) {
    case BURIN_OP_EMIT_VERTEX:
    case BURIN_OP_EMIT_STREAM_VERTEX:
    case BURIN_OP_EMIT_VERTEX_COUNTED:
        return emit_vertex;
    case BURIN_OP_END_PRIMITIVE:
    case BURIN_OP_END_STREAM_PRIMITIVE:
    case BURIN_OP_END_PRIMITIVE_COUNTED:
        return end_primitive;
    case BURIN_OP_SET_GEOMETRY_COUNTS:
        return set_counts;
    default:
        return NULL;
    }
}
