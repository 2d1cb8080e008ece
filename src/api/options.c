/* Creates and destroys options. The setters are in other files, since each brings more of the
 * library into a program that links statically. */
#include "api/options.h"

#include <string.h>

void burin_release_from_options(const burin_options *options, void *memory)
{
    if (memory)
        options->allocator.release(options->allocator.user, memory);
}

char *burin_copy_for_options(const burin_options *options, const char *text, size_t length)
{
    char *copy = options->allocator.allocate(options->allocator.user, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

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
    burin_options_clear_constants(options);
    burin_release_from_options(options, options->settings);
    burin_release_from_options(options, options->passes);
    burin_release_from_options(options, options);
}

void burin_release_setting(const burin_options *options, const burin_setting *setting)
{
    burin_release_from_options(options, setting->name);
    burin_release_from_options(options, setting->text);
}

void burin_options_clear_constants(burin_options *options)
{
    while (options && options->setting_count)
        burin_release_setting(options, &options->settings[--options->setting_count]);
}
