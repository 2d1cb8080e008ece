/* The steps that take a module from SPIR-V, through the passes, and back to SPIR-V. */
#include "formats/spirv/spirv.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"
#include "passes/lower/exits.h"
#include "passes/machine/registers/return_to_ssa.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "pipeline/context.h"

burin_module *burin_module_of(burin_context *context)
{
    return &context->module;
}

burin_pass_context *burin_pass_context_of(burin_context *context)
{
    return &context->passes;
}

burin_status burin_load_spirv(burin_context *context, const uint32_t *words, size_t count)
{
    burin_start_module(context);
    burin_read_spirv(&context->module, words, count);
    return context->report.status;
}

burin_status burin_transform(burin_context *context, const burin_options *options,
                             const burin_observer *observer)
{
    static const burin_options defaults = {0};
    burin_run_passes(&context->passes, options ? options : &defaults, observer);
    return context->report.status;
}

/* Rewrites what SPIR-V cannot express, or reports it. */
static void lower_for_writing(burin_pass_context *c)
{
    burin_module *m = c->m;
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
    burin_return_to_ssa(c);
    burin_expand_internal_arithmetic(c);
    burin_for_functions(func, m)
        burin_lower_exits(m, func);
}

bool burin_is_writable(burin_module *m)
{
    burin_for_functions(func, m)
        if (burin_has_exits_to_lower(m, func))
            return false;
    return !burin_find_machine_operation(m) && !burin_may_contain(m, BURIN_OP_OPERATION) &&
           !burin_may_contain(m, BURIN_OP_REGISTER) && !burin_may_have_internal_arithmetic(m);
}

void burin_store_module(burin_pass_context *c, burin_arena *output, const uint32_t **words,
                        size_t *count)
{
    if (!c->is_writable)
        lower_for_writing(c);
    if (burin_check_after(c->m, "lowering exits"))
        burin_write_spirv(c->m, output, words, count);
}

burin_status burin_store_spirv(burin_context *context, const uint32_t **words, size_t *count)
{
    burin_arena_release(&context->output, (burin_arena_mark){0});
    burin_store_module(&context->passes, &context->output, words, count);
    context->last_output = burin_failed(&context->module) ? BURIN_OUTPUT_NONE : BURIN_OUTPUT_MODULE;
    return context->report.status;
}
