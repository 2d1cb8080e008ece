/* Reads inputs and writes outputs, a component at a time. Elements have 32 bits in every stage, so
 * that neighbours agree whatever each computes with, and narrower values are converted here. */
#include "formats/dxil/stage.h"

enum { WAIVES_POINT_SIZE = 1 << 3, FLOAT_ONE = 0x3f800000, FLOAT_SIXTEEN = 0x41800000 };

enum { PLACES = BURIN_IO_CENTROID | BURIN_IO_SAMPLE };

static burin_llvm_type type_of(const burin_dxil_element *e)
{
    return e->class == BURIN_CLASS_FLOAT ? BURIN_LLVM_F32 : BURIN_LLVM_I32;
}

/* The first three arguments of an access. A tessellation level has a row of its own. */
typedef struct address {
    burin_llvm_value id, row, column;
} address;

static address address_of(burin_dxil_writer *w, burin_dxil_key key, const burin_dxil_element *e,
                          uint32_t component)
{
    const bool is_level = key <= BURIN_KEY_INNER_LEVELS;
    return (address){burin_dxil_i32(w, e->id), burin_dxil_i32(w, is_level ? component : 0),
                     burin_dxil_i8(w, is_level ? 0 : component)};
}

/* Direct3D takes an offset in sixteenths of a pixel, and only its low four bits. */
static burin_llvm_value snap(burin_dxil_writer *w, burin_llvm_value offset)
{
    const burin_llvm_value sixteen = burin_llvm_constant(w->llvm, BURIN_LLVM_F32, FLOAT_SIXTEEN);
    burin_llvm_value x = burin_llvm_cast(w->llvm, BURIN_LLVM_FPEXT, offset, BURIN_LLVM_F32);
    x = burin_llvm_binary(w->llvm, BURIN_LLVM_MUL, x, sixteen, true);
    x = burin_dxil_call(w, BURIN_DX_ROUND_NI, BURIN_LLVM_F32, x);
    x = burin_llvm_cast(w->llvm, BURIN_LLVM_FPTOSI, x, BURIN_LLVM_I32);
    x = burin_dxil_call(w, BURIN_DX_IMAX, BURIN_LLVM_I32, x, burin_dxil_i32(w, (uint32_t)-8));
    return burin_dxil_call(w, BURIN_DX_IMIN, BURIN_LLVM_I32, x, burin_dxil_i32(w, 7));
}

/* `where` is the operation of `barycentric`, or stands in for it. */
static burin_llvm_value evaluate(burin_dxil_writer *w, address at, burin_op where,
                                 burin_ref barycentric)
{
    if (where == BURIN_OP_BARYCENTRIC_CENTROID)
        return burin_dxil_call(w, BURIN_DX_EVAL_CENTROID, BURIN_LLVM_F32, at.id, at.row, at.column);
    if (where == BURIN_OP_BARYCENTRIC_SAMPLE || where == BURIN_OP_BARYCENTRIC_AT_SAMPLE) {
        const burin_llvm_value sample = where == BURIN_OP_BARYCENTRIC_SAMPLE
                                            ? burin_dxil_sample_index(w)
                                            : burin_dxil_arg(w, barycentric, 0, 0);
        return burin_dxil_call(w, BURIN_DX_EVAL_SAMPLE_INDEX, BURIN_LLVM_F32, at.id, at.row,
                               at.column, sample);
    }
    burin_llvm_value offset[2];
    for (uint32_t i = 0; i < 2; i++)
        offset[i] = where == BURIN_OP_BARYCENTRIC_PIXEL
                        ? burin_dxil_i32(w, 0)
                        : snap(w, burin_dxil_arg(w, barycentric, 0, i));
    return burin_dxil_call(w, BURIN_DX_EVAL_SNAPPED, BURIN_LLVM_F32, at.id, at.row, at.column,
                           offset[0], offset[1]);
}

burin_llvm_value burin_dxil_read_input(burin_dxil_writer *w, burin_dxil_key key, uint32_t column,
                                       burin_ref barycentric)
{
    burin_dxil_element *e = &w->stage->io.sides[BURIN_DXIL_INPUTS].elements[key];
    const address at = address_of(w, key, e, column);
    e->used |= (uint8_t)(1U << column);
    return barycentric
               ? evaluate(w, at, burin_op_of(w->m, barycentric), barycentric)
               : burin_dxil_call(w, BURIN_DX_LOAD_INPUT, type_of(e), at.id, at.row, at.column);
}

/* The corner must be a constant. */
static burin_llvm_value read_corner(burin_dxil_writer *w, address at, burin_llvm_type type,
                                    burin_llvm_value corner)
{
    uint64_t known = 0;
    const bool is_known = burin_llvm_known(w->llvm, corner, &known);
    burin_llvm_value chosen = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (is_known && i != known % 3)
            continue;
        const burin_llvm_value value = burin_dxil_call(w, BURIN_DX_ATTRIBUTE_AT_VERTEX, type, at.id,
                                                       at.row, at.column, burin_dxil_i8(w, i));
        chosen = chosen ? burin_llvm_select(w->llvm,
                                            burin_llvm_compare(w->llvm, BURIN_LLVM_EQ, corner,
                                                               burin_dxil_i32(w, i)),
                                            value, chosen)
                        : value;
    }
    return chosen;
}

/* An element has one mode. A variable that shares it may ask for another place in the pixel, but
 * not for another kind of interpolation. */
static burin_llvm_value read_in_pixel(burin_dxil_writer *w, burin_ref inst,
                                      const burin_dxil_access *access, address at)
{
    const burin_dxil_element *e = &w->stage->io.sides[BURIN_DXIL_INPUTS].elements[access->key];
    const uint32_t flags = burin_index(w->m, inst, BURIN_INDEX_IO);
    const unsigned constant = BURIN_IO_FLAT | BURIN_IO_PER_PRIMITIVE;
    const bool is_flat = e->class != BURIN_CLASS_FLOAT || e->flags & constant;
    const bool wants_flat = access->vertex || flags & constant;
    const bool is_location = burin_dxil_is_location(access->key);
    if (is_location &&
        (is_flat != wants_flat || (!is_flat && (flags ^ e->flags) & BURIN_IO_NO_PERSPECTIVE)))
        burin_dxil_refuse(w, "Direct3D interpolates all the components of a location alike; give "
                             "this input a location of its own");
    if (access->vertex)
        return read_corner(w, at, type_of(e), burin_dxil_get(w, access->vertex, 0));
    if (burin_op_of(w->m, inst) == BURIN_OP_LOAD_INTERPOLATED_INPUT) {
        const burin_ref barycentric = burin_arg(w->m, inst, 0);
        if (burin_category_of(burin_op_of(w->m, barycentric)) == BURIN_CATEGORY_BARYCENTRIC)
            return evaluate(w, at, burin_op_of(w->m, barycentric), barycentric);
        burin_dxil_refuse(w, "Direct3D cannot interpolate at coordinates that are computed");
    }
    if (!is_location || is_flat || w->stage->forces_samples || !((flags ^ e->flags) & PLACES))
        return burin_dxil_call(w, BURIN_DX_LOAD_INPUT, type_of(e), at.id, at.row, at.column);
    return evaluate(w, at,
                    flags & BURIN_IO_SAMPLE     ? BURIN_OP_BARYCENTRIC_SAMPLE
                    : flags & BURIN_IO_CENTROID ? BURIN_OP_BARYCENTRIC_CENTROID
                                                : BURIN_OP_BARYCENTRIC_PIXEL,
                    0);
}

static burin_llvm_value read_component(burin_dxil_writer *w, burin_ref inst,
                                       const burin_dxil_access *access, uint32_t component)
{
    burin_dxil_element *e = &w->stage->io.sides[access->side].elements[access->key];
    const address at = address_of(w, access->key, e, component);
    const bool is_output = access->side == BURIN_DXIL_OUTPUTS;
    e->used |= (uint8_t)(is_output ? 0 : 1U << component);
    if (w->kind == BURIN_DXIL_PIXEL)
        return read_in_pixel(w, inst, access, at);
    if (access->side == BURIN_DXIL_PER_GROUP)
        return burin_dxil_call(w, BURIN_DX_LOAD_PATCH_CONSTANT, type_of(e), at.id, at.row,
                               at.column);
    /* The validator refuses a constant vertex that is out of range, even in dead code. */
    burin_llvm_value vertex = access->vertex ? burin_dxil_get(w, access->vertex, 0) : 0;
    uint64_t known = 0;
    if (vertex && burin_llvm_known(w->llvm, vertex, &known) &&
        known >= (is_output ? w->stage->output_vertices : w->stage->input_vertices))
        vertex = burin_dxil_i32(w, 0);
    return burin_dxil_call(w, is_output ? BURIN_DX_LOAD_OUTPUT_CONTROL_POINT : BURIN_DX_LOAD_INPUT,
                           type_of(e), at.id, at.row, at.column, vertex);
}

static bool is_in_signature(const burin_dxil_writer *w, const burin_dxil_access *access,
                            uint32_t component)
{
    const burin_dxil_signature *s = &w->stage->io.sides[access->side];
    return access->key < BURIN_KEY_COUNT && burin_dxil_has_key(s, access->key) &&
           component < (uint32_t)s->elements[access->key].rows * s->elements[access->key].columns;
}

static void refuse_access(burin_dxil_writer *w, burin_ref inst)
{
    const uint32_t location = burin_index(w->m, inst, BURIN_INDEX_LOCATION);
    if (burin_intrinsic_mode(burin_op_of(w->m, inst)) == BURIN_MODE_UNIFORM)
        burin_dxil_refuse(w, "Direct3D has no uniforms outside buffers");
    else if (location >= BURIN_FIRST_BUILT_IN_LOCATION)
        burin_dxil_refuse_built_in(w, (location - BURIN_FIRST_BUILT_IN_LOCATION) / 2);
    else
        burin_dxil_refuse(w, "Direct3D has only locations 0 to 31, each at a known index");
}

/* What is left out of a signature on purpose: a level that the domain lacks, and a layer or a
 * viewport that the stage before does not write. */
static burin_llvm_value absent_input(burin_dxil_writer *w, burin_ref inst, burin_dxil_key key)
{
    const bool is_zero =
        key <= BURIN_KEY_INNER_LEVELS || key == BURIN_KEY_LAYER || key == BURIN_KEY_VIEWPORT;
    if (!is_zero && key != BURIN_KEY_POINT_SIZE)
        refuse_access(w, inst);
    return burin_llvm_constant(w->llvm, BURIN_LLVM_F32, is_zero ? 0 : FLOAT_ONE);
}

static void write_load(burin_dxil_writer *w, burin_ref inst, const burin_dxil_access *access)
{
    const burin_llvm_type type = burin_dxil_type(w, burin_type_of(w->m, inst));
    const bool is_float = burin_llvm_is_float(type);
    if (burin_intrinsic_mode(burin_op_of(w->m, inst)) == BURIN_MODE_OUTPUT &&
        (w->func != w->patch_function || access->side != BURIN_DXIL_OUTPUTS))
        burin_dxil_refuse(w, "Direct3D cannot read this output back");
    for (uint32_t i = 0; i < access->count && !burin_failed(w->m); i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const uint32_t component = access->component + i;
        burin_llvm_value value = is_in_signature(w, access, component)
                                     ? read_component(w, inst, access, component)
                                     : absent_input(w, inst, access->key);
        value = burin_dxil_bitcast(w, value, is_float ? BURIN_LLVM_F32 : BURIN_LLVM_I32);
        burin_dxil_set(w, inst, i,
                       is_float ? burin_llvm_cast(w->llvm, BURIN_LLVM_FPTRUNC, value, type)
                                : burin_dxil_resize(w, value, type, false));
    }
}

static void store_component(burin_dxil_writer *w, const burin_dxil_access *access,
                            uint32_t component, burin_llvm_value word)
{
    const burin_dxil_element *e = &w->stage->io.sides[access->side].elements[access->key];
    const address at = address_of(w, access->key, e, component);
    const bool is_per_group = access->side == BURIN_DXIL_PER_GROUP;
    const burin_llvm_value value = burin_dxil_bitcast(w, word, type_of(e));
    if (w->kind == BURIN_DXIL_MESH)
        burin_dxil_call(
            w, is_per_group ? BURIN_DX_STORE_PRIMITIVE_OUTPUT : BURIN_DX_STORE_VERTEX_OUTPUT,
            type_of(e), at.id, at.row, at.column, value, burin_dxil_get(w, access->vertex, 0));
    else
        burin_dxil_call(w, is_per_group ? BURIN_DX_STORE_PATCH_CONSTANT : BURIN_DX_STORE_OUTPUT,
                        type_of(e), at.id, at.row, at.column, value);
}

/* The validator wants some store to each component of a system value. */
static void complete_element(burin_dxil_writer *w, const burin_dxil_access *access)
{
    const burin_dxil_element *e = &w->stage->io.sides[access->side].elements[access->key];
    for (uint32_t i = 0; i < (uint32_t)e->rows * e->columns; i++)
        if (!(e->used >> i & 1) && !burin_dxil_is_location(access->key))
            store_component(w, access, i, burin_dxil_i32(w, 0));
}

void burin_dxil_begin_stage_function(burin_dxil_writer *w)
{
    const burin_dxil_side side =
        w->func == w->patch_function ? BURIN_DXIL_PER_GROUP : BURIN_DXIL_OUTPUTS;
    const burin_dxil_signature *s = &w->stage->io.sides[side];
    if (w->kind > BURIN_DXIL_COMPUTE)
        burin_dxil_begin_payload(w);
    else
        for (uint32_t id = 0; id < s->count; id++)
            complete_element(w, &(burin_dxil_access){.side = side, .key = s->order[id]});
}

/* False only if nothing can see the size of this stage's points. */
static bool may_draw_points(const burin_dxil_writer *w)
{
    const burin_dxil_stage *stage = w->stage;
    const burin_state *state = w->request->state;
    if (stage->consumer &&
        !burin_single_entry_point(w->request->consumer, BURIN_EXECUTION_MODEL_FRAGMENT))
        return stage->consumer->reads_point_size;
    if (w->kind == BURIN_DXIL_VERTEX)
        return !state || (state->topology != BURIN_TOPOLOGY_LINES &&
                          state->topology != BURIN_TOPOLOGY_TRIANGLES);
    return w->kind == BURIN_DXIL_HULL || stage->output_primitive == BURIN_DXIL_POINTS;
}

static void check_point_size(burin_dxil_writer *w, burin_llvm_value size)
{
    uint64_t bits = 0;
    if (!(burin_llvm_known(w->llvm, size, &bits) && bits == FLOAT_ONE) &&
        !(w->request->target->waives & WAIVES_POINT_SIZE) && may_draw_points(w))
        burin_dxil_refuse(w, "Direct3D's points are one pixel wide; draw quads instead, or add "
                             "\"point-size\" to the target's waives");
}

static void write_indices(burin_dxil_writer *w, const burin_dxil_access *access)
{
    burin_llvm_value args[4] = {burin_dxil_get(w, access->vertex, 0)};
    const uint32_t corners = w->stage->output_primitive + 1;
    if (access->count != corners)
        burin_dxil_refuse(w, "Direct3D takes all the indices of a primitive at once");
    for (uint32_t i = 0; i < 3; i++)
        args[i + 1] =
            i < access->count ? burin_dxil_get(w, access->value, i) : burin_dxil_i32(w, 0);
    burin_dxil_call_with(w, BURIN_DX_EMIT_INDICES, BURIN_LLVM_VOID, args, 4);
}

static void write_store(burin_dxil_writer *w, burin_ref inst, const burin_dxil_access *access)
{
    const burin_type_info info = burin_value_info(w->m, access->value);
    const burin_dxil_key key = access->key;
    const bool is_mesh = w->kind == BURIN_DXIL_MESH;
    if (is_mesh ? !access->vertex
                : w->kind == BURIN_DXIL_HULL &&
                      (w->func == w->patch_function) != (access->side == BURIN_DXIL_PER_GROUP)) {
        refuse_access(w, inst);
        return;
    }
    if (is_mesh && key == BURIN_KEY_INDICES) {
        write_indices(w, access);
        return;
    }
    for (uint32_t i = 0; i < access->count; i++) {
        burin_llvm_value value = burin_dxil_get(w, access->value, i);
        if (is_in_signature(w, access, access->component + i)) {
            value =
                info.kind == BURIN_CLASS_FLOAT
                    ? burin_llvm_cast(w->llvm, BURIN_LLVM_FPEXT, value, BURIN_LLVM_F32)
                    : burin_dxil_resize(w, value, BURIN_LLVM_I32, info.kind == BURIN_CLASS_SINT);
            store_component(w, access, access->component + i, value);
        } else if (key == BURIN_KEY_POINT_SIZE) {
            if (!burin_is_undef(w->m, access->value))
                check_point_size(w, value);
        } else if (key > BURIN_KEY_INNER_LEVELS && key != BURIN_KEY_DEPTH &&
                   key != BURIN_KEY_COVERAGE) {
            /* Those have more levels than the domain, a depth after the tests, or more samples than
             * there can be. */
            refuse_access(w, inst);
        }
    }
    /* A mesh's outputs cannot be written before its counts, nor without a vertex. */
    if (is_mesh && is_in_signature(w, access, 0))
        complete_element(w, access);
}

void burin_dxil_write_io(burin_dxil_writer *w, burin_ref inst)
{
    const burin_dxil_access access = burin_dxil_access_of(w->m, inst);
    if (access.value)
        write_store(w, inst, &access);
    else
        write_load(w, inst, &access);
}
