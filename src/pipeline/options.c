#include "pipeline/context.h"

#include <string.h>

burin_options *burin_options_create(const burin_allocator *allocator)
{
    burin_allocator chosen = burin_allocator_or_default(allocator);
    if (!chosen.allocate || !chosen.release)
        return NULL;
    burin_options *options = chosen.allocate(chosen.user, sizeof *options);
    if (options)
        *options = (burin_options){.allocator = chosen};
    return options;
}

void burin_options_destroy(burin_options *options)
{
    if (!options)
        return;
    burin_options_set_passes(options, NULL);
    options->allocator.release(options->allocator.user, options);
}

burin_status burin_options_set(burin_options *options, burin_option option, bool on)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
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
    default:
        return BURIN_ERROR_INVALID_ARGUMENT;
    }
}

burin_status burin_options_set_passes(burin_options *options, const char *passes)
{
    if (!options)
        return BURIN_ERROR_INVALID_ARGUMENT;
    const burin_allocator *allocator = &options->allocator;
    char *copy = NULL;
    if (passes) {
        size_t size = strlen(passes) + 1;
        copy = allocator->allocate(allocator->user, size);
        if (!copy)
            return BURIN_ERROR_OUT_OF_MEMORY;
        memcpy(copy, passes, size);
    }
    if (options->passes)
        allocator->release(allocator->user, options->passes);
    options->passes = copy;
    return BURIN_OK;
}
