/* A module that is optimised once and then specialised many times. Nothing writes to it after it is
 * made: each specialisation works on a copy in its own context. */
#include "api/shader.h"

#include "analysis/constant_reach.h"
#include "api/call.h"
#include "ir/compact.h"
#include "ir/decorations.h"
#include "pipeline/orders.h"
#include "pipeline/variant_template.h"

#include <string.h>

/* What is found once, so that each specialisation can skip work. */
typedef struct shortcuts {
    burin_constant_reach reach; /* All zeros, like the rest, if it is not known. */
    burin_variant_template sample;
    bool is_writable;
} shortcuts;

struct burin_shader {
    burin_report report;
    burin_arena arena; /* Only for its allocator. */
    burin_module module;
    bool exact_floats;                  /* It was made so, and its specialisations are too. */
    bool is_mapped, has_new_clip_space; /* Doing either again would do it twice. */
    uint32_t live_count;                /* As in burin_pass_context. */
    shortcuts known;                    /* Their arrays follow this struct. */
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
           !options->small && !options->trim && !options->strip_debug &&
           !changes_clip_space(options) && !options->binding_map;
}

/* Invariant code must be treated alike in every shader, whatever constants the rest has. */
static bool can_prepare(const burin_module *m, const burin_options *options)
{
    return is_plain_order(options) && burin_may_contain(m, BURIN_OP_SPEC_CONST) &&
           !burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT);
}

static shortcuts find_shortcuts(burin_module *m, burin_arena *output)
{
    shortcuts known = {0};
    burin_compact_module(m);
    if (burin_failed(m) || !burin_find_constant_reach(m, &known.reach))
        return (shortcuts){0};
    known.is_writable = burin_is_writable(m);
    known.sample = burin_make_variant_template(&known.reach, output);
    return known;
}

static size_t size_of_arrays(const shortcuts *known)
{
    const burin_constant_reach *reach = &known->reach;
    const burin_variant_template *sample = &known->sample;
    const size_t words = sample->count + sample->holes.count + sample->layout.count +
                         reach->declarations.count + reach->users.count;
    return words * sizeof(uint32_t) + (reach->original ? reach->original->count : 0);
}

/* Returns the copy, and moves `*to` past it. */
static uint32_t *keep_words(uint32_t **to, const uint32_t *words, size_t count)
{
    *to += count;
    return count ? memcpy(*to - count, words, count * sizeof *words) : NULL;
}

static void keep_shortcuts(burin_shader *shader, shortcuts known)
{
    uint32_t *to = (uint32_t *)(shader + 1);
    burin_refs *const lists[] = {&known.reach.declarations, &known.reach.users, &known.sample.holes,
                                 &known.sample.layout};
    for (size_t i = 0; i < sizeof lists / sizeof(burin_refs *); i++)
        lists[i]->items = keep_words(&to, lists[i]->items, lists[i]->count);
    known.sample.words = keep_words(&to, known.sample.words, known.sample.count);
    known.reach.of = memcpy(to, known.reach.of, shader->module.count);
    known.reach.original = &shader->module;
    shader->known = known;
}

/* Returns NULL after a failure. */
static burin_shader *make_shader(burin_context *context, const burin_options *options)
{
    const bool prepares = can_prepare(&context->module, options);
    if (prepares)
        burin_prepare_for_variants(&context->passes);
    /* The context's own module is not compacted, since its plan of bindings holds refs. */
    burin_module module = {.scratch = &context->scratch, .report = &context->report};
    shortcuts known = {0};
    if (!burin_failed(&module) && burin_module_clone(&module, &context->module) && prepares)
        known = find_shortcuts(&module, &context->output);
    const burin_allocator allocator = context->scratch.allocator;
    const size_t size = sizeof(burin_shader) + size_of_arrays(&known);
    burin_shader *shader = burin_failed(&module) ? NULL : allocator.allocate(allocator.user, size);
    if (!shader) {
        burin_module_destroy(&module);
        return NULL;
    }
    *shader = (burin_shader){.arena = {.allocator = allocator, .report = &shader->report},
                             .module = module,
                             .exact_floats = context->passes.exact_floats,
                             .live_count = context->passes.live_count,
                             .is_mapped = options && options->binding_map,
                             .has_new_clip_space = options && changes_clip_space(options)};
    shader->module.scratch = &shader->arena;
    shader->module.report = &shader->report;
    if (known.reach.original)
        keep_shortcuts(shader, known);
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
    const burin_arena_mark scratch = context->scratch.top, output = context->output.top;
    *shader = make_shader(context, options);
    burin_arena_release(&context->scratch, scratch);
    burin_arena_release(&context->output, output);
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

const burin_options *burin_load_shader(burin_context *context, const burin_options *options,
                                       const burin_shader *shader, burin_options *room)
{
    burin_start_module(context);
    burin_module_clone(&context->module, &shader->module);
    if (options && !shader->exact_floats && !shader->is_mapped && !shader->has_new_clip_space)
        return options;
    *room = options ? *options : (burin_options){0};
    room->exact_floats |= shader->exact_floats;
    room->binding_map = shader->is_mapped ? NULL : room->binding_map;
    room->keeps_clip_space = shader->has_new_clip_space;
    return room;
}

/* For a module in which constants have only been folded. */
static void store_folded(burin_context *context, const shortcuts *known, const uint32_t **out,
                         size_t *out_count)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    context->passes.is_writable = known->is_writable;
    context->passes.has_filled_template = burin_fill_variant_template(
        &known->sample, &context->module, &known->reach, &context->output, out, out_count);
    if (context->passes.has_filled_template)
        context->last_output = BURIN_OUTPUT_MODULE;
    else if (context->report.status == BURIN_OK)
        burin_store_spirv(context, out, out_count);
}

burin_status burin_specialize(burin_context *context, const burin_options *options,
                              const burin_shader *shader, const uint32_t **out, size_t *out_count)
{
    if (!burin_begin_call(context, burin_clear_output(out, out_count) && shader,
                          "burin_specialize"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_options room;
    options = burin_load_shader(context, options, shader, &room);
    if (context->report.status != BURIN_OK)
        return context->report.status;
    if (shader->known.reach.original && is_plain_order(options)) {
        context->passes.reach = &shader->known.reach;
        context->passes.is_swept = !options->binding_map;
        context->passes.live_count = shader->live_count;
    }
    bool has_only_folded = false;
    if (context->passes.reach && only_sets_constants(options))
        has_only_folded = burin_run_variant_passes(&context->passes, options);
    else
        burin_transform(context, options, NULL);
    if (context->report.status == BURIN_OK && has_only_folded)
        store_folded(context, &shader->known, out, out_count);
    else if (context->report.status == BURIN_OK)
        burin_store_spirv(context, out, out_count);
    return context->report.status;
}
