/* Finds the elements that a stage needs: those that it declares for the next stage, whether or not
 * it writes them, and those that it reads. */
#include "formats/dxil/signature.h"
#include "ir/ops_seen.h"

burin_dxil_key burin_dxil_key_of_location(uint32_t location, uint32_t flags)
{
    if (location < BURIN_FIRST_BUILT_IN_LOCATION) {
        /* The second source for blending is the second render target. */
        location += (flags & BURIN_IO_SECOND_SOURCE) != 0;
        return location < BURIN_DXIL_ROWS ? (burin_dxil_key)(BURIN_KEY_LOCATION + location)
                                          : BURIN_KEY_NONE;
    }
    const bool is_second = location % 2;
    switch ((location - BURIN_FIRST_BUILT_IN_LOCATION) / 2) {
    case BURIN_BUILT_IN_POSITION:
        return BURIN_KEY_POSITION;
    case BURIN_BUILT_IN_POINT_SIZE:
        return BURIN_KEY_POINT_SIZE;
    case BURIN_BUILT_IN_CLIP_DISTANCE:
        return is_second ? BURIN_KEY_MORE_CLIP : BURIN_KEY_CLIP;
    case BURIN_BUILT_IN_CULL_DISTANCE:
        return is_second ? BURIN_KEY_MORE_CULL : BURIN_KEY_CULL;
    case BURIN_BUILT_IN_PRIMITIVE_ID:
        return BURIN_KEY_PRIMITIVE_ID;
    case BURIN_BUILT_IN_LAYER:
        return BURIN_KEY_LAYER;
    case BURIN_BUILT_IN_VIEWPORT_INDEX:
        return BURIN_KEY_VIEWPORT;
    case BURIN_BUILT_IN_TESS_LEVEL_OUTER:
        return BURIN_KEY_OUTER_LEVELS;
    case BURIN_BUILT_IN_TESS_LEVEL_INNER:
        return BURIN_KEY_INNER_LEVELS;
    case BURIN_BUILT_IN_SAMPLE_MASK:
        return BURIN_KEY_COVERAGE;
    case BURIN_BUILT_IN_FRAG_DEPTH:
        return BURIN_KEY_DEPTH;
    case BURIN_BUILT_IN_FRAG_STENCIL_REF_EXT:
        return BURIN_KEY_STENCIL;
    case BURIN_BUILT_IN_PRIMITIVE_SHADING_RATE_KHR:
        return BURIN_KEY_SHADING_RATE;
    case BURIN_BUILT_IN_CULL_PRIMITIVE_EXT:
        return BURIN_KEY_CULL_PRIMITIVE;
    case BURIN_BUILT_IN_PRIMITIVE_LINE_INDICES_EXT:
    case BURIN_BUILT_IN_PRIMITIVE_TRIANGLE_INDICES_EXT:
        return BURIN_KEY_INDICES;
    default:
        return BURIN_KEY_NONE;
    }
}

burin_dxil_key burin_dxil_key_of_system_value(uint32_t model, uint32_t built_in)
{
    if (model == BURIN_EXECUTION_MODEL_VERTEX)
        return built_in == BURIN_BUILT_IN_VERTEX_INDEX     ? BURIN_KEY_VERTEX_ID
               : built_in == BURIN_BUILT_IN_INSTANCE_INDEX ? BURIN_KEY_INSTANCE_ID
                                                           : BURIN_KEY_NONE;
    if (model == BURIN_EXECUTION_MODEL_GEOMETRY && built_in == BURIN_BUILT_IN_PRIMITIVE_ID)
        return BURIN_KEY_PRIMITIVE_ID;
    switch (model == BURIN_EXECUTION_MODEL_FRAGMENT ? built_in : BURIN_NO_DECORATION) {
    case BURIN_BUILT_IN_FRAG_COORD:
        return BURIN_KEY_POSITION;
    case BURIN_BUILT_IN_FRONT_FACING:
        return BURIN_KEY_FRONT_FACE;
    case BURIN_BUILT_IN_SAMPLE_ID:
    case BURIN_BUILT_IN_SAMPLE_POSITION:
        return BURIN_KEY_SAMPLE_INDEX;
    case BURIN_BUILT_IN_SHADING_RATE_KHR:
        return BURIN_KEY_SHADING_RATE;
    case BURIN_BUILT_IN_BARY_COORD_KHR:
        return BURIN_KEY_WEIGHTS;
    case BURIN_BUILT_IN_BARY_COORD_NO_PERSP_KHR:
        return BURIN_KEY_LINEAR_WEIGHTS;
    default:
        return BURIN_KEY_NONE;
    }
}

static burin_dxil_side side_of(uint32_t mode, uint32_t flags)
{
    if (flags & BURIN_IO_PATCH || (mode == BURIN_MODE_OUTPUT && flags & BURIN_IO_PER_PRIMITIVE))
        return BURIN_DXIL_PER_GROUP;
    return mode == BURIN_MODE_OUTPUT ? BURIN_DXIL_OUTPUTS : BURIN_DXIL_INPUTS;
}

burin_dxil_access burin_dxil_access_of(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    const uint32_t source = burin_offset_source(op);
    const uint32_t flags = burin_index(m, inst, BURIN_INDEX_IO);
    const uint32_t mode = burin_intrinsic_mode(op);
    burin_dxil_access access = {
        .side = side_of(mode, flags),
        .key = BURIN_KEY_NONE,
        .component = burin_index(m, inst, BURIN_INDEX_COMPONENT),
        .vertex = source && op != BURIN_OP_LOAD_INTERPOLATED_INPUT ? burin_arg(m, inst, 0) : 0,
        .value = burin_is(m, inst, BURIN_HAS_TYPE) ? 0 : burin_arg(m, inst, source + 1),
    };
    const burin_type_info info = burin_value_info(m, access.value ? access.value : inst);
    uint32_t offset = 0;
    access.count = info.rows;
    if (mode != BURIN_MODE_UNIFORM && info.bits <= 32 && access.component < BURIN_DXIL_COLUMNS &&
        access.component + access.count <= BURIN_DXIL_COLUMNS &&
        burin_known_index(m, burin_arg(m, inst, source), &offset))
        access.key =
            burin_dxil_key_of_location(burin_index(m, inst, BURIN_INDEX_LOCATION) + offset, flags);
    return access;
}

static void widen(burin_dxil_element *e, uint32_t columns)
{
    if (columns > e->columns)
        e->columns = (uint8_t)(columns < BURIN_DXIL_COLUMNS ? columns : BURIN_DXIL_COLUMNS);
}

/* Variables that share a location share an element. It is interpolated if any of them is, and a
 * read that needs something else has to ask for that, or is refused. */
static void note_declaration(const burin_module *m, uint32_t model, burin_ref ref,
                             burin_dxil_interface *io)
{
    const uint32_t flags = burin_index(m, ref, BURIN_INDEX_IO);
    const burin_dxil_side side = side_of(burin_index(m, ref, BURIN_INDEX_MODES), flags);
    const burin_dxil_key key =
        burin_dxil_key_of_location(burin_index(m, ref, BURIN_INDEX_LOCATION), flags);
    if (key >= BURIN_KEY_COUNT)
        return;
    burin_dxil_element *e = &io->sides[side].elements[key];
    if (!e->columns || (e->flags & BURIN_IO_FLAT && !(flags & BURIN_IO_FLAT))) {
        e->flags = (uint16_t)flags;
        e->class = (uint8_t)burin_index(m, ref, BURIN_INDEX_CLASS);
        if (model == BURIN_EXECUTION_MODEL_GEOMETRY && side == BURIN_DXIL_OUTPUTS)
            e->stream = (uint8_t)(burin_index(m, ref, BURIN_INDEX_STREAM) % BURIN_DXIL_STREAMS);
    }
    widen(e, burin_index(m, ref, BURIN_INDEX_COMPONENT) + burin_index(m, ref, BURIN_INDEX_COUNT));
    /* Front ends declare clip and cull distances that nothing uses. */
    const bool is_expected = burin_dxil_is_location(key) || flags & BURIN_IO_CAPTURED ||
                             (key == BURIN_KEY_POSITION && model != BURIN_EXECUTION_MODEL_MESH_EXT);
    /* A domain shader must repeat the hull shader's outputs, even those that it does not read. */
    const bool is_listed =
        side != BURIN_DXIL_INPUTS || model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION;
    if (is_expected && is_listed && model != BURIN_EXECUTION_MODEL_FRAGMENT)
        io->sides[side].keys |= UINT64_C(1) << key;
}

static void note_use(burin_dxil_signature *s, burin_dxil_key key, uint32_t first, uint32_t count)
{
    if (key >= BURIN_KEY_COUNT)
        return;
    s->keys |= UINT64_C(1) << key;
    s->elements[key].used |= (uint8_t)(((1U << count) - 1) << first);
    widen(&s->elements[key], first + count);
}

static void note_access(const burin_module *m, burin_ref inst, burin_dxil_interface *io)
{
    const burin_dxil_access access = burin_dxil_access_of(m, inst);
    burin_dxil_signature *s = &io->sides[access.side];
    const bool is_input = burin_intrinsic_mode(burin_op_of(m, inst)) == BURIN_MODE_INPUT;
    if (access.key >= BURIN_KEY_COUNT) {
        io->reads_point_size |= is_input && access.key == BURIN_KEY_POINT_SIZE;
        return;
    }
    burin_dxil_element *e = &s->elements[access.key];
    if (!e->columns) {
        e->flags = (uint16_t)burin_index(m, inst, BURIN_INDEX_IO);
        e->class = burin_value_info(m, access.value ? access.value : inst).kind;
    }
    if (burin_op_of(m, inst) == BURIN_OP_LOAD_TRIANGLE_INPUT)
        e->flags |= BURIN_IO_FLAT;
    note_use(s, access.key, access.component, is_input || access.value ? access.count : 0);
    uint32_t vertex = 0;
    if (is_input && access.vertex && burin_known_index(m, access.vertex, &vertex) &&
        vertex >= io->vertices_read)
        io->vertices_read = vertex + 1;
}

burin_dxil_key burin_dxil_key_of_weights(const burin_module *m, burin_ref barycentric)
{
    return burin_index(m, barycentric, BURIN_INDEX_IO) & BURIN_IO_NO_PERSPECTIVE
               ? BURIN_KEY_LINEAR_WEIGHTS
               : BURIN_KEY_WEIGHTS;
}

/* Barycentric coordinates are an input only where the code computes with them. */
static void note_weights(const burin_module *m, burin_ref user, burin_dxil_interface *io)
{
    burin_for_args(arg, m, user)
        if (burin_category_of(burin_op_of(m, *arg)) == BURIN_CATEGORY_BARYCENTRIC)
            note_use(&io->sides[BURIN_DXIL_INPUTS], burin_dxil_key_of_weights(m, *arg), 0, 1);
}

uint32_t burin_dxil_stream_of(const burin_module *m, burin_ref emit)
{
    uint32_t stream = 0;
    return !burin_arg_count(m, emit) || burin_known_index(m, burin_arg(m, emit, 0), &stream)
               ? stream
               : BURIN_DXIL_STREAMS;
}

void burin_dxil_survey(const burin_module *m, burin_dxil_interface *io)
{
    const uint32_t model = burin_entry_model(m, burin_find_declaration(m, BURIN_OP_ENTRY_POINT));
    const bool has_weights = burin_may_contain_category(m, BURIN_CATEGORY_BARYCENTRIC);
    burin_for_declared(ref, m, BURIN_OP_INTERFACE_SLOT)
        note_declaration(m, model, ref, io);
    burin_for_functions(func, m)
        burin_for_body(inst, m, func) {
            const burin_op op = burin_op_of(m, inst);
            if (burin_is_io_intrinsic(op))
                note_access(m, inst, io);
            else if (op == BURIN_OP_SYSTEM_VALUE)
                note_use(&io->sides[BURIN_DXIL_INPUTS],
                         burin_dxil_key_of_system_value(model, burin_literal_arg(m, inst, 0)), 0,
                         1);
            else if (burin_category_of(op) == BURIN_CATEGORY_EMIT)
                io->streams |= 1U << burin_dxil_stream_of(m, inst) % BURIN_DXIL_STREAMS;
            else if (has_weights)
                note_weights(m, inst, io);
        }
}
