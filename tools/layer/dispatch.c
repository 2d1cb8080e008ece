/* Dispatch tables. The layer remembers the next link for each instance and
 * device, and hands on every call that has nothing to do with shaders. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { INTERFACE_VERSION = 2 };

typedef struct chain {
    struct chain *next;
    const void *key;
    VkInstance instance;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkDestroyInstance DestroyInstance;
    device_calls calls;
} chain;

static chain *chains;
static pthread_mutex_t chains_lock = PTHREAD_MUTEX_INITIALIZER;

/* The loader's table, which a physical device shares with its instance. */
static const void *key_of(const void *handle)
{
    return *(const void *const *)handle;
}

static void remember(chain *link, const void *handle)
{
    link->key = key_of(handle);
    pthread_mutex_lock(&chains_lock);
    link->next = chains;
    chains = link;
    pthread_mutex_unlock(&chains_lock);
}

static chain *look_up(const void *handle, bool forgets)
{
    pthread_mutex_lock(&chains_lock);
    chain **place = &chains;
    while (*place && (*place)->key != key_of(handle))
        place = &(*place)->next;
    chain *found = *place;
    if (found && forgets)
        *place = found->next;
    pthread_mutex_unlock(&chains_lock);
    return found;
}

const device_calls *layer_calls_of(VkDevice device)
{
    return &look_up(device, false)->calls;
}

/* The loader's structure that leads to the next layer. Both kinds begin alike. */
static void *find_link(const void *next, VkStructureType type)
{
    const VkLayerDeviceCreateInfo *info = next;
    while (info && (info->sType != type || info->function != VK_LAYER_LINK_INFO))
        info = info->pNext;
    return (void *)info;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    VkLayerInstanceCreateInfo *loader =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!loader)
        return VK_ERROR_INITIALIZATION_FAILED;
    const PFN_vkGetInstanceProcAddr find = loader->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    loader->u.pLayerInfo = loader->u.pLayerInfo->pNext;
    const PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    chain *link = calloc(1, sizeof *link);
    const VkResult result = link ? create(info, allocator, instance) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free(link);
        return result;
    }
    link->instance = *instance;
    link->GetInstanceProcAddr = find;
    link->DestroyInstance = (PFN_vkDestroyInstance)find(*instance, "vkDestroyInstance");
    remember(link, *instance);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    VkLayerDeviceCreateInfo *loader =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const chain *owner = look_up(physical, false);
    if (!loader || !owner)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink next = *loader->u.pLayerInfo;
    loader->u.pLayerInfo = next.pNext;
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(owner->instance, "vkCreateDevice");
    chain *link = calloc(1, sizeof *link);
    const VkResult result =
        link ? create(physical, info, allocator, device) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free(link);
        return result;
    }
#define FIND(name)                                                                                 \
    link->calls.name = (PFN_vk##name)next.pfnNextGetDeviceProcAddr(*device, "vk" #name);
    LAYER_DEVICE_CALLS(FIND)
#undef FIND
    link->calls.GetDeviceProcAddr = next.pfnNextGetDeviceProcAddr;
    remember(link, *device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance instance,
                                                   const VkAllocationCallbacks *allocator)
{
    chain *link = instance ? look_up(instance, true) : NULL;
    if (link)
        link->DestroyInstance(instance, allocator);
    free(link);
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice device,
                                                 const VkAllocationCallbacks *allocator)
{
    chain *link = device ? look_up(device, true) : NULL;
    if (link)
        link->calls.DestroyDevice(device, allocator);
    free(link);
}

#define OFFER(vulkan_name, function)                                                               \
    if (strcmp(name, vulkan_name) == 0)                                                            \
        return (PFN_vkVoidFunction)(function);

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_device_call(VkDevice device, const char *name);

static PFN_vkVoidFunction find_hook(const char *name)
{
    OFFER("vkGetDeviceProcAddr", find_device_call)
    OFFER("vkDestroyDevice", destroy_device)
#define OFFER_HOOK(hook) OFFER("vk" #hook, layer_hooks.hook)
    LAYER_HOOKS(OFFER_HOOK)
#undef OFFER_HOOK
    return NULL;
}

/* A call that the device lacks must stay NULL, since applications test for it. */
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_device_call(VkDevice device, const char *name)
{
    const chain *link = device ? look_up(device, false) : NULL;
    const PFN_vkVoidFunction next = link ? link->calls.GetDeviceProcAddr(device, name) : NULL;
    return next && find_hook(name) ? find_hook(name) : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_instance_call(VkInstance instance,
                                                                   const char *name)
{
    OFFER("vkGetInstanceProcAddr", find_instance_call)
    OFFER("vkCreateInstance", create_instance)
    OFFER("vkDestroyInstance", destroy_instance)
    OFFER("vkCreateDevice", create_device)
    const chain *link = instance ? look_up(instance, false) : NULL;
    const PFN_vkVoidFunction next = link ? link->GetInstanceProcAddr(instance, name) : NULL;
    return next && find_hook(name) ? find_hook(name) : next;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = find_instance_call;
    pVersionStruct->pfnGetDeviceProcAddr = find_device_call;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
