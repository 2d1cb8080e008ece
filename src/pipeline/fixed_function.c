/* The steps that do a target's missing fixed functions in the shader. Those that change what a
 * stage gives or reads come before anything is optimised or linked. Texturing comes late, since the
 * optimiser does better with whole lookups. */
#include "passes/link/stage.h"
#include "passes/lower/last_stage.h"
#include "passes/machine/missing_state.h"
#include "pipeline/machine.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* A pass that lacks its state only warns, but a target must not get what it lacks. */
static void insist(burin_pass_context *c, const char *pass)
{
    if (c->unmet_need)
        burin_report_failure(c->m->report, BURIN_ERROR_INVALID_ARGUMENT, "%s needs %s", pass,
                             c->unmet_need);
}

static bool can_be_last_stage(uint32_t model)
{
    return burin_geometry_rank(model) || burin_is_mesh_model(model);
}

/* The most that any entry point of the module writes. */
static uint32_t written_distances(burin_module *m)
{
    uint32_t most = 0;
    burin_for_entry_points(entry, m) {
        const burin_built_in_place place = burin_find_built_in_place(
            m, entry, BURIN_STORAGE_CLASS_OUTPUT, BURIN_BUILT_IN_CLIP_DISTANCE);
        const uint32_t model = burin_entry_model(m, entry);
        const bool is_of_vertices = burin_is_mesh_model(model) && place.member == BURIN_NO_MEMBER;
        if (!place.var || !can_be_last_stage(model) ||
            !burin_writes_built_in(m, entry, BURIN_BUILT_IN_CLIP_DISTANCE))
            continue;
        const uint32_t count =
            burin_member_count(m, is_of_vertices ? burin_arg(m, place.type, 0) : place.type);
        most = count > most ? count : most;
    }
    return most;
}

/* At machine level the fragment shader tests the built-in's own slots, so each must be written. */
static bool gives_distances(burin_pass_context *c, const burin_state *state, uint32_t count)
{
    const uint32_t written = written_distances(c->m);
    bool is_last_stage = false;
    burin_for_entry_points(entry, c->m)
        is_last_stage |= can_be_last_stage(burin_entry_model(c->m, entry));
    return c->target->machine && is_last_stage ? (written ? written : state->clip_planes) == count
                                               : written <= count;
}

/* How many distances a target that cannot clip must discard by. */
static uint32_t distances_to_test(burin_pass_context *c, const burin_state *state)
{
    const burin_link_stage *stage = c->stage;
    if (c->target->machine && stage && stage->kind == BURIN_STAGE_FRAGMENT && stage->producer)
        return written_distances(&stage->producer->module);
    const uint32_t count = burin_clip_distance_count(state);
    const bool is_seen_by_fragments =
        c->target->machine && (stage ? stage->consumer != NULL : !c->state);
    if (!is_seen_by_fragments && burin_feeds_rasterizer(c) && !gives_distances(c, state, count))
        burin_report_failure(c->m->report, BURIN_ERROR_INVALID_ARGUMENT,
                             "the target cannot clip, so the state's 'clip_distances' must say how "
                             "many the shader writes");
    if (!count && !state->knows_clip_distances && !(stage && stage->producer) &&
        burin_has_stage(c->m, BURIN_EXECUTION_MODEL_FRAGMENT))
        burin_warn_of_missing_state(c->m->report, BURIN_MISSING_CLIP_DISTANCES);
    if (count && !c->target->machine && !state->knows_clip_location)
        burin_report_failure(
            c->m->report, BURIN_ERROR_INVALID_ARGUMENT,
            "the target cannot clip, so the state needs a 'clip_location' for the distances");
    return count;
}

static void clip(burin_pass_context *c)
{
    static const burin_state nothing;
    const burin_state *state = c->state ? c->state : &nothing;
    const uint32_t discard = c->target->clips ? 0 : distances_to_test(c, state);
    if (!discard && !state->clip_planes)
        return;
    burin_run_lower_clip(c, .planes = state->clip_planes, .push = state->clip_planes_offset,
                         .discard = discard,
                         .location = c->target->machine ? BURIN_OMITTED : state->clip_location);
    insist(c, "lower-clip");
}

static void apply_texture_state(burin_pass_context *c)
{
    uint32_t given = 0;
    for (uint32_t i = 0; c->state && i < c->state->texture_count; i++)
        given |= c->state->textures[i].given;
    if (!(given >> BURIN_PARAMETER_SWIZZLE_R || given >> BURIN_PARAMETER_LOD_BIAS & 1) ||
        !burin_may_contain(c->m, BURIN_OP_TYPE_IMAGE))
        return;
    /* A handle has a binding only once it no longer passes through calls and variables. */
    burin_run_inline(c, .all = true);
    burin_protect_invariance(c);
    burin_clean_up(c);
    burin_run_lower_tex(c, .lacks = 0,
                        .applies =
                            BURIN_LOWER_TEX_APPLIES_SWIZZLES | BURIN_LOWER_TEX_APPLIES_LOD_BIAS);
    insist(c, "lower-tex");
}

void burin_lower_fixed_functions(burin_pass_context *c)
{
    const burin_target *target = c->target;
    const burin_module *m = c->m;
    const bool draws = m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE);
    if (draws)
        clip(c);
    if (draws && m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT) &&
        (target->largest_point || target->needs_point_size))
        burin_run_clamp_point_size(c);
    if (target->lacks_texturing & BURIN_TEXTURING_CUBE_ARRAY_SIZES)
        burin_run_lower_tex(c, .lacks = BURIN_TEXTURING_CUBE_ARRAY_SIZES);
    apply_texture_state(c);
}

bool burin_lower_texturing(burin_pass_context *c)
{
    const uint32_t lacks = c->target->lacks_texturing & ~(uint32_t)BURIN_TEXTURING_CUBE_ARRAY_SIZES;
    if (!lacks)
        return false;
    const bool changed = burin_run_lower_tex(c, .lacks = lacks);
    insist(c, "lower-tex");
    return changed;
}
