/* A module that is optimised once and then specialised many times. Nothing writes to it after it is
 * made: each specialisation works on a copy in its own context. */
#include "api/shader.h"

#include "analysis/constant_reach.h"
#include "api/call.h"
#include "ir/compact.h"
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
    bool is_writable;
    uint32_t live_count;
    burin_constant_reach reach; /* All zeros if it is not known. Its arrays follow this struct. */
};

/* True if the options run -O or -Os for plain Vulkan. Any other order applies other rules. */
static bool is_plain_order(const burin_options *options)
{
    return !options || (!options->passes && !options->has_target);
}

static bool changes_clip_space(const burin_options *options)
{
    return options->flips_y || options->narrows_depth || options->widens_depth ||
           (!options->passes && options->has_target && options->target.clip_space);
}

/* True if the options give values to constants, and change the module in no other way. */
static bool only_sets_constants(const burin_options *options)
{
    return (options->setting_count || options->freeze) && is_plain_order(options) &&
           !options->small && !options->strip_debug && !changes_clip_space(options) &&
           !options->binding_map;
}

/* Invariant code must be treated alike in every shader, whatever constants the rest has. */
static bool can_prepare(const burin_module *m, const burin_options *options)
{
    return is_plain_order(options) && burin_may_contain(m, BURIN_OP_SPEC_CONST) &&
           !burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT);
}

static size_t size_of_arrays(const burin_constant_reach *reach)
{
    return ((size_t)reach->declarations.count + reach->users.count) * sizeof(burin_ref) +
           (reach->original ? reach->original->count * sizeof *reach->of : 0);
}

/* Returns where the copy ends. */
static burin_ref *move_refs(burin_refs *refs, burin_ref *to)
{
    if (refs->count)
        refs->items = memcpy(to, refs->items, refs->count * sizeof *to);
    return to + refs->count;
}

static void keep_reach(burin_shader *shader, burin_constant_reach reach)
{
    burin_ref *to = move_refs(&reach.declarations, (burin_ref *)(shader + 1));
    to = move_refs(&reach.users, to);
    reach.of = memcpy(to, reach.of, shader->module.count * sizeof *reach.of);
    reach.original = &shader->module;
    shader->reach = reach;
}

/* Does once what every specialisation would otherwise do. Returns NULL after a failure. */
static burin_shader *make_shader(burin_context *context, const burin_options *options)
{
    const bool prepares = can_prepare(&context->module, options);
    if (prepares)
        burin_prepare_for_variants(&context->passes);
    /* The context's own module keeps its refs, which its plan of bindings holds. */
    burin_module module = {.scratch = &context->scratch, .report = &context->report};
    burin_constant_reach reach = {0};
    if (!burin_failed(&module) && burin_module_clone(&module, &context->module) && prepares) {
        burin_compact_module(&module);
        if (burin_failed(&module) || !burin_find_constant_reach(&module, &reach))
            reach = (burin_constant_reach){0};
    }
    const bool is_writable = reach.original && burin_is_writable(&module);
    const burin_allocator allocator = context->scratch.allocator;
    burin_shader *shader =
        burin_failed(&module)
            ? NULL
            : allocator.allocate(allocator.user, sizeof *shader + size_of_arrays(&reach));
    if (!shader) {
        burin_module_destroy(&module);
        return NULL;
    }
    *shader = (burin_shader){.arena = {.allocator = allocator, .report = &shader->report},
                             .module = module,
                             .exact_floats = context->passes.exact_floats,
                             .is_writable = is_writable,
                             .live_count = context->passes.live_count,
                             .is_mapped = options && options->binding_map,
                             .has_new_clip_space = options && changes_clip_space(options)};
    shader->module.scratch = &shader->arena;
    shader->module.report = &shader->report;
    if (reach.original)
        keep_reach(shader, reach);
    return shader;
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
    *shader = make_shader(context, options);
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
    if (shader->reach.original && is_plain_order(options)) {
        context->passes.reach = &shader->reach;
        context->passes.is_swept = !adjusted.binding_map;
        context->passes.live_count = shader->live_count;
    }
    if (context->report.status != BURIN_OK)
        return context->report.status;
    if (context->passes.reach && only_sets_constants(&adjusted))
        burin_run_variant_passes(&context->passes, &adjusted, shader->is_writable);
    else
        burin_transform(context, &adjusted, NULL);
    if (context->report.status == BURIN_OK)
        burin_store_spirv(context, out, out_count);
    return context->report.status;
}
