/* A lavapipe device, with the one set of resources that every test shader uses. */
#ifndef BURIN_TESTS_DEVICE_H
#define BURIN_TESTS_DEVICE_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum {
    TARGET_SIDE = 8,
    TEXTURE_SIDE = 2,
    TEXTURE_COUNT = 4,
    PLANE_COUNT = 3,
    LUMA_SIDE = 4, /* The other planes have half of it. */
    TEXEL_BYTES = 16,
    PUSHED_BYTES = 64,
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
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet descriptors;
    VkDescriptorSet gallery; /* Set 1, once gallery.h has made it. */
    uint32_t host_memory_type;
    void *source;                         /* bindings 0, 3 and, for vertex shaders only, 4 */
    void *result;                         /* binding 1 */
    mapped_image textures[TEXTURE_COUNT]; /* binding 2 */
    mapped_image planes[PLANE_COUNT];     /* binding 5, filtered and clamped */
    mapped_image target;
    mapped_image multisampled; /* Its texels cannot be read. */
    VkBuffer result_buffer;
    bool has_mesh_shaders;
} device;

_Noreturn void fail(const char *message);
void require_success(VkResult result, const char *call);
#define CHECK(call) require_success(call, #call)

/* From standard input, and to standard output. */
void read_bytes(void *into, size_t count);
void write_bytes(const void *from, size_t count);
void read_image(const mapped_image *image, size_t side);
void write_image(const mapped_image *image, size_t side);

/* Gives the planes the first texels of the source buffer, one after another. */
void fill_planes(const device *gpu);

/* The device lasts as long as the process. With `on_error` it runs under the validation layer. */
void open_device(device *gpu, PFN_vkDebugUtilsMessengerCallbackEXT on_error, void *user);

void *allocate_mapped(const device *gpu, VkDeviceSize size, VkDeviceMemory *memory);
VkBuffer create_buffer(const device *gpu, void **mapped);

/* An image as large as the target, and where its texels are, counting row by row. */
mapped_image create_image_in(const device *gpu, VkFormat format, VkImageUsageFlags usage);
char *texel_at(const mapped_image *image, size_t index, size_t bytes);

void begin_commands(const device *gpu);
void begin_with(const device *gpu, VkPipelineBindPoint point, VkPipeline pipeline);
/* Returns when the host can read what the commands wrote. */
void run_commands(const device *gpu);

#endif
