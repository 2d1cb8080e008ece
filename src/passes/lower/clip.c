/* Changes what the last stage before the rasteriser gives it: the position's y and depth, and clip
 * distances. */
#include "passes/lower/clip.h"

#include "analysis/alias.h"
#include "ir/rewrite.h"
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

static burin_ref change_position(burin_builder *b, const void *user, burin_ref position)
{
    const clipping *k = user;
    write_distances(b, k, position);
    return move_position(b, k, position);
}

static burin_ref move_component(burin_builder *b, const void *user, burin_ref value,
                                burin_ref index)
{
    const clipping *k = user;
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

/* False, with the reason, if the distances cannot be had. */
static bool prepare_distances(burin_pass_context *c, clipping *k, burin_ref entry)
{
    burin_module *m = c->m;
    const burin_lower_clip_options *options = k->options;
    k->distances = burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_OUTPUT,
                                             BURIN_BUILT_IN_CLIP_DISTANCE);
    const bool has_own =
        k->distances.var && burin_writes_built_in(m, entry, BURIN_BUILT_IN_CLIP_DISTANCE);
    k->plane_count = has_own ? 0 : options->planes;
    for (uint32_t i = 0; i < 4 * k->plane_count; i++) {
        k->planes[i / 4][i % 4] =
            burin_supply_push_constant(c, entry, burin_float_type(m, 32, 1), options->push + 4 * i);
        if (!k->planes[i / 4][i % 4].source)
            return false;
    }
    if (!options->discard) {
        if (k->plane_count)
            burin_declare_clip_distances(m, entry, BURIN_STORAGE_CLASS_OUTPUT, k->plane_count,
                                         &k->distances);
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
            (burin_is_mesh_model(model) ? BURIN_OP_TYPE_VECTOR : BURIN_OP_TYPE_ARRAY))
        return false;
    if (moves_position(options) && burin_is_captured(m, entry, k.position))
        return burin_fail_unsupported(m, "lower-clip cannot change a position that transform "
                                         "feedback captures");
    if (has_distances && (burin_is_mesh_model(model) || !burin_single_entry_point(m, model)))
        return burin_fail_unsupported(m, "lower-clip clips one vertex, evaluation or geometry "
                                         "entry point at a time, and no mesh shader");
    if (has_distances && !prepare_distances(c, &k, entry))
        return false;
    const burin_output_edit edit = {"lower-clip", k.position, change_position, move_component, &k};
    return burin_edit_outgoing(m, entry, &edit, done);
}

static bool clip_vertices(burin_pass_context *c, const burin_lower_clip_options *options)
{
    burin_module *m = c->m;
    burin_refs entries = {0};
    unsigned ranks = 0;
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        ranks |= 1U << burin_geometry_rank(model) >> 1;
        if (burin_geometry_rank(model) || burin_is_mesh_model(model))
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
    /* At machine level the built-in's own slots are varyings like any other. */
    const bool keeps_slots = options->location == BURIN_OMITTED && c->target->machine;
    if (options->discard && options->location > UINT32_MAX - 2 && !keeps_slots)
        return burin_pass_needs(c, "location=N, for the distances");
    burin_lower_clip_options of_vertices = *options;
    of_vertices.discard = keeps_slots ? 0 : options->discard;
    const bool changed = (moves_position(options) || options->planes || of_vertices.discard) &&
                         burin_feeds_rasterizer(c) && clip_vertices(c, &of_vertices);
    return burin_clip_fragments(c, options) || changed;
}
