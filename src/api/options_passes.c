/* Sets the list of passes. This has a file to itself because it brings every pass into a program
 * that links statically. */
#include "api/options.h"
#include "pipeline/pass_list.h"

#include <string.h>

burin_status burin_options_set_passes(burin_options *options, const char *passes)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    char *copy = passes ? burin_copy_for_options(options, passes, strlen(passes)) : NULL;
    if (passes && !copy)
        return BURIN_ERROR_OUT_OF_MEMORY;
    burin_release_from_options(options, options->passes);
    options->passes = copy;
    options->steps = &burin_steps_for_options;
    options->run_list = burin_run_list;
    return BURIN_OK;
}
