/* The public calls that pick a module's entry point, and link the modules of several burin_ir. */
#include "api/extend.h"
#include "ir/ir.h"
#include "ir/shape.h"
#include "pipeline/linker.h"

#include <stdio.h>
#include <string.h>

/* Returns the one entry point that matches. NULL matches any name or model. */
static burin_ref find_entry_point(burin_ir *ir, const char *name, const char *model)
{
    const burin_module *m = ir->m;
    const burin_enumerant *wanted = burin_enumerant_named(BURIN_KIND_EXECUTION_MODEL, model);
    if (model && !wanted)
        return burin_misuse(ir, "there is no execution model '%.80s'", model);
    burin_ref found = 0;
    uint32_t count = 0;
    burin_for_entry_points(entry, m)
        if ((!name || strcmp(burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)), name) == 0) &&
            (!wanted || burin_entry_model(m, entry) == wanted->value)) {
            found = entry;
            count++;
        }
    if (count != 1)
        return burin_misuse(ir, "%s entry point has the name '%.80s' and the model '%.80s'",
                            count ? "more than one" : "no", name ? name : "*", model ? model : "*");
    return found;
}

burin_status burin_ir_select_entry_point(burin_ir *ir, const char *name, const char *model)
{
    if (!burin_enter_to_run(ir))
        return burin_status_of(ir);
    const burin_ref entry = find_entry_point(ir, name, model);
    if (entry) {
        burin_forget_answers(ir);
        burin_keep_only_entry_point(ir->m, entry);
        burin_adopt_module(ir);
    }
    return burin_status_of(ir);
}

/* A link in a context of its own, which gets copies of the modules. */
typedef struct linking {
    burin_context *context;
    burin_ir *owners[BURIN_STAGE_COUNT]; /* By stage. */
} linking;

static void take_stage(linking *l, burin_ir *ir, size_t index)
{
    burin_context *context = l->context;
    char name[32];
    snprintf(name, sizeof name, "module %zu", index + 1);
    burin_start_module(context);
    if (!burin_enter_to_run(ir))
        burin_report_failure(&context->report, burin_status_of(ir), "%.900s", burin_ir_message(ir));
    else if (!burin_single_entry_point(ir->m, BURIN_ANY_MODEL))
        burin_mismatch(&context->module, "it must have one entry point; select one");
    else
        burin_module_clone(&context->module, ir->m);
    if (!burin_blame(&context->report, name) || burin_take_stages(context, name, NULL) != BURIN_OK)
        return;
    burin_for_stages(stage, context->linker)
        if (!l->owners[stage->kind])
            l->owners[stage->kind] = ir;
}

/* Once passes have started, every module shares in a failure. */
static void transform(linking *l, const burin_options *options)
{
    burin_context *context = l->context;
    burin_for_stages(stage, context->linker) {
        burin_forget_answers(l->owners[stage->kind]);
        l->owners[stage->kind]->is_busy = true;
        burin_attach_hooks(l->owners[stage->kind], &stage->context);
    }
    burin_transform_stages(context, options, NULL);
    burin_for_stages(stage, context->linker) {
        burin_ir *ir = l->owners[stage->kind];
        if (context->report.status == BURIN_OK && !burin_module_clone(ir->m, &stage->module))
            context->report = *ir->m->report;
        ir->context->passes.exact_floats = options->exact_floats;
    }
    burin_for_stages(stage, context->linker) {
        burin_ir *ir = l->owners[stage->kind];
        *ir->m->report = context->report;
        ir->is_busy = false;
        burin_adopt_module(ir);
    }
}

static void link_modules(linking *l, burin_ir *const *stages, size_t count,
                         const burin_options *options)
{
    static const burin_state unknown = {0};
    const burin_report *report = &l->context->report;
    for (size_t i = 0; i < count && report->status == BURIN_OK; i++)
        take_stage(l, stages[i], i);
    if (report->status == BURIN_OK &&
        burin_start_stages(l->context, options, options->state ? options->state : &unknown,
                           false) == BURIN_OK)
        transform(l, options);
}

burin_status burin_ir_link(burin_ir *const *stages, size_t count, const burin_options *options)
{
    static const burin_options defaults = {0};
    burin_ir *first = stages && count ? stages[0] : NULL;
    if (!first || !burin_enter_to_run(first))
        return burin_status_of(first);
    linking l = {.context = burin_context_create(&first->kept.allocator)};
    if (!l.context) {
        burin_report_failure(first->m->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
        return burin_status_of(first);
    }
    if (burin_start_link(l.context))
        link_modules(&l, stages, count, options ? options : &defaults);
    *first->m->report = l.context->report;
    burin_context_destroy(l.context);
    return burin_status_of(first);
}
