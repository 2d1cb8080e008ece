/* A module that is optimised once and then specialised many times. Nothing writes to it after it is
 * made: each specialisation works on a copy in its own context. */
#include "api/shader.h"

#include "api/call.h"

struct burin_shader {
    burin_report report;
    burin_arena arena; /* Only for its allocator. */
    burin_module module;
    bool exact_floats;                  /* It was made so, and its specialisations are too. */
    bool is_mapped, has_new_clip_space; /* Doing either again would do it twice. */
};

static burin_shader *keep(burin_context *context, const burin_options *options)
{
    const burin_allocator allocator = context->scratch.allocator;
    burin_shader *shader = allocator.allocate(allocator.user, sizeof *shader);
    if (!shader)
        return NULL;
    *shader = (burin_shader){
        .arena = {.allocator = allocator, .report = &shader->report},
        .module = {.scratch = &shader->arena, .report = &shader->report},
        .exact_floats = context->passes.exact_floats,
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
    if (burin_load_spirv(context, words, count) == BURIN_OK &&
        burin_transform(context, options, NULL) == BURIN_OK) {
        *shader = keep(context, options);
        if (*shader)
            context->last_output = BURIN_OUTPUT_MODULE;
        else
            burin_report_failure(&context->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
    }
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
    if (context->report.status == BURIN_OK && burin_transform(context, &adjusted, NULL) == BURIN_OK)
        burin_store_spirv(context, out, out_count);
    return context->report.status;
}
