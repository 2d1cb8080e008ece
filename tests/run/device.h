/* A lavapipe device, with the one set of resources that every test shader uses. */
#ifndef BURIN_TESTS_DEVICE_H
#define BURIN_TESTS_DEVICE_H

#include <vulkan/vulkan.h>

enum {
    TARGET_SIDE = 8,
    TEXTURE_SIDE = 2,
    TEXTURE_COUNT = 4,
    TEXEL_BYTES = 16,
    /* Each buffer is as large as the target. */
    BUFFER_BYTES = TARGET_SIDE * TARGET_SIDE * TEXEL_BYTES,
};

#define TEXEL_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

/* Images are linear and mapped, so nothing is ever copied on the device. */
typedef struct {
    VkImage image;
    VkImageView view;
    char *texels;
    size_t row_pitch;
} mapped_image;

typedef struct {
    VkDevice handle;
    VkQueue queue;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkDescriptorSet descriptors;
    uint32_t host_memory_type;
    void *source;                         /* binding 0 */
    void *result;                         /* binding 1 */
    mapped_image textures[TEXTURE_COUNT]; /* binding 2 */
    mapped_image target;
} device;

_Noreturn void fail(const char *message);
void require_success(VkResult result, const char *call);
#define CHECK(call) require_success(call, #call)

/* The device lasts as long as the process. */
void open_device(device *gpu);

void begin_commands(const device *gpu);
/* Returns when the host can read what the commands wrote. */
void run_commands(const device *gpu);

#endif
