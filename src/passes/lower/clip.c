/* Changes what the last stage before the rasteriser gives it: the position's y and depth, and clip
 * distances. The shader may read its position back, or write it in parts, so it is changed only as
 * each vertex leaves. A mesh shader cannot read its outputs, so there each store is changed. */
#include "passes/lower/clip.h"

#include "analysis/alias.h"
#include "analysis/built_in_accesses.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "passes/link/stage.h"
#include "passes/lower/supplied.h"

enum { Y = 1, Z, W, PLANE_BYTES = 16 };

typedef struct clipping {
    const burin_lower_clip_options *options;
    burin_built_in_place position;
    burin_built_in_place distances; /* Or their shadow, when clipping by discard. */
    uint32_t plane_count;           /* 0 if the shader gives distances of its own. */
    burin_supplied planes[BURIN_MAX_CLIP_DISTANCES][4];
    burin_ref varyings[2];
} clipping;

static bool moves_position(const burin_lower_clip_options *options)
{
    return options->flip_y || options->depth != BURIN_LOWER_CLIP_DEPTH_KEEP;
}

/* Exact, so that shaders that agreed on a position still do. */
static burin_ref exact(const burin_builder *b, burin_ref value)
{
    burin_make_exact(b->m, value);
    return value;
}

static burin_ref move_position(burin_builder *b, const clipping *k, burin_ref position)
{
    const uint32_t depth = k->options->depth;
    const burin_ref old = position;
    if (k->options->flip_y)
        position = burin_insert(b, burin_fneg(b, burin_extract(b, old, Y)), position, Y);
    if (depth == BURIN_LOWER_CLIP_DEPTH_KEEP)
        return position;
    burin_ref z = burin_extract(b, old, Z);
    const burin_ref w = burin_extract(b, old, W);
    if (depth == BURIN_LOWER_CLIP_DEPTH_ZERO_TO_ONE)
        z = burin_fmul(b, exact(b, burin_fadd(b, z, w)), burin_float_like(b, z, 0.5));
    else
        z = burin_fsub(b, exact(b, burin_fadd(b, z, z)), w);
    return burin_insert(b, exact(b, z), position, Z);
}

static burin_ref distance_of(burin_builder *b, const clipping *k, burin_ref position, uint32_t i)
{
    if (i < k->plane_count) {
        burin_ref parts[4];
        for (uint32_t part = 0; part < 4; part++)
            parts[part] = burin_read_supplied(b, k->planes[i][part]);
        return burin_dot(b, position,
                         burin_construct_array(b, burin_type_of(b->m, position), parts, 4));
    }
    if (k->plane_count || !k->distances.var || i >= burin_member_count(b->m, k->distances.type))
        return burin_const_float(b->m, burin_float_type(b->m, 32, 1), 0);
    return burin_load(b, burin_deref_member(b, k->distances.var, i));
}

static void write_distances(burin_builder *b, const clipping *k, burin_ref position)
{
    for (uint32_t i = 0; !k->options->discard && i < k->plane_count; i++)
        burin_store(b, burin_deref_member(b, burin_built_in_pointer(b, k->distances), i),
                    distance_of(b, k, position, i));
    for (uint32_t i = 0; i < 2 && k->varyings[i]; i++) {
        burin_ref parts[4];
        for (uint32_t part = 0; part < 4; part++)
            parts[part] = distance_of(b, k, position, 4 * i + part);
        burin_store(b, k->varyings[i],
                    burin_construct_array(b, burin_type_of(b->m, position), parts, 4));
    }
}

/* Geometry shaders often count on an output to outlast an emitted vertex, so it is put back. */
static void finish_vertex(burin_module *m, const clipping *k, burin_ref exit)
{
    burin_builder b = burin_builder_before(m, exit);
    const burin_ref pointer = burin_built_in_pointer(&b, k->position);
    const burin_ref position = burin_load(&b, pointer);
    write_distances(&b, k, position);
    if (!moves_position(k->options))
        return;
    burin_store(&b, pointer, move_position(&b, k, position));
    if (burin_op_of(m, exit) == BURIN_OP_RETURN)
        return;
    b = burin_builder_after(m, exit);
    burin_store(&b, pointer, position);
}

/* `done` has, for each function, the position that its emitted vertices have been finished with. */
static void finish_emitted_vertices(burin_module *m, const clipping *k, burin_ref entry,
                                    burin_ref *done)
{
    burin_refs functions = {0};
    burin_push(m->scratch, functions, burin_entry_function(m, entry));
    while (functions.count && !burin_failed(m)) {
        const burin_ref func = burin_pop(functions);
        const burin_ref before = done[func];
        if (before == k->position.var)
            continue;
        done[func] = k->position.var;
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (burin_function_used_by(m, ref))
                burin_push(m->scratch, functions, burin_function_used_by(m, ref));
            if (op != BURIN_OP_EMIT_VERTEX && op != BURIN_OP_EMIT_STREAM_VERTEX)
                continue;
            if (before)
                burin_fail_unsupported(m, "lower-clip cannot change a function that emits vertices "
                                          "for several entry points; inline the module first");
            finish_vertex(m, k, ref);
        }
    }
}

/* `levels` is how many arrays and blocks are still to be entered to reach a position. */
static burin_ref move_positions_in(burin_builder *b, const clipping *k, burin_ref value,
                                   uint32_t levels)
{
    const burin_ref type = burin_type_of(b->m, value);
    if (!levels)
        return move_position(b, k, value);
    const bool is_block = burin_op_of(b->m, type) == BURIN_OP_TYPE_STRUCT;
    const uint32_t end = is_block ? k->position.member + 1 : burin_member_count(b->m, type);
    if (!end)
        burin_fail_unsupported(b->m, "lower-clip needs the number of a mesh's vertices");
    for (uint32_t i = is_block ? k->position.member : 0; i < end && !burin_failed(b->m); i++)
        value = burin_insert(b, move_positions_in(b, k, burin_extract(b, value, i), levels - 1),
                             value, i);
    return value;
}

static burin_ref move_component(burin_builder *b, const clipping *k, burin_ref value,
                                burin_ref index)
{
    uint32_t known = 0;
    const bool is_known = burin_known_index(b->m, index, &known);
    if (k->options->depth != BURIN_LOWER_CLIP_DEPTH_KEEP && (!is_known || known == Z))
        burin_fail_unsupported(b->m, "lower-clip cannot convert the depth of a mesh shader that "
                                     "writes z apart from w; write the position whole");
    if (!k->options->flip_y || (is_known && known != Y))
        return value;
    const burin_ref negated = burin_fneg(b, value);
    return is_known
               ? negated
               : burin_select(b, burin_ieq(b, index, burin_int_like(b, index, Y)), negated, value);
}

static burin_ref move_mesh_store(burin_builder *b, burin_ref inst, void *state)
{
    const clipping *k = state;
    burin_module *m = b->m;
    const bool in_block = k->position.member != BURIN_NO_MEMBER;
    const uint32_t levels = 1U + in_block;
    burin_path path = {0};
    burin_for_args(arg, m, inst)
        if (burin_root_of(m, *arg) == k->position.var)
            burin_find_path(m, *arg, &path);
    if (!path.root || burin_narrows_pointer(burin_op_of(m, inst)) ||
        burin_is(m, inst, BURIN_IS_DEBUG) ||
        (in_block && path.length >= levels &&
         !burin_is_index_of(m, path.indices[1], k->position.member)))
        return 0;
    if (burin_op_of(m, inst) != BURIN_OP_STORE) {
        burin_fail_unsupported(m, "lower-clip cannot follow a mesh shader's position into '%s'",
                               burin_op_name(m, inst));
        return 0;
    }
    const burin_ref value = burin_arg(m, inst, 1);
    burin_set_arg(m, inst, 1,
                  path.length > levels ? move_component(b, k, value, path.indices[levels])
                                       : move_positions_in(b, k, value, levels - path.length));
    return inst;
}

/* glslang declares the built-in in every block, whether or not it is used. */
static bool writes_distances(burin_module *m, burin_ref entry)
{
    const burin_built_in_accesses found = burin_find_built_in_accesses(
        m, entry, BURIN_STORAGE_CLASS_OUTPUT, BURIN_BUILT_IN_CLIP_DISTANCE);
    return found.stores.count || found.has_others;
}

static void declare_distances(burin_module *m, clipping *k, burin_ref entry)
{
    burin_built_in_place *place = &k->distances;
    place->type =
        burin_array_type(m, burin_float_type(m, 32, 1), burin_const_u32(m, k->plane_count));
    burin_require_capability(m, BURIN_CAPABILITY_CLIP_DISTANCE);
    if (!place->var) {
        place->var = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_OUTPUT, place->type);
        place->member = BURIN_NO_MEMBER;
        burin_decorate_with(m, place->var, BURIN_DECORATION_BUILT_IN, BURIN_BUILT_IN_CLIP_DISTANCE);
        return;
    }
    burin_ref type = place->type;
    if (place->member != BURIN_NO_MEMBER) {
        type = burin_duplicate(m, burin_pointee_of(m, place->var));
        burin_set_arg(m, type, place->member, place->type);
        type = burin_finish_type(m, type);
    }
    type = burin_pointer_type(m, BURIN_STORAGE_CLASS_OUTPUT, type);
    burin_at(m, place->var)->type = type;
    burin_truncate(m, place->var, 0);
}

/* False, with the reason, if the distances cannot be had. */
static bool prepare_distances(burin_pass_context *c, clipping *k, burin_ref entry)
{
    burin_module *m = c->m;
    const burin_lower_clip_options *options = k->options;
    k->distances = burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_OUTPUT,
                                             BURIN_BUILT_IN_CLIP_DISTANCE);
    const bool has_own = k->distances.var && writes_distances(m, entry);
    k->plane_count = has_own ? 0 : options->planes;
    for (uint32_t i = 0; i < 4 * k->plane_count; i++) {
        k->planes[i / 4][i % 4] =
            burin_supply_push_constant(c, entry, burin_float_type(m, 32, 1), options->push + 4 * i);
        if (!k->planes[i / 4][i % 4].source)
            return false;
    }
    if (!options->discard) {
        if (k->plane_count)
            declare_distances(m, k, entry);
        return true;
    }
    const uint32_t count = has_own ? burin_member_count(m, k->distances.type) : k->plane_count;
    if (count > options->discard || (has_own && !count))
        return burin_report_failure(
            m->report, BURIN_ERROR_INVALID_ARGUMENT,
            "the shader has more clip distances than lower-clip's discard=%u",
            (unsigned)options->discard);
    const burin_built_in_place own = k->distances;
    k->distances.var = has_own ? burin_shadow_built_in(m, own) : 0;
    burin_drop_clip_distances(m, own);
    return burin_add_clip_varyings(m, entry, BURIN_STORAGE_CLASS_OUTPUT, options->location,
                                   options->discard, k->varyings);
}

static bool is_mesh(uint32_t model)
{
    return model == BURIN_EXECUTION_MODEL_MESH_EXT || model == BURIN_EXECUTION_MODEL_MESH_NV;
}

/* Where a stage comes among those that may feed the rasteriser; 0 if it is none of them. */
static unsigned rank_of(uint32_t model)
{
    if (model == BURIN_EXECUTION_MODEL_VERTEX)
        return 1;
    if (model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION)
        return 2;
    return model == BURIN_EXECUTION_MODEL_GEOMETRY ? 3 : 0;
}

static bool is_captured(const burin_module *m, burin_ref entry, burin_built_in_place place)
{
    const burin_ref holder =
        place.member == BURIN_NO_MEMBER ? place.var : burin_pointee_of(m, place.var);
    return burin_find_member_decoration(m, holder, place.member, BURIN_DECORATION_OFFSET) &&
           burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_XFB);
}

static bool clip_entry(burin_pass_context *c, const burin_lower_clip_options *options,
                       burin_ref entry, burin_ref *done)
{
    burin_module *m = c->m;
    const uint32_t model = burin_entry_model(m, entry);
    const bool has_distances = options->planes || options->discard;
    clipping k = {.options = options,
                  .position = burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_OUTPUT,
                                                        BURIN_BUILT_IN_POSITION)};
    const burin_type_info info = burin_info(m, burin_without_arrays(m, k.position.type));
    if (!k.position.var || info.kind != BURIN_CLASS_FLOAT || info.rows != 4 || info.bits != 32 ||
        burin_op_of(m, burin_pointee_of(m, k.position.var)) ==
            (is_mesh(model) ? BURIN_OP_TYPE_VECTOR : BURIN_OP_TYPE_ARRAY))
        return false;
    if (moves_position(options) && is_captured(m, entry, k.position))
        return burin_fail_unsupported(m, "lower-clip cannot change a position that transform "
                                         "feedback captures");
    if (has_distances && (is_mesh(model) || !burin_single_entry_point(m, model)))
        return burin_fail_unsupported(m, "lower-clip clips one vertex, evaluation or geometry "
                                         "entry point at a time, and no mesh shader");
    if (has_distances && !prepare_distances(c, &k, entry))
        return false;
    const burin_ref func = burin_entry_function(m, entry);
    const burin_ref subject = is_mesh(model) ? k.position.var : func;
    if (model == BURIN_EXECUTION_MODEL_GEOMETRY) {
        finish_emitted_vertices(m, &k, entry, done);
    } else if (!done[subject]) {
        done[subject] = k.position.var;
        if (is_mesh(model))
            return burin_replace_each(m, move_mesh_store, &k, BURIN_INHERIT_NO_FLAGS);
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_RETURN)
                finish_vertex(m, &k, ref);
    }
    return true;
}

/* Without the next stage, that is the user's word. */
static bool feeds_rasterizer(const burin_pass_context *c)
{
    return !c->stage || !c->stage->consumer || c->stage->consumer->kind == BURIN_STAGE_FRAGMENT;
}

static bool clip_vertices(burin_pass_context *c, const burin_lower_clip_options *options)
{
    burin_module *m = c->m;
    burin_refs entries = {0};
    unsigned ranks = 0;
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        ranks |= 1U << rank_of(model) >> 1;
        if (rank_of(model) || is_mesh(model))
            burin_push(m->scratch, entries, entry);
    }
    if (ranks & (ranks - 1))
        return burin_fail_unsupported(m, "lower-clip cannot tell which of the module's stages "
                                         "feeds the rasteriser; link its stages, or pick one");
    burin_ref *done = burin_arena_zeroed(m->scratch, m->count, sizeof *done);
    bool changed = false;
    for (uint32_t i = 0; i < entries.count && !burin_failed(m); i++)
        changed |= clip_entry(c, options, entries.items[i], done);
    return changed;
}

bool burin_lower_clip(burin_pass_context *c, const burin_lower_clip_options *options)
{
    if (options->planes > BURIN_MAX_CLIP_DISTANCES || options->discard > BURIN_MAX_CLIP_DISTANCES)
        return burin_pass_needs(c, "at most 8 planes or distances");
    if (options->planes && options->push > UINT32_MAX - BURIN_MAX_CLIP_DISTANCES * PLANE_BYTES)
        return burin_pass_needs(c, "push=OFFSET, where the planes are");
    if (options->discard && options->location > UINT32_MAX - 2)
        return burin_pass_needs(c, "location=N, for the distances");
    const bool changed = (moves_position(options) || options->planes || options->discard) &&
                         feeds_rasterizer(c) && clip_vertices(c, options);
    return burin_clip_fragments(c, options) || changed;
}
