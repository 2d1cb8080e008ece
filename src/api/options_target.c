/* Sets the target. This has a file to itself because it brings all lowering into a program that
 * links statically. */
#include "pipeline/context.h"
#include "pipeline/orders.h"

burin_status burin_options_set_target(burin_options *options, const burin_target *target)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_use_target(options, target);
    return BURIN_OK;
}
