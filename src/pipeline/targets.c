/* Gives options the steps that a target needs. */
#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"

/* Takes away what Direct3D has only from a later model, so that passes replace it. */
static void fit_to_shader_model(burin_target *target)
{
    enum {
        MODEL_OF_16_BITS = 2,
        MODEL_OF_PACKED_DOT = 4,
        MODEL_OF_DYNAMIC_OFFSETS = 7,
        INTEGER_16 = 2,
        FLOAT_16 = 1,
        ACCESS_16 = 2
    };
    if (target->shader_model < MODEL_OF_DYNAMIC_OFFSETS)
        target->lacks_texturing |= BURIN_TEXTURING_DYNAMIC_OFFSETS;
    if (target->shader_model < MODEL_OF_PACKED_DOT)
        target->features &= ~BURIN_FEATURE_BIT(PACKED_DOT);
    if (target->shader_model >= MODEL_OF_16_BITS)
        return;
    target->integer_widths &= ~(uint32_t)INTEGER_16;
    target->float_widths &= ~(uint32_t)FLOAT_16;
    target->storage_accesses &= ~(uint32_t)ACCESS_16;
    target->shared_accesses &= ~(uint32_t)ACCESS_16;
    target->scratch_accesses &= ~(uint32_t)ACCESS_16;
}

void burin_use_target(burin_options *options, const burin_target *target)
{
    options->has_target = target;
    options->target = target ? *target : burin_plain_vulkan;
    options->steps = &burin_steps_for_options;
    options->adapt = burin_adapt_to_device;
    options->prepare_for_machine = burin_prepare_for_machine;
    options->lower = options->target.machine ? burin_lower_to_machine : burin_lower_for_target;
    if (options->target.api && !options->target.machine) {
        options->binding_steps = &burin_binding_map_steps;
        options->lower = burin_lower_for_webgpu;
    }
    if (options->target.api == BURIN_API_D3D12 && options->target.machine) {
        fit_to_shader_model(&options->target);
        options->lower = burin_lower_for_d3d12;
    }
}
