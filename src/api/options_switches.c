/* The public calls that set switches and state. */
#include "pipeline/context.h"
#include "pipeline/linker.h"
#include "pipeline/resources.h"

burin_status burin_options_set(burin_options *options, burin_option option, bool on)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    options->steps = &burin_steps_for_options;
    options->adapt = burin_adapt_to_device;
    switch (option) {
    case BURIN_OPTION_SMALL:
        options->small = on;
        return BURIN_OK;
    case BURIN_OPTION_TRIM:
        options->trim = on;
        return BURIN_OK;
    case BURIN_OPTION_STRIP_DEBUG:
        options->strip_debug = on;
        return BURIN_OK;
    case BURIN_OPTION_EXACT_FLOATS:
        options->exact_floats = on;
        return BURIN_OK;
    case BURIN_OPTION_FREEZE:
        options->freeze = on;
        return BURIN_OK;
    case BURIN_OPTION_FLIP_Y:
        options->flips_y = on;
        return BURIN_OK;
    case BURIN_OPTION_DEPTH_ZERO_TO_ONE:
        options->narrows_depth = on;
        return BURIN_OK;
    case BURIN_OPTION_DEPTH_MINUS_ONE_TO_ONE:
        options->widens_depth = on;
        return BURIN_OK;
    default:
        return BURIN_ERROR_INVALID_ARGUMENT;
    }
}

burin_status burin_options_set_pipeline(burin_options *options, const burin_pipeline *pipeline)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    options->state = pipeline ? &pipeline->state : NULL;
    return BURIN_OK;
}
