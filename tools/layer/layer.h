/* VK_LAYER_BURIN_optimize: what its files share. */
#ifndef BURIN_LAYER_LAYER_H
#define BURIN_LAYER_LAYER_H

#include "shader_object.h"

#include <stdbool.h>

#define LAYER_NAME "VK_LAYER_BURIN_optimize"

/* The calls that the layer takes over, if the device has them. */
#define LAYER_HOOKS(X)                                                                             \
    X(CreateShaderModule)                                                                          \
    X(GetShaderModuleCreateInfoIdentifierEXT)                                                      \
    X(CreateShadersEXT)                                                                            \
    X(CreateComputePipelines)                                                                      \
    X(CreateGraphicsPipelines)                                                                     \
    X(CreateRayTracingPipelinesKHR)

#define LAYER_DEVICE_CALLS(X)                                                                      \
    LAYER_HOOKS(X) X(GetDeviceProcAddr) X(DestroyDevice) X(DestroyShaderModule) X(DestroyShaderEXT)

/* A dispatch table: the functions of the next layer, or of the driver. */
typedef struct device_calls {
#define MEMBER(name) PFN_vk##name name;
    LAYER_DEVICE_CALLS(MEMBER)
#undef MEMBER
} device_calls;

/* Returns the dispatch table of the next layer for a device. */
const device_calls *layer_calls_of(VkDevice device);

/* The layer's own versions of the calls in LAYER_HOOKS. */
extern const device_calls layer_hooks;

/* Optimises a shader. Returns a copy that the caller frees, and sets `*size` to its size in bytes.
 * On any failure it logs why, leaves `*size` alone, and returns NULL. */
uint32_t *layer_optimize(const void *code, size_t *size);

/* Logs that a shader goes to the driver as it came. */
void layer_pass_through(const void *code, size_t size, const char *reason);

#endif
