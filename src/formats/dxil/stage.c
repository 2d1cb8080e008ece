/* What each stage declares, within Direct3D's limits, and the instructions that only it has. */
#include "formats/dxil/stage.h"

enum { GEOMETRY_TAG = 1, DOMAIN_TAG, HULL_TAG };

enum {
    MAX_GEOMETRY_COMPONENTS = 1024,
    MAX_GEOMETRY_INSTANCES = 32,
    MAX_PATCH_COMPONENTS = 3968,
    LARGEST_LEVEL = 0x42800000, /* 64.0 */
};

#define MODE(name) BURIN_EXECUTION_MODE_##name

uint32_t burin_dxil_mode(const burin_module *m, uint32_t mode)
{
    const burin_ref found = burin_find_execution_mode(m, 0, mode);
    return !found ? 0 : burin_arg_count(m, found) > 2 ? burin_literal_arg(m, found, 2) : 1;
}

static void begin_pixel(burin_dxil_writer *w)
{
    const burin_module *m = w->m;
    burin_dxil_stage *s = w->stage;
    const burin_state *state = w->request->state;
    s->forces_samples = state && state->shades_samples;
    s->shades_samples = burin_steps_done(m) & BURIN_DID_SAMPLE_SHADING || s->forces_samples ||
                        burin_dxil_has_key(&s->io.sides[BURIN_DXIL_INPUTS], BURIN_KEY_SAMPLE_INDEX);
    burin_for_declared(ref, m, BURIN_OP_EXECUTION_MODE) {
        const uint32_t mode = burin_literal_arg(m, ref, 1);
        s->ignores_depth |= mode == MODE(EARLY_FRAGMENT_TESTS);
        if (mode == MODE(ORIGIN_LOWER_LEFT) || mode == MODE(PIXEL_CENTER_INTEGER))
            burin_dxil_refuse(w, "Direct3D counts pixels from the corner at the upper left");
        if (mode == MODE(POST_DEPTH_COVERAGE))
            burin_dxil_refuse(w, "Direct3D gives no coverage after the depth test");
    }
    if (s->ignores_depth)
        burin_dxil_require(w, BURIN_DXIL_USES_EARLY_DEPTH_STENCIL);
}

static void begin_geometry(burin_dxil_writer *w)
{
    enum { LINE_STRIP = 3, TRIANGLE_STRIP = 5 };
    static const struct {
        uint8_t mode, number, vertices;
    } inputs[] = {
        {MODE(INPUT_POINTS), 1, 1},
        {MODE(INPUT_LINES), 2, 2},
        {MODE(TRIANGLES), 3, 3},
        {MODE(INPUT_LINES_ADJACENCY), 6, 4},
        {MODE(INPUT_TRIANGLES_ADJACENCY), 7, 6},
    };
    const burin_module *m = w->m;
    burin_dxil_stage *s = w->stage;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (burin_dxil_mode(m, inputs[i].mode)) {
            s->input_primitive = inputs[i].number;
            s->input_vertices = inputs[i].vertices;
        }
    s->output_primitive = burin_dxil_mode(m, MODE(OUTPUT_TRIANGLE_STRIP)) ? TRIANGLE_STRIP
                          : burin_dxil_mode(m, MODE(OUTPUT_LINE_STRIP))   ? LINE_STRIP
                                                                          : BURIN_DXIL_POINTS;
    s->output_vertices = burin_dxil_mode(m, MODE(OUTPUT_VERTICES));
    s->instances = burin_dxil_mode(m, MODE(INVOCATIONS));
    s->instances += !s->instances;
}

uint32_t burin_dxil_count_components(burin_dxil_signature *s)
{
    uint32_t count = 0;
    burin_dxil_for_elements(e, s)
        count += (uint32_t)e->rows * e->columns;
    return count;
}

static void check_geometry(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    burin_dxil_signature *outputs = &s->io.sides[BURIN_DXIL_OUTPUTS];
    burin_dxil_for_elements(e, outputs)
        s->io.streams |= 1U << e->stream;
    s->io.streams += !s->io.streams;
    if (!s->input_primitive)
        burin_dxil_refuse(w, "the geometry shader does not say which primitives it takes");
    if (s->io.streams != 1 && s->output_primitive != BURIN_DXIL_POINTS)
        burin_dxil_refuse(w, "in Direct3D, only points can go to a stream other than the first");
    if (s->instances > MAX_GEOMETRY_INSTANCES || s->output_vertices > MAX_GEOMETRY_COMPONENTS ||
        s->output_vertices * burin_dxil_count_components(outputs) > MAX_GEOMETRY_COMPONENTS)
        burin_dxil_refuse(w, "Direct3D's geometry shaders have at most 32 invocations, each of "
                             "which emits at most 1,024 components");
}

static void check_hull(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    if (s->output_vertices * burin_dxil_count_components(&s->io.sides[BURIN_DXIL_OUTPUTS]) >
        MAX_PATCH_COMPONENTS)
        burin_dxil_refuse(w, "the control points of a patch have at most 3,968 components in all");
}

static void find_patch_function(burin_dxil_writer *w)
{
    burin_for_functions(func, w->m)
        if (func != burin_entry_function(w->m, w->request->entry))
            w->patch_function = func;
    if (!w->patch_function)
        burin_dxil_refuse(w, "a tessellation control shader must go through split-patch-function");
}

static const burin_dxil_interface *survey_neighbour(burin_dxil_writer *w, const burin_module *m)
{
    burin_dxil_interface *io = m ? burin_arena_zeroed(w->m->scratch, 1, sizeof *io) : NULL;
    if (io)
        burin_dxil_survey(m, io);
    return io;
}

void burin_dxil_begin_stage(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage = burin_arena_zeroed(w->request->output, 1, sizeof *s);
    if (!s || w->kind == BURIN_DXIL_COMPUTE)
        return;
    burin_dxil_survey(w->m, &s->io);
    s->producer = survey_neighbour(w, w->request->producer);
    s->consumer = survey_neighbour(w, w->request->consumer);
    if (w->kind == BURIN_DXIL_PIXEL)
        begin_pixel(w);
    if (w->kind == BURIN_DXIL_GEOMETRY)
        begin_geometry(w);
    if (w->kind == BURIN_DXIL_HULL)
        find_patch_function(w);
    if (w->kind == BURIN_DXIL_HULL || w->kind == BURIN_DXIL_DOMAIN)
        burin_dxil_find_tessellation(w);
    if (burin_dxil_has_workgroups(w))
        burin_dxil_begin_mesh(w);
    burin_dxil_make_signatures(w);
    if (w->kind == BURIN_DXIL_GEOMETRY)
        check_geometry(w);
    if (w->kind == BURIN_DXIL_HULL)
        check_hull(w);
    /* From here on, it says what the code really reads. */
    burin_dxil_for_elements(e, &s->io.sides[BURIN_DXIL_INPUTS])
        e->used = 0;
    if (w->kind == BURIN_DXIL_DOMAIN)
        burin_dxil_for_elements(e, &s->io.sides[BURIN_DXIL_PER_GROUP])
            e->used = 0;
}

static void write_emit(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    const uint32_t stream = burin_dxil_stream_of(w->m, inst);
    if (stream >= BURIN_DXIL_STREAMS)
        burin_dxil_refuse(w, "Direct3D has only streams 0 to 3");
    burin_dxil_call(w,
                    op == BURIN_OP_EMIT_VERTEX || op == BURIN_OP_EMIT_STREAM_VERTEX
                        ? BURIN_DX_EMIT_STREAM
                        : BURIN_DX_CUT_STREAM,
                    BURIN_LLVM_VOID, burin_dxil_i8(w, stream));
}

bool burin_dxil_write_stage_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    const bool is_pixel = w->kind == BURIN_DXIL_PIXEL;
    if (burin_is_io_intrinsic(op))
        burin_dxil_write_io(w, inst);
    else if (op == BURIN_OP_SYSTEM_VALUE)
        burin_dxil_write_system_value(w, inst);
    else if (burin_category_of(op) == BURIN_CATEGORY_BARYCENTRIC && is_pixel)
        burin_dxil_write_barycentric(w, inst);
    else if (op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION && is_pixel)
        burin_dxil_call(w, BURIN_DX_DISCARD, BURIN_LLVM_VOID, burin_dxil_i1(w, true));
    else if (op == BURIN_OP_IS_HELPER_INVOCATION_EXT && is_pixel)
        burin_dxil_set(w, inst, 0,
                       burin_dxil_call_with(w, BURIN_DX_IS_HELPER_LANE, BURIN_LLVM_I1, NULL, 0));
    else if (burin_category_of(op) == BURIN_CATEGORY_EMIT && w->kind == BURIN_DXIL_GEOMETRY)
        write_emit(w, inst);
    else
        return w->kind > BURIN_DXIL_COMPUTE && burin_dxil_write_mesh_op(w, inst);
    return true;
}

static burin_llvm_metadata hull_state(burin_dxil_writer *w)
{
    const burin_dxil_stage *s = w->stage;
    const burin_llvm_value largest = burin_llvm_constant(w->llvm, BURIN_LLVM_F32, LARGEST_LEVEL);
    return burin_llvm_node(w->llvm, BURIN_LIST(burin_llvm_wrap(w->llvm, w->patch_value),
                                               burin_dxil_number(w, s->input_vertices),
                                               burin_dxil_number(w, s->output_vertices),
                                               burin_dxil_number(w, s->domain),
                                               burin_dxil_number(w, s->spacing),
                                               burin_dxil_number(w, s->output_primitive),
                                               burin_llvm_wrap(w->llvm, largest)));
}

static void add_stage_property(burin_dxil_writer *w)
{
    const burin_dxil_stage *s = w->stage;
    if (w->kind == BURIN_DXIL_GEOMETRY)
        burin_dxil_add_property(
            w, GEOMETRY_TAG,
            burin_dxil_numbers(w, BURIN_LIST(s->input_primitive, s->output_vertices, s->io.streams,
                                             s->output_primitive, s->instances)));
    else if (w->kind == BURIN_DXIL_DOMAIN)
        burin_dxil_add_property(w, DOMAIN_TAG,
                                burin_dxil_numbers(w, BURIN_LIST(s->domain, s->input_vertices)));
    else if (w->kind == BURIN_DXIL_HULL)
        burin_dxil_add_property(w, HULL_TAG, hull_state(w));
    else if (burin_dxil_has_workgroups(w))
        burin_dxil_finish_mesh(w);
}

burin_llvm_metadata burin_dxil_finish_stage(burin_dxil_writer *w)
{
    if (w->kind == BURIN_DXIL_COMPUTE)
        return 0;
    add_stage_property(w);
    burin_dxil_find_dependencies(w);
    burin_dxil_name_dependencies(w);
    return burin_dxil_signature_metadata(w);
}
