/* Sets the target. This has a file to itself because it brings all lowering into a program that
 * links statically. */
#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"

burin_status burin_options_set_target(burin_options *options, const burin_target *target)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    options->has_target = target;
    options->target = target ? *target : burin_plain_vulkan;
    options->steps = &burin_steps_for_options;
    options->adapt = burin_adapt_to_device;
    options->prepare_for_machine = burin_prepare_for_machine;
    options->lower = options->target.machine ? burin_lower_to_machine : burin_lower_for_target;
    return BURIN_OK;
}
