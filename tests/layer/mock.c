#include "mock.h"

#include <dlfcn.h>
#include <string.h>

mock driver;
VkDevice device;

/* A handle's first word is the loader's table, by which the layer knows it. */
static void *instance_object = &instance_object;
static void *physical_object = &instance_object;
static void *device_object = &device_object;
static char letters[] = "OP?";

static void *library;
static VkNegotiateLayerInterface layer;

static char *letter_of(const void *code, size_t size)
{
    const size_t count = size / sizeof(uint32_t);
    if (size % sizeof(uint32_t) == 0 && has_words(driver.original, code, count))
        return &letters[0];
    return &letters[has_words(driver.optimised, code, count) ? 1 : 2];
}

static void see(const char *letter)
{
    const size_t length = strlen(driver.seen);
    assert_true(length + 1 < sizeof driver.seen);
    driver.seen[length] = *letter;
    driver.seen[length + 1] = '\0';
}

/* An object's handle is the address of its letter. */
static char *create_object(const void *code, size_t size)
{
    char *letter = letter_of(code, size);
    if (*letter == 'P' && driver.shaders_taken == 0)
        return NULL;
    driver.shaders_taken -= *letter == 'P';
    driver.live_objects++;
    return letter;
}

static VkResult create_module(VkDevice owner, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    (void)owner, (void)allocator;
    assert_null(info->pNext);
    *made = (VkShaderModule)create_object(info->pCode, info->codeSize);
    return *made ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

static void destroy_module(VkDevice owner, VkShaderModule gone,
                           const VkAllocationCallbacks *allocator)
{
    (void)owner, (void)allocator;
    driver.live_objects -= gone != VK_NULL_HANDLE;
}

static void destroy_shader(VkDevice owner, VkShaderEXT gone, const VkAllocationCallbacks *allocator)
{
    destroy_module(owner, (VkShaderModule)gone, allocator);
}

static VkResult create_shaders(VkDevice owner, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               const VkAllocationCallbacks *allocator, VkShaderEXT *made)
{
    (void)owner, (void)allocator;
    VkResult result = VK_SUCCESS;
    driver.seen[0] = '\0';
    for (uint32_t i = 0; i < count; i++) {
        made[i] = (VkShaderEXT)create_object(infos[i].pCode, infos[i].codeSize);
        if (made[i])
            see((const char *)made[i]);
        else
            result = VK_ERROR_UNKNOWN;
    }
    return result;
}

static void identify(VkDevice owner, const VkShaderModuleCreateInfo *info,
                     VkShaderModuleIdentifierEXT *identifier)
{
    (void)owner;
    identifier->identifier[0] = (uint8_t)*letter_of(info->pCode, info->codeSize);
}

static void see_stages(const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const VkShaderModuleCreateInfo *code = stages[i].pNext;
        while (!stages[i].module && code->sType != VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
            code = code->pNext;
        see(stages[i].module ? (const char *)stages[i].module
                             : letter_of(code->pCode, code->codeSize));
    }
}

static VkResult create_compute(VkDevice owner, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    (void)owner, (void)cache, (void)allocator, (void)made;
    for (uint32_t i = 0; i < count; i++)
        see_stages(&infos[i].stage, 1);
    return VK_SUCCESS;
}

static VkResult create_graphics(VkDevice owner, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    (void)owner, (void)cache, (void)allocator, (void)made;
    for (uint32_t i = 0; i < count; i++)
        if (!infos[i].pNext)
            see_stages(infos[i].pStages, infos[i].stageCount);
    return VK_PIPELINE_COMPILE_REQUIRED;
}

static VkResult create_ray_tracing(VkDevice owner, VkDeferredOperationKHR deferred,
                                   VkPipelineCache cache, uint32_t count,
                                   const VkRayTracingPipelineCreateInfoKHR *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    (void)owner, (void)cache, (void)allocator, (void)made;
    for (uint32_t i = 0; i < count; i++)
        see_stages(infos[i].pStages, infos[i].stageCount);
    return deferred ? VK_OPERATION_DEFERRED_KHR : VK_SUCCESS;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *made)
{
    (void)allocator;
    assert_null(((const VkLayerInstanceCreateInfo *)info->pNext)->u.pLayerInfo);
    *made = (VkInstance)&instance_object;
    return VK_SUCCESS;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *made)
{
    (void)physical, (void)allocator;
    assert_null(((const VkLayerDeviceCreateInfo *)info->pNext)->u.pLayerInfo);
    *made = (VkDevice)&device_object;
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance gone, const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    assert_ptr_equal(gone, &instance_object);
}

static void destroy_device(VkDevice gone, const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    assert_ptr_equal(gone, device);
    device = VK_NULL_HANDLE;
}

static PFN_vkVoidFunction find_device_call(VkDevice owner, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } calls[] = {
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkDestroyDevice", (PFN_vkVoidFunction)destroy_device},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkDestroyShaderModule", (PFN_vkVoidFunction)destroy_module},
        {"vkCreateShadersEXT", (PFN_vkVoidFunction)create_shaders},
        {"vkDestroyShaderEXT", (PFN_vkVoidFunction)destroy_shader},
        {"vkGetShaderModuleCreateInfoIdentifierEXT", (PFN_vkVoidFunction)identify},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_compute},
        {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_graphics},
        {"vkCreateRayTracingPipelinesKHR", (PFN_vkVoidFunction)create_ray_tracing},
    };
    (void)owner;
    if (!driver.has_extensions && (strstr(name, "EXT") || strstr(name, "KHR")))
        return NULL;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(calls[i].name, name) == 0)
            return calls[i].function;
    return NULL;
}

static PFN_vkVoidFunction find_instance_call(VkInstance instance, const char *name)
{
    (void)instance;
    return find_device_call(VK_NULL_HANDLE, name);
}

#define INSTANCE_CALL(name)                                                                        \
    ((PFN_##name)layer.pfnGetInstanceProcAddr((VkInstance)&instance_object, #name))

void open_layer(void)
{
    library = dlopen(LAYER, RTLD_NOW);
    assert_non_null(library);
    const void *symbol = dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion");
    PFN_vkNegotiateLoaderLayerInterfaceVersion negotiate = NULL;
    memcpy(&negotiate, &symbol, sizeof negotiate);
    layer.loaderLayerInterfaceVersion = CURRENT_LOADER_LAYER_INTERFACE_VERSION;
    assert_int_equal(negotiate(&layer), VK_SUCCESS);

    VkInstance instance = VK_NULL_HANDLE;
    VkLayerInstanceCreateInfo instance_link = {
        .sType = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerInstanceLink){.pfnNextGetInstanceProcAddr = find_instance_call}};
    const VkInstanceCreateInfo instance_info = {.pNext = &instance_link};
    assert_int_equal(INSTANCE_CALL(vkCreateInstance)(&instance_info, NULL, &instance), VK_SUCCESS);

    VkLayerDeviceCreateInfo device_link = {
        .sType = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerDeviceLink){NULL, find_instance_call, find_device_call}};
    const VkDeviceCreateInfo device_info = {.pNext = &device_link};
    assert_int_equal(INSTANCE_CALL(vkCreateDevice)((VkPhysicalDevice)&physical_object, &device_info,
                                                   NULL, &device),
                     VK_SUCCESS);
}

void close_layer(void)
{
    CALL(vkDestroyDevice)(device, NULL);
    assert_null(device);
    INSTANCE_CALL(vkDestroyInstance)((VkInstance)&instance_object, NULL);
    dlclose(library);
}

PFN_vkVoidFunction find_call(const char *name)
{
    return layer.pfnGetDeviceProcAddr(device, name);
}
