/* clamp-point-size: keeps the size that the rasteriser is given within the device's range, and
 * gives it one where the shader has none. Earlier stages are left alone, since the next one may
 * read their size as plain data. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/edit_decorations.h"
#include "ir/rewrite.h"
#include "passes/lower/clip.h"

#include <math.h>

enum { MAX_LOCATIONS = 64 };

typedef struct sizing {
    float min, max, size; /* Each is a NaN if there is none. */
    burin_built_in_place place, position;
    burin_ref captured; /* The output that transform feedback records in its place, or 0. */
} sizing;

static burin_ref clamp_size(burin_builder *b, const void *user, burin_ref size)
{
    const sizing *s = user;
    if (s->captured)
        burin_store(b, s->captured, size);
    if (!isnan(s->min))
        size = burin_fmax(b, size, burin_float_like(b, size, s->min));
    return isnan(s->max) ? size : burin_fmin(b, size, burin_float_like(b, size, s->max));
}

static burin_ref default_size(burin_builder *b, const void *user, burin_ref unwritten)
{
    const sizing *s = user;
    (void)unwritten;
    return burin_const_float(b->m, burin_float_type(b->m, 32, 1),
                             fmin(fmax((double)s->size, (double)s->min), (double)s->max));
}

/* Whichever invocation writes a mesh's vertex gives it its size. */
static burin_ref size_mesh_vertex(burin_builder *b, burin_ref store, void *state)
{
    const sizing *s = state;
    burin_module *m = b->m;
    burin_path path;
    burin_find_path(m, burin_arg(m, store, 0), &path);
    if (path.root != s->position.var ||
        (s->position.member != BURIN_NO_MEMBER && path.length > 1 &&
         !burin_is_index_of(m, path.indices[1], s->position.member)))
        return 0;
    const uint32_t count = path.length ? 1 : burin_member_count(m, burin_pointee_of(m, path.root));
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        burin_built_in_place vertex = s->place;
        vertex.var = burin_deref(b, vertex.var, path.length ? path.indices[0] : burin_u32(b, i));
        burin_store(b, burin_built_in_pointer(b, vertex), default_size(b, s, 0));
    }
    return store;
}

static bool write_default(burin_module *m, burin_ref entry, sizing *s, burin_ref *done)
{
    const uint32_t model = burin_entry_model(m, entry);
    s->position =
        burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_OUTPUT, BURIN_BUILT_IN_POSITION);
    if (!s->position.var)
        return false;
    burin_ref type = burin_float_type(m, 32, 1);
    if (burin_is_mesh_model(model))
        type = burin_array_type(m, type, burin_arg(m, burin_pointee_of(m, s->position.var), 1));
    if (!s->place.var)
        s->place = burin_add_built_in(m, entry, BURIN_STORAGE_CLASS_OUTPUT,
                                      BURIN_BUILT_IN_POINT_SIZE, type);
    if (burin_is_mesh_model(model))
        return burin_replace_each_op(m, BURIN_OP_STORE, size_mesh_vertex, s);
    if (model != BURIN_EXECUTION_MODEL_VERTEX)
        burin_require_capability(m, model == BURIN_EXECUTION_MODEL_GEOMETRY
                                        ? BURIN_CAPABILITY_GEOMETRY_POINT_SIZE
                                        : BURIN_CAPABILITY_TESSELLATION_POINT_SIZE);
    return burin_edit_outgoing(
        m, entry, &(burin_output_edit){"clamp-point-size", s->place, default_size, NULL, s}, done);
}

static bool is_no_capture(burin_module *m, burin_ref copy, const void *user)
{
    const burin_built_in_place *place = user;
    return burin_decoration_kind(m, copy) != BURIN_DECORATION_OFFSET ||
           (place->member != BURIN_NO_MEMBER && burin_literal_arg(m, copy, 1) != place->member);
}

/* Transform feedback must record the size as it was written, so a new output takes over. */
static burin_ref move_capture(burin_module *m, burin_ref entry, burin_built_in_place place)
{
    static const uint32_t kinds[] = {BURIN_DECORATION_OFFSET, BURIN_DECORATION_XFB_BUFFER,
                                     BURIN_DECORATION_XFB_STRIDE, BURIN_DECORATION_STREAM};
    uint32_t location = 0;
    while (burin_variable_at_locations(m, entry, BURIN_STORAGE_CLASS_OUTPUT, location, 1))
        if (++location == MAX_LOCATIONS)
            return burin_fail_unsupported(m, "clamp-point-size needs a free location for the size "
                                             "that transform feedback captures");
    const burin_ref holder =
        place.member == BURIN_NO_MEMBER ? place.var : burin_pointee_of(m, place.var);
    const burin_ref var =
        burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_OUTPUT, place.type);
    burin_decorate_with(m, var, BURIN_DECORATION_LOCATION, location);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const uint32_t value =
            burin_get_member_decoration(m, holder, place.member, kinds[i],
                                        burin_get_decoration(m, place.var, kinds[i], UINT32_MAX));
        if (value != UINT32_MAX)
            burin_decorate_with(m, var, kinds[i], value);
    }
    burin_edit_decorations(m, holder, is_no_capture, &place);
    return var;
}

static bool size_entry(burin_pass_context *c, burin_ref entry, sizing s, bool is_alone,
                       burin_ref *done)
{
    burin_module *m = c->m;
    s.place =
        burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_OUTPUT, BURIN_BUILT_IN_POINT_SIZE);
    if (!s.place.var || !burin_writes_built_in(m, entry, BURIN_BUILT_IN_POINT_SIZE))
        return !isnan(s.size) && write_default(m, entry, &s, done);
    /* The shader may write the size on only some paths. A mesh's vertex has no one writer. */
    const bool presets = !isnan(s.size) && !burin_is_mesh_model(burin_entry_model(m, entry)) &&
                         !burin_arg_count(m, s.place.var);
    if (presets) {
        burin_builder b = burin_builder_at_start(m, burin_entry_function(m, entry));
        burin_store(&b, burin_built_in_pointer(&b, s.place), default_size(&b, &s, 0));
    }
    if (isnan(s.min) && isnan(s.max))
        return presets;
    if (burin_is_captured(m, entry, s.place))
        s.captured = is_alone ? move_capture(m, entry, s.place)
                              : burin_fail_unsupported(
                                    m, "clamp-point-size takes one entry point at a time where "
                                       "transform feedback captures the size; pick one");
    return burin_edit_outgoing(
        m, entry, &(burin_output_edit){"clamp-point-size", s.place, clamp_size, NULL, &s}, done);
}

bool burin_clamp_point_size(burin_pass_context *c, const burin_clamp_point_size_options *options)
{
    burin_module *m = c->m;
    const burin_target *target = c->target;
    sizing s = {.min = options->min, .max = options->max, .size = options->size};
    if (target->largest_point) {
        s.min = isnan(s.min) ? (float)target->smallest_point : s.min;
        s.max = isnan(s.max) ? (float)target->largest_point : s.max;
    }
    s.size = isnan(s.size) && target->needs_point_size ? 1 : s.size;
    if (isnan(s.min) && isnan(s.max) && isnan(s.size))
        return burin_pass_needs(c, "min, max or default, or a target that has them");
    if (s.min > s.max)
        return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                    "the least point size is above the greatest");
    burin_refs entries = {0};
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        if ((burin_geometry_rank(model) || burin_is_mesh_model(model)) &&
            burin_feeds_rasterizer(c) && burin_may_draw_points(c, entry))
            burin_push(m->scratch, entries, entry);
    }
    burin_ref *done = entries.count ? burin_arena_zeroed(m->scratch, m->count, sizeof *done) : NULL;
    bool changed = false;
    for (uint32_t i = 0; i < entries.count && !burin_failed(m); i++)
        changed |= size_entry(c, entries.items[i], s, entries.count == 1, done);
    return changed;
}
