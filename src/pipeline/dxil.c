/* The steps of a translation that are DXIL's own. */
#include "formats/dxil/dxil.h"
#include "analysis/refusal.h"
#include "ir/ir.h"
#include "pipeline/resources.h"
#include "pipeline/translate.h"
#include "pipeline/translation_job.h"

/* The usual keys describe the modules as they were while they had variables. */
static burin_reflection *reflect(burin_context *context)
{
    burin_dxil_registers *registers = &context->dxil->registers;
    burin_module *modules[BURIN_STAGE_COUNT];
    if (context->reflection->count)
        return context->reflection;
    for (uint32_t i = 0; i < registers->module_count; i++)
        modules[i] = registers->modules[i].declared;
    burin_reflection *root =
        burin_reflect_modules(&context->reflections, modules, registers->module_count,
                              context->bindings.is_made ? &context->bindings : NULL);
    burin_dxil_reflect(registers, root);
    if (context->report.status != BURIN_OK)
        return NULL;
    return context->reflection = root;
}

burin_status burin_root_signature_of(burin_context *context, burin_translation *out)
{
    if (context->last_output != BURIN_OUTPUT_DXIL) {
        burin_report_failure(&context->report, BURIN_ERROR_INVALID_ARGUMENT,
                             "the context's last call did not translate to DXIL");
        return context->report.status;
    }
    size_t size = 0;
    const uint8_t *bytes = burin_dxil_write_root_signature(&context->dxil->registers, &size);
    if (context->report.status == BURIN_OK)
        *out = (burin_translation){bytes, size};
    return context->report.status;
}

static bool create_translation(burin_context *context)
{
    const burin_allocator allocator = context->scratch.allocator;
    burin_dxil_translation *dxil = allocator.allocate(allocator.user, sizeof *dxil);
    if (!dxil)
        return burin_report_failure(&context->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
    *dxil = (burin_dxil_translation){.reflect = reflect};
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
        dxil->declared[i] =
            (burin_module){.scratch = &context->scratch, .report = &context->report};
    context->dxil = dxil;
    return true;
}

static bool is_ray_stage(uint32_t model)
{
    return model >= BURIN_EXECUTION_MODEL_RAY_GENERATION_KHR &&
           model <= BURIN_EXECUTION_MODEL_CALLABLE_KHR;
}

bool burin_start_dxil(burin_translation_job *j)
{
    if (!j->context->dxil && !create_translation(j->context))
        return false;
    for (uint32_t i = 0; i < j->count; i++) {
        const burin_ref entry = burin_single_entry_point(j->modules[i], BURIN_ANY_MODEL);
        if (entry && is_ray_stage(burin_entry_model(j->modules[i], entry)))
            burin_refuse(j->modules[i], entry,
                         "burin writes no libraries for ray-tracing pipelines; use ray queries");
        if (!entry)
            burin_report_failure(&j->context->report, BURIN_ERROR_INVALID_ARGUMENT,
                                 "DXIL holds exactly one entry point; if the module has several, "
                                 "name one to burin_pipeline_add()");
        if (!burin_stage_is_well(j, i))
            return false;
        j->passes[i]->declared = &j->context->dxil->declared[i];
    }
    return true;
}

static bool plan_registers(const burin_translation_job *j)
{
    burin_context *context = j->context;
    burin_dxil_translation *dxil = context->dxil;
    for (uint32_t i = 0; i < j->count; i++)
        dxil->modules[i] =
            (burin_dxil_module){.declared = &dxil->declared[i], .lowered = j->modules[i]};
    dxil->registers =
        (burin_dxil_registers){.arena = &context->reflections,
                               .modules = dxil->modules,
                               .module_count = j->count,
                               .state = j->options.state,
                               .mapping = context->bindings.is_made ? &context->bindings : NULL};
    return burin_dxil_find_ranges(&dxil->registers, &j->options.target) &&
           burin_dxil_assign_registers(&dxil->registers);
}

/* A stage's place among those that hand data to one another, or 0. */
static uint32_t rank_of(const burin_module *m)
{
    const uint32_t model = burin_entry_model(m, burin_single_entry_point(m, BURIN_ANY_MODEL));
    if (model == BURIN_EXECUTION_MODEL_TASK_EXT || model == BURIN_EXECUTION_MODEL_MESH_EXT)
        return 1U + (model == BURIN_EXECUTION_MODEL_MESH_EXT);
    return model <= BURIN_EXECUTION_MODEL_FRAGMENT ? model + 3 : 0;
}

/* Returns the nearest stage before or after one, or NULL. Where several are of that kind, each may
 * be used with it, so none is. */
static const burin_module *neighbour_of(const burin_translation_job *j, uint32_t index,
                                        bool is_after)
{
    const uint32_t own = j->count > 1 ? rank_of(j->modules[index]) : 0;
    const burin_module *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; own && i < j->count; i++) {
        const uint32_t rank = rank_of(j->modules[i]);
        if (rank == own && i != index)
            return NULL;
        const uint32_t distance = is_after ? rank - own : own - rank;
        if (!rank || rank == own || (rank > own) != is_after || distance > least)
            continue;
        nearest = distance < least ? j->modules[i] : NULL;
        least = distance;
    }
    return nearest;
}

static void write_stage(const burin_translation_job *j, uint32_t index, burin_translation *out)
{
    burin_context *context = j->context;
    burin_module *m = j->modules[index];
    const burin_dxil_request request = {
        .target = &j->options.target,
        .entry = burin_single_entry_point(m, BURIN_ANY_MODEL),
        .max_model = j->options.target.shader_model,
        .exact_floats = j->passes[index]->exact_floats,
        .output = &context->output,
        .registers = &context->dxil->registers,
        .module_index = index,
        .state = j->options.state,
        .producer = neighbour_of(j, index, false),
        .consumer = neighbour_of(j, index, true),
        .warning = context->dxil->warning,
    };
    burin_dxil_output output;
    if (!burin_write_dxil(m, &request, &output))
        return;
    *out = (burin_translation){output.bytes, output.size};
    context->dxil->modules[index].output = output;
}

void burin_write_dxil_stages(const burin_translation_job *j, burin_reflection *root,
                             burin_translation *out)
{
    (void)root;
    const burin_arena_mark mark = j->context->scratch.top;
    burin_dxil_registers *registers = &j->context->dxil->registers;
    bool is_well =
        plan_registers(j) || (registers->culprit && burin_stage_is_well(j, registers->culprit - 1));
    for (uint32_t i = 0; i < j->count && is_well; i++) {
        write_stage(j, i, &out[i]);
        is_well = burin_stage_is_well(j, i);
    }
    if (is_well)
        burin_dxil_lay_out_root(registers);
    burin_arena_release(&j->context->scratch, mark);
}
