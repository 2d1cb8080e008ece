/* Gives options the steps that a target needs. */
#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"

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
    if (options->target.api == BURIN_API_D3D12 && options->target.machine)
        options->lower = burin_lower_for_d3d12;
}
