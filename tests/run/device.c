/* Opens lavapipe with every feature it has, and creates the resources of device.h. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAXIMUM_DEVICES = 16, MAXIMUM_EXTENSIONS = 512 };

_Noreturn void fail(const char *message)
{
    fprintf(stderr, "vulkan_runner: %s\n", message);
    exit(EXIT_FAILURE);
}

void require_success(VkResult result, const char *call)
{
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "vulkan_runner: error %d from %s\n", (int)result, call);
    exit(EXIT_FAILURE);
}

void read_bytes(void *into, size_t count)
{
    if (fread(into, 1, count, stdin) != count)
        fail("a job ends early");
}

void write_bytes(const void *from, size_t count)
{
    if (fwrite(from, 1, count, stdout) != count)
        fail("cannot write a result");
}

void read_image(const mapped_image *image, size_t side)
{
    for (size_t y = 0; y < side; y++)
        read_bytes(image->texels + y * image->row_pitch, side * TEXEL_BYTES);
}

void write_image(const mapped_image *image, size_t side)
{
    for (size_t y = 0; y < side; y++)
        write_bytes(image->texels + y * image->row_pitch, side * TEXEL_BYTES);
}

static VkInstance create_instance(PFN_vkDebugUtilsMessengerCallbackEXT on_error, void *user)
{
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledLayerCount = on_error != NULL,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = on_error != NULL,
        .ppEnabledExtensionNames = &extension,
    };
    VkInstance instance;
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        fail("the validation layer is missing; Debian has it in vulkan-validationlayers");
    if (result < 0 || !on_error)
        return result < 0 ? VK_NULL_HANDLE : instance;

    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_error,
        .pUserData = user,
    };
    PFN_vkCreateDebugUtilsMessengerEXT listen =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    CHECK(listen(instance, &listener, NULL, &messenger));
    return instance;
}

static VkPhysicalDevice find_lavapipe(VkInstance instance)
{
    VkPhysicalDevice devices[MAXIMUM_DEVICES];
    uint32_t count = MAXIMUM_DEVICES;
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, devices) < 0)
        count = 0;

    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.vendorID == VK_VENDOR_ID_MESA &&
            properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            return devices[i];
    }
    fail("lavapipe is missing; Debian has it in mesa-vulkan-drivers");
}

static uint32_t find_host_memory(VkPhysicalDevice physical)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
            return i;
    fail("the device has no host-coherent memory");
}

static bool has_extension(VkPhysicalDevice physical, const char *name)
{
    static VkExtensionProperties extensions[MAXIMUM_EXTENSIONS];
    uint32_t count = MAXIMUM_EXTENSIONS;
    CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    return false;
}

static void create_device(device *gpu, VkPhysicalDevice physical)
{
    const char *extensions[] = {
        VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME,    VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
        VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME, VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME,
        VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME,  VK_EXT_MESH_SHADER_EXTENSION_NAME};
    const uint32_t last = sizeof extensions / sizeof *extensions - 1;
    gpu->has_mesh_shaders = has_extension(physical, extensions[last]);
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
    };
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
        .pNext = gpu->has_mesh_shaders ? &mesh : NULL,
    };
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_sums = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        .pNext = &feedback,
    };
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT float_extremes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
        .pNext = &float_sums,
    };
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &float_extremes,
    };
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features13,
    };
    VkPhysicalDeviceVulkan11Features features11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &features12,
    };
    VkPhysicalDeviceFeatures2 features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
        .pNext = &features11,
    };
    vkGetPhysicalDeviceFeatures2(physical, &features);

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = last + gpu->has_mesh_shaders,
        .ppEnabledExtensionNames = extensions,
    };
    CHECK(vkCreateDevice(physical, &info, NULL, &gpu->handle));
    vkGetDeviceQueue(gpu->handle, 0, 0, &gpu->queue);
    gpu->physical = physical;
    gpu->host_memory_type = find_host_memory(physical);
}

static void create_commands(device *gpu)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
    };
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandBufferCount = 1,
    };
    CHECK(vkCreateCommandPool(gpu->handle, &pool, NULL, &info.commandPool));
    CHECK(vkAllocateCommandBuffers(gpu->handle, &info, &gpu->commands));
}

static void create_descriptors(device *gpu)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, TEXTURE_COUNT, VK_SHADER_STAGE_ALL, NULL},
        {3, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {4, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT, NULL},
        {5, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, PLANE_COUNT, VK_SHADER_STAGE_ALL, NULL},
    };
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = sizeof bindings / sizeof *bindings,
        .pBindings = bindings,
    };
    CHECK(vkCreateDescriptorSetLayout(gpu->handle, &set_info, NULL, &gpu->set_layout));

    const VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &gpu->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &pushed,
    };
    CHECK(vkCreatePipelineLayout(gpu->handle, &layout, NULL, &gpu->layout));

    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, TEXTURE_COUNT + PLANE_COUNT},
    };
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = sizeof sizes / sizeof *sizes,
        .pPoolSizes = sizes,
    };
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pSetLayouts = &gpu->set_layout,
    };
    CHECK(vkCreateDescriptorPool(gpu->handle, &pool, NULL, &set.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->handle, &set, &gpu->descriptors));
}

void *allocate_mapped(const device *gpu, VkDeviceSize size, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = size,
        .memoryTypeIndex = gpu->host_memory_type,
    };
    void *mapped;
    CHECK(vkAllocateMemory(gpu->handle, &info, NULL, memory));
    CHECK(vkMapMemory(gpu->handle, *memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return mapped;
}

VkBuffer create_buffer(const device *gpu, void **mapped)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT,
    };
    VkBuffer buffer;
    CHECK(vkCreateBuffer(gpu->handle, &info, NULL, &buffer));

    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    vkGetBufferMemoryRequirements(gpu->handle, buffer, &needs);
    *mapped = allocate_mapped(gpu, needs.size, &memory);
    CHECK(vkBindBufferMemory(gpu->handle, buffer, memory, 0));
    return buffer;
}

static void bind_buffer(const device *gpu, uint32_t binding, VkDescriptorType type, VkBuffer buffer)
{
    VkDescriptorBufferInfo descriptor = {.buffer = buffer, .range = VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = gpu->descriptors,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &descriptor,
    };
    vkUpdateDescriptorSets(gpu->handle, 1, &write, 0, NULL);
}

static void enter_general_layout(const device *gpu, VkImage image, VkImageSubresourceRange range)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image,
        .subresourceRange = range,
    };
    begin_commands(gpu);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    run_commands(gpu);
}

static mapped_image create_image(const device *gpu, VkFormat format, uint32_t side,
                                 VkImageUsageFlags usage, VkSampleCountFlagBits samples)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {side, side, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = samples,
        .tiling = samples == 1 ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
        .usage = usage,
    };
    mapped_image made;
    CHECK(vkCreateImage(gpu->handle, &info, NULL, &made.image));

    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    vkGetImageMemoryRequirements(gpu->handle, made.image, &needs);
    made.texels = allocate_mapped(gpu, needs.size, &memory);
    CHECK(vkBindImageMemory(gpu->handle, made.image, memory, 0));

    VkImageSubresource colour = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubresourceLayout layout = {0};
    if (samples == 1)
        vkGetImageSubresourceLayout(gpu->handle, made.image, &colour, &layout);
    made.texels += layout.offset;
    made.row_pitch = layout.rowPitch;

    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    CHECK(vkCreateImageView(gpu->handle, &view, NULL, &made.view));
    enter_general_layout(gpu, made.image, view.subresourceRange);
    return made;
}

mapped_image create_image_in(const device *gpu, VkFormat format, VkImageUsageFlags usage)
{
    return create_image(gpu, format, TARGET_SIDE, usage, 1);
}

char *texel_at(const mapped_image *image, size_t index, size_t bytes)
{
    return image->texels + index / TARGET_SIDE * image->row_pitch + index % TARGET_SIDE * bytes;
}

static void bind_images(const device *gpu, uint32_t binding, const mapped_image *images,
                        uint32_t count, const VkSamplerCreateInfo *sampling)
{
    VkSampler sampler;
    CHECK(vkCreateSampler(gpu->handle, sampling, NULL, &sampler));
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorImageInfo image = {sampler, images[i].view, VK_IMAGE_LAYOUT_GENERAL};
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = gpu->descriptors,
            .dstBinding = binding,
            .dstArrayElement = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
            .pImageInfo = &image,
        };
        vkUpdateDescriptorSets(gpu->handle, 1, &write, 0, NULL);
    }
}

static uint32_t plane_side(int plane)
{
    return plane ? LUMA_SIDE / 2 : LUMA_SIDE;
}

static void bind_new_textures(device *gpu)
{
    VkSamplerCreateInfo sampling = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    for (int i = 0; i < TEXTURE_COUNT; i++)
        gpu->textures[i] =
            create_image(gpu, TEXEL_FORMAT, TEXTURE_SIDE, VK_IMAGE_USAGE_SAMPLED_BIT, 1);
    bind_images(gpu, 2, gpu->textures, TEXTURE_COUNT, &sampling);

    sampling.magFilter = sampling.minFilter = VK_FILTER_LINEAR;
    sampling.addressModeU = sampling.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    for (int i = 0; i < PLANE_COUNT; i++)
        gpu->planes[i] =
            create_image(gpu, TEXEL_FORMAT, plane_side(i), VK_IMAGE_USAGE_SAMPLED_BIT, 1);
    bind_images(gpu, 5, gpu->planes, PLANE_COUNT, &sampling);
}

void fill_planes(const device *gpu)
{
    const char *texels = gpu->source;
    for (int i = 0; i < PLANE_COUNT; i++) {
        const size_t row_bytes = (size_t)plane_side(i) * TEXEL_BYTES;
        for (size_t y = 0; y < plane_side(i); y++, texels += row_bytes)
            memcpy(gpu->planes[i].texels + y * gpu->planes[i].row_pitch, texels, row_bytes);
    }
}

void begin_commands(const device *gpu)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(gpu->commands, &info));
}

void run_commands(const device *gpu)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(gpu->commands));

    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &gpu->commands,
    };
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}

void begin_with(const device *gpu, VkPipelineBindPoint point, VkPipeline pipeline)
{
    begin_commands(gpu);
    vkCmdBindPipeline(gpu->commands, point, pipeline);
    vkCmdBindDescriptorSets(gpu->commands, point, gpu->layout, 0, 1, &gpu->descriptors, 0, NULL);
    if (gpu->gallery)
        vkCmdBindDescriptorSets(gpu->commands, point, gpu->layout, 1, 1, &gpu->gallery, 0, NULL);
    vkCmdPushConstants(gpu->commands, gpu->layout, VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES,
                       (const char *)gpu->source + BUFFER_BYTES - PUSHED_BYTES);
}

void open_device(device *gpu, PFN_vkDebugUtilsMessengerCallbackEXT on_error, void *user)
{
    *gpu = (device){0};
    create_device(gpu, find_lavapipe(create_instance(on_error, user)));
    create_commands(gpu);
    create_descriptors(gpu);
    VkBuffer source = create_buffer(gpu, &gpu->source);
    gpu->result_buffer = create_buffer(gpu, &gpu->result);
    bind_buffer(gpu, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, source);
    bind_buffer(gpu, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, gpu->result_buffer);
    bind_buffer(gpu, 3, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, source);
    bind_buffer(gpu, 4, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, source);
    bind_new_textures(gpu);
    gpu->target =
        create_image(gpu, TEXEL_FORMAT, TARGET_SIDE, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 1);
    gpu->multisampled =
        create_image(gpu, TEXEL_FORMAT, TARGET_SIDE, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 4);
}
