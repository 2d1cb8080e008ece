/* The context, and the steps that take a module through it. */
#include "pipeline/context.h"

#include "formats/binary/binary.h"
#include "formats/spirv/spirv.h"
#include "formats/text/text.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"
#include "passes/lower/exits.h"
#include "passes/machine/registers/passes.h"
#include "passes/opt/algebra/passes.h"
#include "pipeline/linker.h"
#include "pipeline/no_larger.h"

#include <string.h>

const char *burin_version(void)
{
    return BURIN_VERSION;
}

burin_context *burin_context_create(const burin_allocator *allocator)
{
    burin_allocator chosen = burin_allocator_or_default(allocator);
    if (!chosen.allocate || !chosen.release)
        return NULL;
    burin_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (!context)
        return NULL;
    burin_arena empty = {.allocator = chosen, .report = &context->report};
    *context =
        (burin_context){.scratch = empty,
                        .output = empty,
                        .module = {.scratch = &context->scratch, .report = &context->report}};
    return context;
}

void burin_context_destroy(burin_context *context)
{
    if (!context)
        return;
    burin_destroy_linker(context);
    burin_module_destroy(&context->module);
    burin_arena_destroy(&context->scratch);
    burin_arena_destroy(&context->output);
    context->scratch.allocator.release(context->scratch.allocator.user, context);
}

const char *burin_context_message(const burin_context *context)
{
    return context ? context->report.message : "there is no context";
}

burin_module *burin_module_of(burin_context *context)
{
    return &context->module;
}

burin_status burin_load_spirv(burin_context *context, const uint32_t *words, size_t count)
{
    burin_report_clear(&context->report);
    burin_read_spirv(&context->module, words, count);
    return context->report.status;
}

burin_status burin_load_text(burin_context *context, const char *text, size_t length)
{
    burin_report_clear(&context->report);
    burin_arena_mark mark = context->scratch.top;
    burin_parse_text(&context->module, text, length);
    burin_arena_release(&context->scratch, mark);
    return context->report.status;
}

burin_status burin_load_binary(burin_context *context, const void *bytes, size_t size)
{
    burin_report_clear(&context->report);
    burin_read_binary(&context->module, &context->ops, bytes, size);
    return context->report.status;
}

burin_status burin_transform(burin_context *context, const burin_options *options,
                             const burin_observer *observer)
{
    static const burin_options defaults = {0};
    burin_run_passes(&context->module, options ? options : &defaults, observer);
    return context->report.status;
}

burin_status burin_store_text(burin_context *context, const char **text, size_t *length)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_arena_mark mark = context->scratch.top;
    if (burin_print_text(&context->module, text, length)) {
        char *kept = burin_arena_allocate(&context->output, *length + 1, 1);
        *text = kept ? memcpy(kept, *text, *length) : NULL;
    }
    burin_arena_release(&context->scratch, mark);
    return context->report.status;
}

burin_status burin_store_binary(burin_context *context, bool with_names, const void **bytes,
                                size_t *size)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_write_binary(&context->module, with_names, &context->output, bytes, size);
    return context->report.status;
}

void burin_store_module(burin_module *m, burin_arena *output, const uint32_t **words, size_t *count)
{
    const char *found = burin_find_machine_operation(m);
    if (found) {
        burin_fail_unsupported(
            m,
            "the module is at machine level, which SPIR-V cannot express (it has '%s'); "
            "write it as text IR or in the binary form",
            found);
        return;
    }
    burin_forget_custom(m);
    burin_return_to_ssa(m);
    burin_expand_internal_arithmetic(m);
    burin_for_functions(func, m)
        burin_lower_exits(m, func);
    if (burin_check_after(m, "lowering exits"))
        burin_write_spirv(m, output, words, count);
}

burin_status burin_store_spirv(burin_context *context, const uint32_t **words, size_t *count)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_store_module(&context->module, &context->output, words, count);
    return context->report.status;
}

bool burin_begin_call(burin_context *context, bool has_arguments, const char *function)
{
    if (!context)
        return false;
    burin_report_clear(&context->report);
    return has_arguments ||
           burin_report_failure(&context->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "%s needs something to read and a place for its output", function);
}

bool burin_clear_output(const uint32_t **out, size_t *out_count)
{
    if (out)
        *out = NULL;
    if (out_count)
        *out_count = 0;
    return out && out_count;
}

burin_status burin_optimize(burin_context *context, const burin_options *options,
                            const uint32_t *words, size_t count, const uint32_t **out,
                            size_t *out_count)
{
    if (!burin_begin_call(context, burin_clear_output(out, out_count) && (words || !count),
                          "burin_optimize"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    if (burin_load_spirv(context, words, count) == BURIN_OK &&
        burin_transform(context, options, NULL) == BURIN_OK)
        burin_store_optimized(context, options, (burin_spirv_span){words, count}, out, out_count);
    return context->report.status;
}
