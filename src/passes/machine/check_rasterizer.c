/* Confirms that each stage gives and takes what a rasteriser without clipping, or without a default
 * point size, leaves to it. Linked stages may have dropped distances that they found constant, so
 * those are looked for only in a module on its own. */
#include "passes/lower/last_stage.h"
#include "passes/machine/machine.h"

static bool accesses(const burin_module *m, burin_ref entry, unsigned mode, uint32_t built_in)
{
    burin_for_body(ref, m, burin_entry_function(m, entry))
        if (burin_is_io_intrinsic(burin_op_of(m, ref)) &&
            burin_intrinsic_mode(burin_op_of(m, ref)) == mode &&
            burin_index(m, ref, BURIN_INDEX_LOCATION) ==
                BURIN_FIRST_BUILT_IN_LOCATION + 2 * built_in)
            return true;
    return false;
}

static const char *fault_of(const burin_pass_context *c, burin_ref entry)
{
    const burin_module *m = c->m;
    const burin_state *state = c->stage ? NULL : c->state;
    const uint32_t model = burin_entry_model(m, entry);
    if (model == BURIN_EXECUTION_MODEL_FRAGMENT && !c->target->clips && state &&
        burin_clip_distance_count(state) &&
        !accesses(m, entry, BURIN_MODE_INPUT, BURIN_BUILT_IN_CLIP_DISTANCE))
        return "the fragment shader tests no ClipDistance, and the target cannot clip";
    if (!burin_geometry_rank(model) || !burin_feeds_rasterizer(c) ||
        !accesses(m, entry, BURIN_MODE_OUTPUT, BURIN_BUILT_IN_POSITION))
        return NULL;
    if (state && state->clip_planes &&
        !accesses(m, entry, BURIN_MODE_OUTPUT, BURIN_BUILT_IN_CLIP_DISTANCE))
        return "the shader stores no ClipDistance, and the state has clip planes";
    if (c->target->needs_point_size && burin_may_draw_points(c, entry) &&
        !accesses(m, entry, BURIN_MODE_OUTPUT, BURIN_BUILT_IN_POINT_SIZE))
        return "the shader stores no PointSize, which the target needs";
    return NULL;
}

void burin_check_rasterizer(burin_pass_context *c)
{
    if (c->target->clips && !c->target->needs_point_size && !(c->state && c->state->clip_planes))
        return;
    burin_for_entry_points(entry, c->m) {
        const char *fault = fault_of(c, entry);
        if (fault)
            burin_fail_unsupported(c->m, "%s", fault);
    }
}
