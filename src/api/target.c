/* The public calls that describe a target. */
#include "target/target.h"

#include <string.h>

burin_status burin_target_set(burin_target *target, const char *key, const char *value)
{
    return target && key && value && burin_set_target_key(target, key, value)
               ? BURIN_OK
               : BURIN_ERROR_INVALID_ARGUMENT;
}

burin_status burin_target_create(const burin_allocator *allocator, const char *built_in,
                                 burin_target **target)
{
    if (!target)
        return BURIN_ERROR_INVALID_ARGUMENT;
    *target = NULL;
    const burin_allocator chosen = burin_allocator_or_default(allocator);
    const burin_built_in_target *model = burin_built_in_targets;
    while (built_in && model->name && strcmp(model->name, built_in) != 0)
        model++;
    if (!model->name || !chosen.allocate || !chosen.release)
        return BURIN_ERROR_INVALID_ARGUMENT;
    *target = chosen.allocate(chosen.user, sizeof **target);
    if (!*target)
        return BURIN_ERROR_OUT_OF_MEMORY;
    **target = burin_plain_vulkan;
    (*target)->allocator = chosen;
    for (const char *const *setting = model->settings; *setting; setting += 2)
        burin_target_set(*target, setting[0], setting[1]);
    return BURIN_OK;
}

void burin_target_destroy(burin_target *target)
{
    if (target)
        target->allocator.release(target->allocator.user, target);
}
