/* lower-multiview: each view is drawn to the layer of its number. Vulkan forbids a shader to write
 * the layer in a multiview pass, so nothing of its own is lost. A stage whose consumer is not known
 * writes it too, which does no harm if it is not the last. */
#include "passes/link/stage.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

static burin_ref layer_output(burin_module *m, burin_ref entry, burin_ref type)
{
    const burin_ref var = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_OUTPUT, type);
    burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, BURIN_BUILT_IN_LAYER);
    return var;
}

static void write_layer(burin_builder *b, burin_ref pointer)
{
    burin_module *m = b->m;
    const burin_ref view =
        burin_system_value(b, burin_uint_type(m, 32, 1), .built_in = BURIN_BUILT_IN_VIEW_INDEX);
    burin_store(b, pointer, view);
}

static void write_for_primitives(burin_pass_context *c, burin_ref entry, burin_ref var,
                                 burin_ref set_outputs)
{
    burin_module *m = c->m;
    burin_builder b = burin_builder_after(m, set_outputs);
    const burin_workgroup_loop loop =
        burin_begin_workgroup_loop(&b, c->target, entry, burin_arg(m, set_outputs, 1));
    write_layer(&b, burin_deref(&b, var, loop.number));
    burin_end_workgroup_loop(&b, loop);
}

static burin_ref mesh_layer_output(burin_module *m, burin_ref entry)
{
    const burin_ref mode =
        burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_OUTPUT_PRIMITIVES_EXT);
    const uint32_t count = mode ? burin_literal_arg(m, mode, 2) : 0;
    const burin_ref word = burin_uint_type(m, 32, 1);
    const burin_ref var =
        layer_output(m, entry, burin_array_type(m, word, burin_const_u32(m, count + !count)));
    burin_decorate(m, var, BURIN_DECORATION_PER_PRIMITIVE_EXT);
    return var;
}

/* Outputs are undefined after each emission. */
static void write_layers(burin_pass_context *c, burin_ref entry)
{
    burin_module *m = c->m;
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        if (burin_built_in_of(m, burin_arg(m, entry, i)) == BURIN_BUILT_IN_LAYER)
            burin_mismatch(m, "the shader writes Layer, which Vulkan forbids under multiview");
    const uint32_t model = burin_entry_model(m, entry);
    const bool is_mesh = model == BURIN_EXECUTION_MODEL_MESH_EXT;
    const burin_ref var =
        is_mesh ? mesh_layer_output(m, entry) : layer_output(m, entry, burin_uint_type(m, 32, 1));
    if (!is_mesh && model != BURIN_EXECUTION_MODEL_GEOMETRY) {
        burin_builder start = burin_builder_at_start(m, burin_entry_function(m, entry));
        write_layer(&start, var);
        return;
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            burin_builder b = burin_builder_before(m, ref);
            if (is_mesh && op == BURIN_OP_SET_MESH_OUTPUTS_EXT)
                write_for_primitives(c, entry, var, ref);
            else if (!is_mesh && (op == BURIN_OP_EMIT_VERTEX || op == BURIN_OP_EMIT_STREAM_VERTEX ||
                                  op == BURIN_OP_EMIT_VERTEX_COUNTED))
                write_layer(&b, var);
        }
}

static bool read_layer(burin_module *m, burin_ref entry)
{
    bool changed = false;
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        const burin_ref var = burin_arg(m, entry, i);
        if (burin_built_in_of(m, var) != BURIN_BUILT_IN_VIEW_INDEX)
            continue;
        burin_at(m, var)->decorations = 0;
        burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, BURIN_BUILT_IN_LAYER);
        burin_decorate(m, var, BURIN_DECORATION_FLAT);
        changed = true;
    }
    return changed;
}

static bool feeds_rasterizer(const burin_pass_context *c, uint32_t model)
{
    const burin_link_stage *next = c->stage ? c->stage->consumer : NULL;
    return (!next || next->kind == BURIN_STAGE_FRAGMENT) &&
           (model == BURIN_EXECUTION_MODEL_VERTEX ||
            model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION ||
            model == BURIN_EXECUTION_MODEL_GEOMETRY || model == BURIN_EXECUTION_MODEL_MESH_EXT);
}

bool burin_lower_multiview(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!c->state || !c->state->has_multiview)
        return burin_pass_needs(c, "a state in which multiview is on");
    if (burin_steps_done(m) & BURIN_DID_MULTIVIEW)
        return false;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    if (!entry)
        return burin_fail_unsupported(
            m, "lower-multiview needs a module with one entry point; link one, as in FILE:ENTRY");
    if (feeds_rasterizer(c, burin_entry_model(m, entry)))
        write_layers(c, entry);
    else if (burin_entry_model(m, entry) != BURIN_EXECUTION_MODEL_FRAGMENT || !read_layer(m, entry))
        return false;
    return burin_record_steps(m, BURIN_DID_MULTIVIEW, 0);
}
