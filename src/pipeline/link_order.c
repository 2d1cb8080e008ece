/* The pass order of a link. Constants flow downstream, so each stage is optimised once it knows
 * what the one before can tell it. Deadness flows upstream, so each is then cleaned of what the one
 * after does not need, before its own inputs are looked at. */
#include "ir/decorations.h"
#include "pipeline/context.h"
#include "pipeline/linker.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"
#include "pipeline/run.h"

#include <string.h>

typedef struct order {
    burin_linker *linker;
    const burin_options *options;
    const burin_observer *observer;
    burin_report *report;
} order;

static bool has_failed(const order *o)
{
    return o->report->status != BURIN_OK;
}

/* Makes `stage` the current one, and returns its pass context. After a failure, the stage that
 * failed stays current. */
static burin_pass_context *enter_stage(const order *o, burin_link_stage *stage)
{
    if (!has_failed(o))
        o->linker->current = stage;
    stage->context.observer = o->observer;
    return &stage->context;
}

/* As burin_for_stages(), from the last on. */
#define for_stages_backwards(stage, linker)                                                        \
    for (burin_link_stage *stage = (linker)->stages + BURIN_STAGE_COUNT;                           \
         (stage) != (linker)->stages && ((stage)--, true);)                                        \
        if ((stage)->entry)

static void link_forwards(const order *o, burin_link_stage *stage)
{
    burin_prepare(enter_stage(o, stage), o->options);
    burin_run_remove_color_outputs(enter_stage(o, stage));
    burin_run_io_to_temporaries(enter_stage(o, stage));
    burin_link_stage *producer = stage->producer;
    if (producer) {
        burin_run_link_tess(enter_stage(o, producer));
        burin_run_lower_viewport_to_zero(enter_stage(o, producer));
    }
    burin_finish(enter_stage(o, stage));
    if (producer && burin_run_propagate_varyings(enter_stage(o, producer)))
        burin_finish(enter_stage(o, stage));
}

static void link_backwards(const order *o, burin_link_stage *stage)
{
    bool changed = burin_run_remove_point_size(enter_stage(o, stage));
    /* What a control shader reads back may only have served outputs that go now. */
    if (stage->kind == BURIN_STAGE_TESSELLATION_CONTROL &&
        burin_run_remove_unused_varyings(enter_stage(o, stage))) {
        burin_run_sweep(enter_stage(o, stage));
        changed = true;
    }
    changed |= burin_run_pack_varyings(enter_stage(o, stage));
    if (!changed)
        return;
    burin_clean_up(enter_stage(o, stage));
    burin_clean_up(enter_stage(o, stage->consumer));
}

static void run_list(const order *o, const char *list)
{
    for (burin_pass_call call; !has_failed(o) && burin_next_pass(&list, &call, o->report);) {
        if (call.pass == burin_pass_at(BURIN_PASS_PROPAGATE_VARYINGS)) {
            burin_for_stages(stage, o->linker)
                burin_run_call(enter_stage(o, stage), &call);
        } else {
            for_stages_backwards(stage, o->linker)
                burin_run_call(enter_stage(o, stage), &call);
        }
    }
}

/* A setting is for every stage that has its constant, and a mistake if none does. */
static void check_setting(const order *o, const burin_setting *setting)
{
    burin_for_stages(stage, o->linker)
        if (burin_has_constant(&stage->module, setting))
            return;
    burin_report_missing_constant(o->report, setting);
}

burin_status burin_start_stages(burin_context *context, const burin_options *options,
                                const burin_state *state, bool keeps_history)
{
    const order o = {context->linker, options, NULL, &context->report};
    for (size_t i = 0; i < options->setting_count; i++)
        check_setting(&o, &options->settings[i]);
    /* Messages and histories want the names, which may be stripped next. */
    if (has_failed(&o) || burin_connect_stages(context, state, keeps_history) != BURIN_OK)
        return o.report->status;
    burin_module *modules[BURIN_STAGE_COUNT];
    if (burin_maps_bindings(options))
        options->binding_steps->plan(&context->bindings, options, modules,
                                     burin_linked_modules(context, modules));
    if (has_failed(&o))
        return o.report->status;
    burin_for_stages(stage, o.linker) {
        stage->context.bindings = &context->bindings;
        burin_start_passes(enter_stage(&o, stage), options);
        if (!burin_blame(o.report, stage->name))
            return o.report->status;
    }
    /* Arrays may have got their lengths. */
    if (options->setting_count || burin_freezes(options))
        burin_connect_stages(context, state, keeps_history);
    return o.report->status;
}

burin_status burin_transform_stages(burin_context *context, const burin_options *options,
                                    const burin_observer *observer)
{
    const order o = {context->linker, options, observer, &context->report};
    burin_for_stages(stage, o.linker)
        if (burin_maps_bindings(options))
            options->binding_steps->apply(enter_stage(&o, stage));
    if (options->passes) {
        run_list(&o, options->passes);
    } else {
        burin_for_stages(stage, o.linker)
            link_forwards(&o, stage);
        for_stages_backwards(stage, o.linker)
            if (stage->consumer)
                link_backwards(&o, stage);
    }
    /* Lowering one stage looks at the descriptors of all. */
    burin_for_stages(stage, o.linker)
        if (burin_maps_bindings(options))
            options->binding_steps->finish(enter_stage(&o, stage));
    burin_for_stages(stage, o.linker)
        burin_end_passes(enter_stage(&o, stage), options);
    /* A mistake in the list of passes is no stage's fault. */
    if (context->report.status != BURIN_ERROR_INVALID_ARGUMENT)
        burin_blame(o.report, o.linker->current->name);
    return context->report.status;
}
