/* The public calls that describe a target. */
#include "target/target.h"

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
    burin_target model;
    if (!burin_init_built_in_target(&model, built_in) || !chosen.allocate || !chosen.release)
        return BURIN_ERROR_INVALID_ARGUMENT;
    *target = chosen.allocate(chosen.user, sizeof **target);
    if (!*target)
        return BURIN_ERROR_OUT_OF_MEMORY;
    **target = model;
    (*target)->allocator = chosen;
    return BURIN_OK;
}

void burin_target_destroy(burin_target *target)
{
    if (target)
        target->allocator.release(target->allocator.user, target);
}
