/* A module that is optimised once and then specialised many times. Nothing writes to it after it is
 * made: each specialisation works on a copy in its own context. */
#include "api/shader.h"

#include "analysis/constant_reach.h"
#include "api/call.h"
#include "ir/decorations.h"
#include "pipeline/orders.h"

#include <string.h>

struct burin_shader {
    burin_report report;
    burin_arena arena; /* Only for its allocator. */
    burin_module module;
    bool exact_floats;                  /* It was made so, and its specialisations are too. */
    bool is_mapped, has_new_clip_space; /* Doing either again would do it twice. */
    /* As in burin_pass_context. */
    bool cannot_shrink;
    uint32_t live_count;
    burin_side_table reach; /* Its items follow this struct. */
};

/* True if the options run -O or -Os for plain Vulkan. Any other order applies other rules. */
static bool is_plain_order(const burin_options *options)
{
    return !options || (!options->passes && !options->has_target);
}

/* Does once what every specialisation would otherwise do. Returns the constants' reach.
 * Invariant code must be treated alike in every shader, whatever constants the rest has. */
static burin_side_table prepare(burin_context *context, const burin_options *options)
{
    const burin_module *m = &context->module;
    if (!is_plain_order(options) || !burin_may_contain(m, BURIN_OP_SPEC_CONST) ||
        burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        return (burin_side_table){0};
    burin_prepare_for_variants(&context->passes);
    return burin_find_constant_reach(m);
}

static burin_shader *keep(burin_context *context, const burin_options *options,
                          burin_side_table reach)
{
    const size_t reach_size = reach.count * sizeof *reach.items;
    const burin_allocator allocator = context->scratch.allocator;
    burin_shader *shader = allocator.allocate(allocator.user, sizeof *shader + reach_size);
    if (!shader)
        return NULL;
    if (reach.count)
        reach.items = memcpy(shader + 1, reach.items, reach_size);
    *shader = (burin_shader){
        .arena = {.allocator = allocator, .report = &shader->report},
        .module = {.scratch = &shader->arena, .report = &shader->report},
        .exact_floats = context->passes.exact_floats,
        .cannot_shrink = context->passes.cannot_shrink,
        .live_count = context->passes.live_count,
        .reach = reach,
        .is_mapped = options && options->binding_map,
        .has_new_clip_space =
            options && (options->flips_y || options->narrows_depth || options->widens_depth ||
                        (!options->passes && options->has_target && options->target.clip_space))};
    if (burin_module_clone(&shader->module, &context->module))
        return shader;
    burin_shader_destroy(shader);
    return NULL;
}

burin_status burin_shader_create(burin_context *context, const burin_options *options,
                                 const uint32_t *words, size_t count, burin_shader **shader)
{
    if (shader)
        *shader = NULL;
    if (!burin_begin_call(context, shader && (words || !count), "burin_shader_create") || !shader)
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (burin_load_spirv(context, words, count) != BURIN_OK ||
        burin_transform(context, options, NULL) != BURIN_OK)
        return context->report.status;
    const burin_arena_mark mark = context->scratch.top;
    const burin_side_table reach = prepare(context, options);
    if (context->report.status == BURIN_OK)
        *shader = keep(context, options, reach);
    burin_arena_release(&context->scratch, mark);
    if (*shader)
        context->last_output = BURIN_OUTPUT_MODULE;
    else if (context->report.status == BURIN_OK)
        burin_report_failure(&context->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
    return context->report.status;
}

void burin_shader_destroy(burin_shader *shader)
{
    if (!shader)
        return;
    burin_module_destroy(&shader->module);
    shader->arena.allocator.release(shader->arena.allocator.user, shader);
}

burin_options burin_load_shader(burin_context *context, const burin_options *options,
                                const burin_shader *shader)
{
    burin_options adjusted = options ? *options : (burin_options){0};
    adjusted.exact_floats |= shader->exact_floats;
    adjusted.binding_map = shader->is_mapped ? NULL : adjusted.binding_map;
    adjusted.keeps_clip_space = shader->has_new_clip_space;
    burin_start_module(context);
    burin_module_clone(&context->module, &shader->module);
    return adjusted;
}

burin_status burin_specialize(burin_context *context, const burin_options *options,
                              const burin_shader *shader, const uint32_t **out, size_t *out_count)
{
    if (!burin_begin_call(context, burin_clear_output(out, out_count) && shader,
                          "burin_specialize"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    const burin_options adjusted = burin_load_shader(context, options, shader);
    if (is_plain_order(options)) {
        context->passes.reach = shader->reach;
        context->passes.cannot_shrink = shader->cannot_shrink;
        context->passes.is_swept = shader->cannot_shrink && !adjusted.binding_map;
        context->passes.live_count = shader->live_count;
    }
    if (context->report.status == BURIN_OK && burin_transform(context, &adjusted, NULL) == BURIN_OK)
        burin_store_spirv(context, out, out_count);
    return context->report.status;
}
