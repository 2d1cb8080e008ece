/* Applies the binding map and the clip-space options, and reflects the output of a context. */
#include "pipeline/resources.h"

#include "formats/spirv/spirv.h"
#include "passes/lower/legalize/legalize.h"
#include "passes/resources/binding_map.h"
#include "pipeline/linker.h"
#include "pipeline/machine.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"
#include "pipeline/translation_job.h"

/* WebGPU has no combined samplers or push constants, and one resource at each binding. */
static void plan_map(burin_binding_plan *plan, const burin_options *options,
                     burin_module *const *modules, uint32_t count)
{
    burin_binding_map map = options->binding_map ? *options->binding_map : (burin_binding_map){0};
    map.keeps_tight_layout = burin_lowers(options) && options->target.api;
    if (map.keeps_tight_layout && !options->target.machine) {
        map.splits_samplers = map.resolves_conflicts = true;
        if (!map.moves_push_constants)
            map.push_constants = (burin_binding_point){0, BURIN_NEXT_BINDING};
        map.moves_push_constants = true;
    }
    burin_plan_bindings(plan, &map, modules, count);
}

static void apply_map(burin_pass_context *c)
{
    burin_run_map_bindings(c);
}

static void finish_map(burin_pass_context *c)
{
    if (c->bindings->is_made && c->bindings->moves_push_constants)
        burin_run_map_bindings(c, .push_constants = true);
}

const burin_binding_steps burin_binding_map_steps = {plan_map, apply_map, finish_map};

static void convert_clip_space(burin_pass_context *c, const burin_options *options)
{
    /* A list of passes runs as it is, and only consults the target. */
    const uint32_t of_target = options->passes ? 0 : c->target->clip_space;
    const bool flips = options->flips_y || of_target & BURIN_CLIP_SPACE_Y_UP;
    const bool widens = options->widens_depth || of_target & BURIN_CLIP_SPACE_NEGATIVE_DEPTH;
    /* A shader that was written for -1 to 1 needs nothing on a target that has that. */
    uint32_t depth = BURIN_LOWER_CLIP_DEPTH_KEEP;
    if (widens != options->narrows_depth)
        depth =
            widens ? BURIN_LOWER_CLIP_DEPTH_MINUS_ONE_TO_ONE : BURIN_LOWER_CLIP_DEPTH_ZERO_TO_ONE;
    if (flips || depth != BURIN_LOWER_CLIP_DEPTH_KEEP)
        burin_run_lower_clip(c, .flip_y = flips, .depth = depth);
}

static bool may_lack_fixed_functions(const burin_pass_context *c)
{
    const burin_target *target = c->target;
    return !target->clips || target->largest_point || target->needs_point_size ||
           target->lacks_texturing & BURIN_TEXTURING_CUBE_ARRAY_SIZES ||
           (c->state && (c->state->clip_planes || c->state->texture_count));
}

void burin_adapt_to_device(burin_pass_context *c, const burin_options *options)
{
    if (options->has_target || options->flips_y || options->widens_depth || options->narrows_depth)
        burin_check_before_lowering(c->m);
    if (!options->passes && options->has_target && may_lack_fixed_functions(c))
        burin_lower_fixed_functions(c);
    if (!options->keeps_clip_space)
        convert_clip_space(c, options);
    if (options->passes || !c->target->unchecked)
        return;
    /* A runtime array's length can be asked for only where its buffer is known. */
    if (c->target->machine && burin_may_contain(c->m, BURIN_OP_CALL))
        burin_run_inline(c, .all = true);
    const uint32_t later = burin_needs_bounded_addresses(c) ? BURIN_CHECKED_BUFFERS : 0;
    burin_run_lower_robust_access(c, .accesses = c->target->unchecked & ~later);
}

void burin_map_in_context(burin_context *context, const burin_binding_map *map,
                          burin_module *const *modules, uint32_t count)
{
    burin_plan_bindings(&context->bindings, map, modules, count);
    for (uint32_t i = 0; i < count; i++) {
        burin_pass_context c = burin_pass_context_for(modules[i]);
        c.bindings = &context->bindings;
        apply_map(&c);
        finish_map(&c);
    }
}

burin_reflection *burin_reflect_in_context(burin_context *context, burin_module *const *modules,
                                           uint32_t count)
{
    burin_arena_release(&context->reflections, (burin_arena_mark){0});
    context->reflection =
        burin_reflect_modules(&context->reflections, modules, count,
                              context->bindings.is_made ? &context->bindings : NULL);
    return context->reflection;
}

/* Most callers of a translation want only its text, so the usual keys are added on demand. */
static burin_reflection *complete_translation(burin_context *context)
{
    burin_module *modules[BURIN_STAGE_COUNT] = {&context->module};
    const uint32_t count = context->translated_stages;
    for (uint32_t i = 0; i < count; i++)
        modules[i] = &context->linker->stages[i].module;
    burin_reflection *root = burin_reflect_modules(&context->reflections, modules,
                                                   count ? count : 1, &context->bindings);
    const burin_reflection *own = context->reflection;
    for (uint32_t i = 0; i < own->count; i++)
        burin_reflect_part(&context->reflections, root, own->fields[i].key, own->fields[i].value);
    if (context->report.status != BURIN_OK)
        return NULL;
    context->last_output = BURIN_OUTPUT_REFLECTED;
    return context->reflection = root;
}

burin_reflection *burin_reflect_last_output(burin_context *context)
{
    burin_module *modules[BURIN_STAGE_COUNT] = {&context->module};
    switch (context->last_output) {
    case BURIN_OUTPUT_TRANSLATED:
        return complete_translation(context);
    case BURIN_OUTPUT_DXIL:
        return context->dxil->reflect(context);
    case BURIN_OUTPUT_REFLECTED:
        return context->reflection;
    case BURIN_OUTPUT_STAGES:
        return burin_reflect_in_context(context, modules, burin_linked_modules(context, modules));
    case BURIN_OUTPUT_WORDS:
        if (!burin_read_spirv(modules[0], context->last_words.items, context->last_words.count))
            return NULL;
        return burin_reflect_in_context(context, modules, 1);
    case BURIN_OUTPUT_MODULE:
        return burin_reflect_in_context(context, modules, 1);
    default:
        burin_report_failure(&context->report, BURIN_ERROR_INVALID_ARGUMENT,
                             "the context's last call gave no output to reflect");
        return NULL;
    }
}
