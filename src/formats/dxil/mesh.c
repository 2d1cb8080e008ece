/* Amplification and mesh shaders. The payload is a struct that holds one array of words, so two
 * stages agree on it if they agree on its size. Its last three words hold the number of workgroups
 * that were launched, which a mesh shader has no other way to learn. */
#include "ir/mesh.h"
#include "formats/dxil/stage.h"

enum { MESH_TAG = 9, AMPLIFICATION_TAG };

enum {
    WORD = 4,
    AXES = 3,
    MAX_COUNT = 256,
    COUNT_GRANULE = 32,
    MAX_PAYLOAD_SIZE = 16 << 10,
    MAX_OUTPUT_SIZE = 32 << 10,
    MAX_TOTAL_SIZE = 47 << 10,
};

static uint32_t declared_payload(const burin_module *m)
{
    return m ? burin_declared_number(m, BURIN_OP_PAYLOAD_SIZE) : 0;
}

/* Returns 0 for a mesh shader that no task launches, as far as can be known. */
static uint32_t find_payload_size(burin_dxil_writer *w)
{
    const burin_dxil_request *request = w->request;
    const bool is_mesh = w->kind == BURIN_DXIL_MESH;
    const burin_module *neighbour = is_mesh ? request->producer : request->consumer;
    const uint32_t own = declared_payload(w->m), other = declared_payload(neighbour);
    const uint32_t size = own > other ? own : other;
    const uint32_t given = request->state ? request->state->payload_size : 0;
    if (size > MAX_PAYLOAD_SIZE)
        burin_dxil_refuse(w, "Direct3D's payloads have at most 16 KiB");
    if (is_mesh && !neighbour && !size)
        return given;
    const uint32_t needed =
        size < MAX_PAYLOAD_SIZE - AXES * WORD ? size + AXES * WORD : MAX_PAYLOAD_SIZE;
    return given > needed ? given : needed;
}

void burin_dxil_begin_mesh(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    const bool is_mesh = w->kind == BURIN_DXIL_MESH;
    s->payload_size = find_payload_size(w);
    if (!is_mesh)
        return;
    const burin_mesh_shape shape = burin_mesh_shape_of(w->m, w->request->entry);
    s->output_vertices = shape.vertices;
    s->output_primitives = shape.primitives;
    s->output_primitive = shape.corners - 1;
    if (shape.corners == 1)
        burin_dxil_refuse(w, "Direct3D's meshes are of lines or triangles, not points");
    if (shape.vertices > MAX_COUNT || shape.primitives > MAX_COUNT)
        burin_dxil_refuse(w, "Direct3D's meshes have at most 256 vertices and 256 primitives");
}

static uint32_t size_of_outputs(burin_dxil_signature *s, uint32_t count)
{
    return (count + COUNT_GRANULE - 1) / COUNT_GRANULE * COUNT_GRANULE *
           burin_dxil_count_components(s) * WORD;
}

void burin_dxil_finish_mesh(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    burin_dxil_signature *vertices = &s->io.sides[BURIN_DXIL_OUTPUTS];
    burin_dxil_signature *primitives = &s->io.sides[BURIN_DXIL_PER_GROUP];
    const burin_llvm_metadata size = burin_dxil_numbers(w, w->workgroup_size, 3);
    const burin_llvm_metadata payload = burin_dxil_number(w, s->payload_size);
    if (w->kind == BURIN_DXIL_AMPLIFICATION) {
        if (!s->has_launched)
            burin_dxil_refuse(w, "the task shader never ends");
        burin_dxil_add_property(w, AMPLIFICATION_TAG,
                                burin_llvm_node(w->llvm, BURIN_LIST(size, payload)));
        return;
    }
    const uint32_t bytes = size_of_outputs(vertices, s->output_vertices) +
                           size_of_outputs(primitives, s->output_primitives);
    if (bytes > MAX_OUTPUT_SIZE || bytes + s->payload_size > MAX_TOTAL_SIZE ||
        vertices->heights[0] + primitives->heights[0] > BURIN_DXIL_ROWS)
        burin_dxil_refuse(w, "Direct3D's meshes have at most 32 rows of outputs, in 32 KiB, or in "
                             "47 KiB with the payload");
    burin_dxil_add_property(
        w, MESH_TAG,
        burin_llvm_node(w->llvm, BURIN_LIST(size, burin_dxil_number(w, s->output_vertices),
                                            burin_dxil_number(w, s->output_primitives),
                                            burin_dxil_number(w, s->output_primitive), payload)));
}

static burin_llvm_type payload_type(burin_dxil_writer *w)
{
    const burin_llvm_type words =
        burin_llvm_array_type(w->llvm, BURIN_LLVM_I32, w->stage->payload_size / WORD);
    return burin_llvm_struct_type(w->llvm, "struct.Payload", &words, 1);
}

/* A mesh shader may ask for its payload only once. */
void burin_dxil_begin_payload(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    if (w->kind == BURIN_DXIL_AMPLIFICATION) {
        s->payload =
            burin_llvm_global(w->llvm, "payload", payload_type(w), BURIN_LLVM_SHARED, 0, WORD);
        w->shared_size += s->payload_size;
    } else if (s->payload_size) {
        s->payload = burin_dxil_call_with(
            w, BURIN_DX_GET_MESH_PAYLOAD,
            burin_llvm_pointer_type(w->llvm, payload_type(w), BURIN_LLVM_PRIVATE), NULL, 0);
    }
}

static bool has_room_for_counts(const burin_dxil_writer *w)
{
    return w->stage->payload_size < MAX_PAYLOAD_SIZE;
}

static burin_llvm_value pointer_to_count(burin_dxil_writer *w, uint32_t axis)
{
    const uint32_t word = w->stage->payload_size / WORD - AXES + axis;
    return burin_llvm_element(w->llvm, w->stage->payload,
                              BURIN_LIST(burin_dxil_i32(w, 0), burin_dxil_i32(w, word)));
}

burin_llvm_value burin_dxil_launched_count(burin_dxil_writer *w, uint32_t axis)
{
    return has_room_for_counts(w) ? burin_llvm_load(w->llvm, pointer_to_count(w, axis)) : 0;
}

/* Only the first invocation's counts are launched, and the others' may differ. */
static void store_counts(burin_dxil_writer *w, const burin_llvm_value counts[AXES])
{
    burin_llvm *l = w->llvm;
    const burin_llvm_block store = burin_llvm_new_block(l), rest = burin_llvm_new_block(l);
    const burin_llvm_value index =
        burin_dxil_call_with(w, BURIN_DX_FLATTENED_THREAD_ID_IN_GROUP, BURIN_LLVM_I32, NULL, 0);
    burin_llvm_branch_if(l, burin_llvm_compare(l, BURIN_LLVM_EQ, index, burin_dxil_i32(w, 0)),
                         store, rest);
    burin_llvm_begin_block(l, store);
    for (uint32_t axis = 0; axis < AXES; axis++)
        burin_llvm_store(l, pointer_to_count(w, axis), counts[axis]);
    burin_llvm_branch(l, rest);
    burin_llvm_begin_block(l, rest);
}

static void write_launch(burin_dxil_writer *w, burin_ref inst)
{
    const burin_llvm_value payload = w->stage->payload;
    burin_llvm_value args[AXES + 1] = {[AXES] = payload};
    for (uint32_t axis = 0; axis < AXES; axis++)
        args[axis] = burin_dxil_arg(w, inst, axis, 0);
    if (has_room_for_counts(w))
        store_counts(w, args);
    burin_dxil_call_with(w, BURIN_DX_DISPATCH_MESH, burin_llvm_type_of(w->llvm, payload), args,
                         AXES + 1);
}

/* Returns 0 for a constant index that is out of range, which the validator would refuse. */
static burin_llvm_value pointer_to_word(burin_dxil_writer *w, burin_ref access, uint32_t component)
{
    const burin_llvm_value offset =
        burin_dxil_add(w, burin_dxil_arg(w, access, 0, 0),
                       burin_index(w->m, access, BURIN_INDEX_BASE) + WORD * component);
    uint64_t known = 0;
    const bool is_known = burin_llvm_known(w->llvm, offset, &known);
    if (!w->stage->payload || known >= w->stage->payload_size)
        return 0;
    const burin_llvm_value index =
        is_known ? burin_dxil_i32(w, (uint32_t)known / WORD)
                 : burin_llvm_binary(w->llvm, BURIN_LLVM_LSHR, offset, burin_dxil_i32(w, 2), false);
    return burin_llvm_element(w->llvm, w->stage->payload, BURIN_LIST(burin_dxil_i32(w, 0), index));
}

static void write_access(burin_dxil_writer *w, burin_ref inst)
{
    const bool loads = burin_op_of(w->m, inst) == BURIN_OP_LOAD_PAYLOAD;
    const burin_ref data = loads ? inst : burin_arg(w->m, inst, 1);
    const burin_type_info info = burin_value_info(w->m, data);
    if (info.bits != 32)
        burin_dxil_refuse(w, "the target must access the payload in words");
    for (uint32_t i = 0; i < info.rows && !burin_failed(w->m); i++) {
        if (loads && !burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value pointer = pointer_to_word(w, inst, i);
        if (loads) {
            const burin_llvm_value word =
                pointer ? burin_llvm_load(w->llvm, pointer) : burin_dxil_i32(w, 0);
            burin_dxil_set(w, inst, i, burin_dxil_bitcast(w, word, burin_dxil_type_of(w, inst)));
        } else if (pointer) {
            burin_llvm_store(w->llvm, pointer,
                             burin_dxil_bitcast(w, burin_dxil_get(w, data, i), BURIN_LLVM_I32));
        }
    }
}

bool burin_dxil_write_mesh_op(burin_dxil_writer *w, burin_ref inst)
{
    burin_dxil_stage *s = w->stage;
    const burin_op op = burin_op_of(w->m, inst);
    const bool is_mesh = w->kind == BURIN_DXIL_MESH;
    if (op == BURIN_OP_LOAD_PAYLOAD || (op == BURIN_OP_STORE_PAYLOAD && !is_mesh)) {
        write_access(w, inst);
    } else if (op == BURIN_OP_SET_MESH_COUNTS && is_mesh && !s->has_launched) {
        s->has_launched = true;
        burin_dxil_call(w, BURIN_DX_SET_MESH_OUTPUT_COUNTS, BURIN_LLVM_VOID,
                        burin_dxil_arg(w, inst, 0, 0), burin_dxil_arg(w, inst, 1, 0));
    } else if (op == BURIN_OP_LAUNCH_MESHES && !is_mesh && !s->has_launched) {
        s->has_launched = true;
        write_launch(w, inst);
    } else {
        return false;
    }
    return true;
}
