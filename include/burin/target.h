/* Describes the hardware that a shader is lowered for. docs/targets.md lists the keys. */
#ifndef BURIN_TARGET_H
#define BURIN_TARGET_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burin_target burin_target;

/* Starts from a built-in target, such as "portable"; NULL means "vulkan". The allocator is copied;
 * NULL means malloc. On failure `*target` is NULL. */
BURIN_API burin_status burin_target_create(const burin_allocator *allocator, const char *built_in,
                                           burin_target **target);
BURIN_API void burin_target_destroy(burin_target *target);

/* The value is written as a pass's option is: "4", "on", "32+64", "none". One that does not suit
 * the key is BURIN_ERROR_INVALID_ARGUMENT, and changes nothing. */
BURIN_API burin_status burin_target_set(burin_target *target, const char *key, const char *value);

/* Calls that take these options then lower what the target lacks, after optimising; what cannot be
 * lowered is BURIN_ERROR_UNSUPPORTED. A list of passes runs as it is, and only consults the target.
 * The target is copied; NULL takes it away. */
BURIN_API burin_status burin_options_set_target(burin_options *options, const burin_target *target);

#ifdef __cplusplus
}
#endif

#endif
