/* Writes one entry point: its code first, then the metadata and the parts that describe what the
 * code turned out to use. */
#include "formats/dxil/code.h"
#include "ir/built_ins.h"

#include <string.h>

enum property_tag {
    FLAGS_TAG = 0,
    WORKGROUP_SIZE_TAG = 4,
    WAVE_SIZE_TAG = 11,
    WAVE_SIZE_RANGE_TAG = 23
};
enum { MAX_INVOCATIONS = 1024, MAX_MESH_INVOCATIONS = 128, MAX_WORKGROUP_DEPTH = 64 };
enum { MESH_MODEL = 5, WAVE_SIZE_MODEL = 6, WAVE_SIZE_RANGE_MODEL = 8 };

static const struct stage {
    uint32_t execution_model;
    burin_dxil_kind kind;
    char name[3];
} stages[] = {
    {BURIN_EXECUTION_MODEL_VERTEX, BURIN_DXIL_VERTEX, "vs"},
    {BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL, BURIN_DXIL_HULL, "hs"},
    {BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION, BURIN_DXIL_DOMAIN, "ds"},
    {BURIN_EXECUTION_MODEL_GEOMETRY, BURIN_DXIL_GEOMETRY, "gs"},
    {BURIN_EXECUTION_MODEL_FRAGMENT, BURIN_DXIL_PIXEL, "ps"},
    {BURIN_EXECUTION_MODEL_GL_COMPUTE, BURIN_DXIL_COMPUTE, "cs"},
    {BURIN_EXECUTION_MODEL_TASK_EXT, BURIN_DXIL_AMPLIFICATION, "as"},
    {BURIN_EXECUTION_MODEL_MESH_EXT, BURIN_DXIL_MESH, "ms"},
};

static const struct stage *stage_of(const burin_module *m, burin_ref entry)
{
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++)
        if (stages[i].execution_model == burin_entry_model(m, entry))
            return &stages[i];
    return NULL;
}

/* `sides` holds constants, or zeros if there is no size. */
static void set_workgroup_size(burin_dxil_writer *w, const burin_ref sides[3])
{
    const bool is_compute = w->kind == BURIN_DXIL_COMPUTE;
    uint64_t invocations = 1;
    for (unsigned i = 0; i < 3; i++) {
        if (!burin_known_index(w->m, sides[i], &w->workgroup_size[i]) ||
            w->workgroup_size[i] > MAX_INVOCATIONS)
            w->workgroup_size[i] = 0;
        invocations *= w->workgroup_size[i];
    }
    if (!invocations || invocations > (is_compute ? MAX_INVOCATIONS : MAX_MESH_INVOCATIONS) ||
        (is_compute && w->workgroup_size[2] > MAX_WORKGROUP_DEPTH))
        burin_dxil_refuse(
            w, is_compute
                   ? "a workgroup in Direct3D has 1 to 1,024 invocations, and up to 64 along z"
                   : "a task or mesh workgroup in Direct3D has 1 to 128 invocations");
    if (!is_compute)
        burin_dxil_require_model(w, MESH_MODEL);
}

static void set_wave_size(burin_dxil_writer *w)
{
    w->wave_size = burin_declared_number(w->m, BURIN_OP_SUBGROUP_SIZE);
    if (!w->wave_size)
        return;
    burin_dxil_require_model(w, WAVE_SIZE_MODEL);
    if (w->kind != BURIN_DXIL_COMPUTE)
        burin_dxil_refuse(w, "Direct3D can fix the size of a wave only in a compute shader");
}

void burin_dxil_write_instruction(burin_dxil_writer *w, burin_ref inst)
{
    const uint32_t types = burin_llvm_types_used(w->llvm);
    w->current = inst;
    w->is_precise = burin_dxil_is_precise(w, inst);
    if (!burin_dxil_write_move(w, inst) && !burin_dxil_write_arithmetic(w, inst) &&
        !burin_dxil_write_memory_op(w, inst) && !burin_dxil_write_wave_op(w, inst) &&
        !burin_dxil_write_resource_op(w, inst) && !burin_dxil_write_stage_op(w, inst))
        burin_dxil_refuse(w, "Direct3D has no such operation");
    if (burin_is(w->m, inst, BURIN_IS_TERMINATOR))
        burin_dxil_refuse(w, "Direct3D cannot end an invocation in this way");
    /* So that an error can name the first instruction that the shader model lacks. */
    if (burin_llvm_types_used(w->llvm) != types)
        burin_dxil_require_types(w);
}

static burin_llvm_value write_function(burin_dxil_writer *w, burin_ref func, const char *name,
                                       burin_llvm_attributes attributes)
{
    const burin_llvm_value function = burin_llvm_define(w->llvm, name, attributes);
    w->func = func;
    burin_dxil_find_reads(w, func);
    burin_dxil_begin_memory(w, func);
    burin_dxil_begin_function_resources(w);
    burin_dxil_begin_stage_function(w);
    burin_dxil_write_body(w, func);
    w->current = 0;
    w->is_precise = false;
    return function;
}

void burin_dxil_add_property(burin_dxil_writer *w, uint32_t tag, burin_llvm_metadata value)
{
    burin_push(w->m->scratch, w->properties, burin_dxil_number(w, tag));
    burin_push(w->m->scratch, w->properties, value);
}

/* The flags come first, and are known last. Their place has been kept. */
static burin_llvm_metadata finish_properties(burin_dxil_writer *w)
{
    if (w->kind == BURIN_DXIL_COMPUTE)
        burin_dxil_add_property(w, WORKGROUP_SIZE_TAG, burin_dxil_numbers(w, w->workgroup_size, 3));
    if (w->wave_size && w->model < WAVE_SIZE_RANGE_MODEL)
        burin_dxil_add_property(w, WAVE_SIZE_TAG, burin_dxil_numbers(w, &w->wave_size, 1));
    else if (w->wave_size)
        burin_dxil_add_property(w, WAVE_SIZE_RANGE_TAG,
                                burin_dxil_numbers(w, BURIN_LIST(w->wave_size, 0, 0)));
    if (burin_failed(w->m))
        return 0;
    const uint64_t flags = burin_dxil_flags(w);
    const uint32_t first = flags ? 0 : 2;
    w->properties.items[1] =
        burin_llvm_wrap(w->llvm, burin_llvm_constant(w->llvm, BURIN_LLVM_I64, flags));
    return first < w->properties.count
               ? burin_llvm_node(w->llvm, w->properties.items + first, w->properties.count - first)
               : 0;
}

static void write_module(burin_dxil_writer *w, const struct stage *stage)
{
    burin_llvm *l = w->llvm;
    burin_dxil_add_property(w, FLAGS_TAG, 0);
    const burin_llvm_attributes attributes =
        burin_dxil_include_helpers(w, burin_dxil_begin_precision(w));
    burin_dxil_begin_resources(w);
    burin_dxil_begin_stage(w);
    if (w->patch_function && !burin_failed(w->m))
        w->patch_value = write_function(w, w->patch_function, "patch_constants", attributes);
    if (burin_failed(w->m))
        return;
    const burin_llvm_value function =
        write_function(w, burin_entry_function(w->m, w->request->entry), "main", attributes);
    burin_dxil_require_types(w);
    const burin_llvm_metadata resources = burin_failed(w->m) ? 0 : burin_dxil_finish_resources(w);
    const burin_llvm_metadata signatures = burin_failed(w->m) ? 0 : burin_dxil_finish_stage(w);
    const burin_llvm_metadata properties = finish_properties(w);

    burin_llvm_name_node(l, "dx.version", burin_dxil_numbers(w, BURIN_LIST(1, w->model)));
    burin_llvm_name_node(l, "dx.valver",
                         burin_dxil_numbers(w, BURIN_LIST(1, BURIN_DXIL_VALIDATOR_MINOR)));
    burin_llvm_name_node(
        l, "dx.shaderModel",
        burin_llvm_node(l, BURIN_LIST(burin_llvm_string(l, stage->name), burin_dxil_number(w, 6),
                                      burin_dxil_number(w, w->model))));
    if (resources)
        burin_llvm_name_node(l, "dx.resources", resources);
    burin_llvm_name_node(l, "dx.entryPoints",
                         burin_llvm_node(l, BURIN_LIST(burin_llvm_wrap(l, function),
                                                       burin_llvm_string(l, w->entry_name),
                                                       signatures, resources, properties)));
}

/* The bitcode follows six words: the stage and the model, the part's size in words, a magic, the
 * version of DXIL, and where from that magic the bitcode starts and how long it is. */
static void put_program(burin_dxil_writer *w)
{
    enum { HEADER_SIZE = 24, BITCODE_OFFSET = 16 };
    const char *layout =
        burin_dxil_uses(w, BURIN_DXIL_USES_NATIVE_16_BITS)
            ? "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
            : "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
    burin_dxil_container *c = &w->container;
    burin_dxil_begin_part(c, "DXIL");
    const uint32_t start = c->bytes.count;
    burin_dxil_put_word(c, (uint32_t)w->kind << 16 | 6 << 4 | w->model);
    burin_dxil_put_word(c, 0);
    burin_dxil_put_bytes(c, "DXIL", 4);
    burin_dxil_put_word(c, 1 << 8 | w->model);
    burin_dxil_put_word(c, BITCODE_OFFSET);
    burin_dxil_put_word(c, 0);
    burin_llvm_encode(w->llvm, "dxil-ms-dx", layout, c);
    burin_dxil_set_word(c, start + 4, (c->bytes.count - start) / 4);
    burin_dxil_set_word(c, start + HEADER_SIZE - 4, c->bytes.count - start - HEADER_SIZE);
}

static void put_container(burin_dxil_writer *w, burin_dxil_output *output)
{
    const uint64_t info = burin_dxil_feature_info(w);
    burin_dxil_begin_part(&w->container, "SFI0");
    burin_dxil_put_word(&w->container, (uint32_t)info);
    burin_dxil_put_word(&w->container, (uint32_t)(info >> 32));
    burin_dxil_put_stage_parts(w);
    put_program(w);
    output->kind = w->kind;
    output->stage = w->stage;
    output->features = w->features | w->unflagged;
    output->bytes = burin_dxil_finish_container(&w->container, w->request->output, &output->size);
}

/* Assumes the model in `output`, and leaves there the one that the shader needs. Returns false if
 * that one would have made a difference. */
static bool try_model(burin_module *m, const burin_dxil_request *request, const burin_ref sides[3],
                      burin_dxil_output *output)
{
    const struct stage *stage = stage_of(m, request->entry);
    burin_dxil_writer w = {
        .m = m,
        .request = request,
        .llvm = burin_llvm_create(m->scratch, m->count / 2),
        .container = {.arena = m->scratch},
        .kind = stage ? stage->kind : BURIN_DXIL_COMPUTE,
        .entry_name = burin_text_of(m, burin_arg(m, request->entry, BURIN_ENTRY_NAME)),
        .model = output->model,
        .denied_model = UINT32_MAX,
    };
    w.rows = burin_arena_zeroed(m->scratch, m->count, sizeof *w.rows);
    w.read_masks = burin_arena_zeroed(m->scratch, m->count, sizeof *w.read_masks);
    if (!stage)
        burin_dxil_refuse(&w, "burin does not write DXIL for this stage");
    if (!stage || burin_failed(m) || !burin_reserve(m->scratch, w.scalars, m->count))
        return true;
    burin_push(m->scratch, w.scalars, 0);
    if (burin_dxil_has_workgroups(&w))
        set_workgroup_size(&w, sides);
    set_wave_size(&w);
    write_module(&w, stage);
    output->model = w.model;
    if (w.denied_model <= w.model)
        return false;
    if (!burin_failed(m))
        put_container(&w, output);
    return true;
}

bool burin_write_dxil(burin_module *m, const burin_dxil_request *request, burin_dxil_output *output)
{
    /* This may make constants, so it precedes the tables that have an entry for each node. */
    burin_ref sides[3] = {0};
    if (!burin_workgroup_size(m, request->entry, sides))
        memset(sides, 0, sizeof sides);
    *output = (burin_dxil_output){0};
    for (bool is_done = false; !is_done && !burin_failed(m);) {
        const burin_arena_mark mark = m->scratch->top;
        is_done = try_model(m, request, sides, output);
        burin_arena_release(m->scratch, mark);
    }
    return !burin_failed(m);
}
