/* Describes the hardware that a shader is lowered for. docs/targets.md lists the keys. */
#ifndef BURIN_TARGET_H
#define BURIN_TARGET_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burin_target burin_target;

/* Creates a copy of the built-in target called `built_in`, such as "portable", and stores it in
 * `*target`. A NULL name means "vulkan". The allocator is copied, and NULL means malloc. On failure
 * `*target` is NULL. */
BURIN_API burin_status burin_target_create(const burin_allocator *allocator, const char *built_in,
                                           burin_target **target);

/* Frees a target. Does nothing for NULL. */
BURIN_API void burin_target_destroy(burin_target *target);

/* Sets one key of the target. The value is written like a pass's option: "4", "on", "32+64" or
 * "none". An unknown key or an unsuitable value gives BURIN_ERROR_INVALID_ARGUMENT, and changes
 * nothing. */
BURIN_API burin_status burin_target_set(burin_target *target, const char *key, const char *value);

/* Sets the target. Calls that take these options then optimise, and lower what the target lacks;
 * they return BURIN_ERROR_UNSUPPORTED for what cannot be lowered. A list of passes runs as it is,
 * and only consults the target. The target is copied, and NULL removes it. */
BURIN_API burin_status burin_options_set_target(burin_options *options, const burin_target *target);

#ifdef __cplusplus
}
#endif

#endif
