/* A shader may read an output back, or write it in parts, so it is changed only as each vertex
 * leaves. A mesh shader cannot read its outputs, so there each store is changed. */
#include "passes/lower/last_stage.h"

#include "analysis/alias.h"
#include "analysis/built_in_accesses.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/rewrite.h"
#include "passes/link/stage.h"

burin_built_in_place burin_find_built_in_place(const burin_module *m, burin_ref entry,
                                               uint32_t storage, uint32_t built_in)
{
    burin_for_args(var, m, entry) {
        if (burin_op_of(m, *var) != BURIN_OP_VAR || burin_storage_of(m, *var) != storage)
            continue;
        const burin_ref type = burin_pointee_of(m, *var);
        if (burin_built_in_of(m, *var) == built_in)
            return (burin_built_in_place){*var, BURIN_NO_MEMBER, type};
        const burin_ref block = burin_without_arrays(m, type);
        burin_for_decorations(decoration, m, block)
            if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
                burin_decoration_kind(m, decoration) == BURIN_DECORATION_BUILT_IN &&
                burin_literal_arg(m, decoration, 3) == built_in) {
                const uint32_t member = burin_literal_arg(m, decoration, 1);
                return (burin_built_in_place){*var, member, burin_member_type(m, block, member)};
            }
    }
    return (burin_built_in_place){0};
}

burin_ref burin_built_in_pointer(burin_builder *b, burin_built_in_place place)
{
    return place.member == BURIN_NO_MEMBER ? place.var
                                           : burin_deref_member(b, place.var, place.member);
}

burin_built_in_place burin_add_built_in(burin_module *m, burin_ref entry, uint32_t storage,
                                        uint32_t built_in, burin_ref type)
{
    const burin_ref var = burin_add_global_variable(m, entry, storage, type);
    burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, built_in);
    return (burin_built_in_place){var, BURIN_NO_MEMBER, type};
}

bool burin_is_captured(const burin_module *m, burin_ref entry, burin_built_in_place place)
{
    const burin_ref holder =
        place.member == BURIN_NO_MEMBER ? place.var : burin_pointee_of(m, place.var);
    return burin_find_member_decoration(m, holder, place.member, BURIN_DECORATION_OFFSET) &&
           burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_XFB);
}

unsigned burin_geometry_rank(uint32_t model)
{
    if (model == BURIN_EXECUTION_MODEL_VERTEX)
        return 1;
    if (model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION)
        return 2;
    return model == BURIN_EXECUTION_MODEL_GEOMETRY ? 3 : 0;
}

/* A module on its own is taken to be the last, unless it is the vertex stage of patches. */
bool burin_feeds_rasterizer(const burin_pass_context *c)
{
    if (c->stage && c->stage->consumer)
        return c->stage->consumer->kind == BURIN_STAGE_FRAGMENT;
    return !c->state || c->state->topology != BURIN_TOPOLOGY_PATCHES ||
           c->m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_VERTEX);
}

bool burin_may_draw_points(const burin_pass_context *c, burin_ref entry)
{
    const burin_state *state = c->state;
    const burin_link_stage *producer = c->stage ? c->stage->producer : NULL;
    if (!state || state->polygon_mode == BURIN_POLYGON_MODE_UNKNOWN ||
        state->polygon_mode == BURIN_POLYGON_MODE_POINT)
        return true;
    switch (burin_entry_model(c->m, entry)) {
    case BURIN_EXECUTION_MODEL_VERTEX:
        return state->topology != BURIN_TOPOLOGY_LINES &&
               state->topology != BURIN_TOPOLOGY_TRIANGLES;
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        return !producer ||
               burin_find_execution_mode(&producer->module, 0, BURIN_EXECUTION_MODE_POINT_MODE) ||
               burin_find_execution_mode(c->m, entry, BURIN_EXECUTION_MODE_POINT_MODE);
    default:
        return burin_find_execution_mode(c->m, entry, BURIN_EXECUTION_MODE_OUTPUT_POINTS);
    }
}

/* Geometry shaders often count on an output to outlast an emitted vertex, so it is put back. */
static void finish_vertex(burin_module *m, const burin_output_edit *edit, burin_ref exit)
{
    burin_builder b = burin_builder_before(m, exit);
    const burin_ref pointer = burin_built_in_pointer(&b, edit->place);
    const burin_ref old = burin_load(&b, pointer);
    const burin_ref value = edit->change(&b, edit->user, old);
    if (value == old)
        return;
    burin_store(&b, pointer, value);
    if (burin_op_of(m, exit) == BURIN_OP_RETURN)
        return;
    b = burin_builder_after(m, exit);
    burin_store(&b, pointer, old);
}

/* `done` has, for each function, the variable that its emitted vertices have been finished with. */
static void finish_emitted_vertices(burin_module *m, const burin_output_edit *edit, burin_ref entry,
                                    burin_ref *done)
{
    burin_refs functions = {0};
    burin_push(m->scratch, functions, burin_entry_function(m, entry));
    while (functions.count && !burin_failed(m)) {
        const burin_ref func = burin_pop(functions);
        const burin_ref before = done[func];
        if (before == edit->place.var)
            continue;
        done[func] = edit->place.var;
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (burin_function_used_by(m, ref))
                burin_push(m->scratch, functions, burin_function_used_by(m, ref));
            if (op != BURIN_OP_EMIT_VERTEX && op != BURIN_OP_EMIT_STREAM_VERTEX)
                continue;
            if (before)
                burin_fail_unsupported(m,
                                       "%s cannot change a function that emits vertices "
                                       "for several entry points; inline the module first",
                                       edit->pass);
            finish_vertex(m, edit, ref);
        }
    }
}

/* `levels` is how many arrays and blocks are still to be entered to reach the built-in. */
static burin_ref change_within(burin_builder *b, const burin_output_edit *edit, burin_ref value,
                               uint32_t levels)
{
    const burin_ref type = burin_type_of(b->m, value);
    if (!levels)
        return edit->change(b, edit->user, value);
    const bool is_block = burin_op_of(b->m, type) == BURIN_OP_TYPE_STRUCT;
    const uint32_t end = is_block ? edit->place.member + 1 : burin_member_count(b->m, type);
    if (!end)
        burin_fail_unsupported(b->m, "%s needs the number of a mesh's vertices", edit->pass);
    for (uint32_t i = is_block ? edit->place.member : 0; i < end && !burin_failed(b->m); i++)
        value = burin_insert(b, change_within(b, edit, burin_extract(b, value, i), levels - 1),
                             value, i);
    return value;
}

static burin_ref change_mesh_store(burin_builder *b, burin_ref inst, void *state)
{
    const burin_output_edit *edit = state;
    burin_module *m = b->m;
    const bool in_block = edit->place.member != BURIN_NO_MEMBER;
    const uint32_t levels = 1U + in_block;
    burin_path path = {0};
    burin_for_args(arg, m, inst)
        if (burin_root_of(m, *arg) == edit->place.var)
            burin_find_path(m, *arg, &path);
    if (!path.root || burin_narrows_pointer(burin_op_of(m, inst)) ||
        burin_is(m, inst, BURIN_IS_DEBUG) ||
        (in_block && path.length >= levels &&
         !burin_is_index_of(m, path.indices[1], edit->place.member)))
        return 0;
    if (burin_op_of(m, inst) != BURIN_OP_STORE ||
        (path.length > levels && !edit->change_component)) {
        burin_fail_unsupported(m, "%s cannot follow a mesh shader's output into '%s'", edit->pass,
                               burin_op_name(m, inst));
        return 0;
    }
    const burin_ref value = burin_arg(m, inst, 1);
    burin_set_arg(m, inst, 1,
                  path.length > levels
                      ? edit->change_component(b, edit->user, value, path.indices[levels])
                      : change_within(b, edit, value, levels - path.length));
    return inst;
}

bool burin_edit_outgoing(burin_module *m, burin_ref entry, const burin_output_edit *edit,
                         burin_ref *done)
{
    const uint32_t model = burin_entry_model(m, entry);
    const burin_ref func = burin_entry_function(m, entry);
    const burin_ref subject = burin_is_mesh_model(model) ? edit->place.var : func;
    if (model == BURIN_EXECUTION_MODEL_GEOMETRY) {
        finish_emitted_vertices(m, edit, entry, done);
    } else if (!done[subject]) {
        done[subject] = edit->place.var;
        burin_output_edit state = *edit;
        if (burin_is_mesh_model(model))
            return burin_replace_each(m, change_mesh_store, &state, BURIN_INHERIT_NO_FLAGS);
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_RETURN)
                finish_vertex(m, edit, ref);
    }
    return true;
}
