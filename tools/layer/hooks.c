/* Hooks for the calls through which SPIR-V reaches a driver. The application's structures are never
 * written to: the driver gets copies. */
#include "layer.h"

#include <stdlib.h>
#include <string.h>

#define DRIVER_FAILED "the driver refused the optimised form"

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module)
{
    const device_calls *next = layer_calls_of(device);
    VkShaderModuleCreateInfo own = *info;
    uint32_t *code = layer_optimize(info->pCode, &own.codeSize);
    if (code) {
        own.pCode = code;
        const VkResult result = next->CreateShaderModule(device, &own, allocator, module);
        free(code);
        if (result == VK_SUCCESS)
            return result;
        layer_pass_through(info->pCode, info->codeSize, DRIVER_FAILED);
    }
    return next->CreateShaderModule(device, info, allocator, module);
}

/* It must be that of the module which the same code would give. */
static VKAPI_ATTR void VKAPI_CALL identify_code(VkDevice device,
                                                const VkShaderModuleCreateInfo *info,
                                                VkShaderModuleIdentifierEXT *identifier)
{
    VkShaderModuleCreateInfo own = *info;
    uint32_t *code = layer_optimize(info->pCode, &own.codeSize);
    own.pCode = code ? code : info->pCode;
    layer_calls_of(device)->GetShaderModuleCreateInfoIdentifierEXT(device, &own, identifier);
    free(code);
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = count ? calloc(count, size) : NULL;
    if (count && !copy)
        layer_pass_through(NULL, 0, "out of memory");
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders)
{
    const device_calls *next = layer_calls_of(device);
    VkShaderCreateInfoEXT *own = copy_of(infos, count, sizeof *own);
    bool changed = false;
    for (uint32_t i = 0; own && i < count; i++) {
        const uint32_t *code = infos[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT
                                   ? layer_optimize(infos[i].pCode, &own[i].codeSize)
                                   : NULL;
        own[i].pCode = code ? code : infos[i].pCode;
        changed |= code != NULL;
    }
    const VkResult result =
        next->CreateShadersEXT(device, count, own ? own : infos, allocator, shaders);
    const bool tries_again = changed && result < VK_SUCCESS;
    for (uint32_t i = 0; own && i < count; i++) {
        if (tries_again && shaders[i])
            next->DestroyShaderEXT(device, shaders[i], allocator);
        if (own[i].pCode == infos[i].pCode)
            continue;
        if (tries_again)
            layer_pass_through(infos[i].pCode, infos[i].codeSize, DRIVER_FAILED);
        free((void *)own[i].pCode);
    }
    free(own);
    return tries_again ? next->CreateShadersEXT(device, count, infos, allocator, shaders) : result;
}

static const void *find_in_chain(const void *next, VkStructureType type)
{
    const VkBaseInStructure *link = next;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

/* The code of a stage that has it in its chain, in place of a module; or NULL. */
static const VkShaderModuleCreateInfo *inline_code(const VkPipelineShaderStageCreateInfo *stage)
{
    return stage->module ? NULL
                         : find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

/* A chain may hold structures of unknown size, and so cannot be copied. But a module takes
 * precedence over it. */
static void lend_module(VkDevice device, VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *code = inline_code(stage);
    if (!code)
        return;
    VkShaderModuleCreateInfo alone = *code;
    alone.pNext = NULL;
    if (create_module(device, &alone, NULL, &stage->module) != VK_SUCCESS)
        stage->module = VK_NULL_HANDLE;
}

static void take_module_back(VkDevice device, const VkPipelineShaderStageCreateInfo *own,
                             const VkPipelineShaderStageCreateInfo *given)
{
    if (own->module != given->module)
        layer_calls_of(device)->DestroyShaderModule(device, own->module, NULL);
}

/* Returns a copy of the stages for take_modules_back(), or themselves. */
static const VkPipelineShaderStageCreateInfo *
lend_modules(VkDevice device, const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    VkPipelineShaderStageCreateInfo *own = stages ? copy_of(stages, count, sizeof *own) : NULL;
    for (uint32_t i = 0; own && i < count; i++)
        lend_module(device, &own[i]);
    return own ? own : stages;
}

static void take_modules_back(VkDevice device, const VkPipelineShaderStageCreateInfo *own,
                              const VkPipelineShaderStageCreateInfo *given, uint32_t count)
{
    if (own == given)
        return;
    for (uint32_t i = 0; i < count; i++)
        take_module_back(device, &own[i], &given[i]);
    free((void *)own);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_compute(VkDevice device, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines)
{
    VkComputePipelineCreateInfo *own = copy_of(infos, count, sizeof *own);
    for (uint32_t i = 0; own && i < count; i++)
        lend_module(device, &own[i].stage);
    const VkResult result = layer_calls_of(device)->CreateComputePipelines(
        device, cache, count, own ? own : infos, allocator, pipelines);
    for (uint32_t i = 0; own && i < count; i++)
        take_module_back(device, &own[i].stage, &infos[i].stage);
    free(own);
    return result;
}

/* Where a pipeline holds no shaders, its stages are ignored and may point anywhere. */
static bool holds_shaders(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !(linked && linked->libraryCount);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_graphics(VkDevice device, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines)
{
    VkGraphicsPipelineCreateInfo *own = copy_of(infos, count, sizeof *own);
    for (uint32_t i = 0; own && i < count; i++)
        if (holds_shaders(&infos[i]))
            own[i].pStages = lend_modules(device, infos[i].pStages, infos[i].stageCount);
    const VkResult result = layer_calls_of(device)->CreateGraphicsPipelines(
        device, cache, count, own ? own : infos, allocator, pipelines);
    for (uint32_t i = 0; own && i < count; i++)
        take_modules_back(device, own[i].pStages, infos[i].pStages, infos[i].stageCount);
    free(own);
    return result;
}

/* Deferred work reads the structures after the call has returned, when a copy would be gone. */
static void leave_deferred(const VkRayTracingPipelineCreateInfoKHR *info)
{
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VkShaderModuleCreateInfo *code = inline_code(&info->pStages[i]);
        if (code)
            layer_pass_through(code->pCode, code->codeSize,
                               "it has no module, and its pipeline is deferred");
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_tracing(VkDevice device, VkDeferredOperationKHR deferred, VkPipelineCache cache,
                   uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    VkRayTracingPipelineCreateInfoKHR *own = deferred ? NULL : copy_of(infos, count, sizeof *own);
    for (uint32_t i = 0; i < count; i++) {
        if (own)
            own[i].pStages = lend_modules(device, infos[i].pStages, infos[i].stageCount);
        else if (deferred)
            leave_deferred(&infos[i]);
    }
    const VkResult result = layer_calls_of(device)->CreateRayTracingPipelinesKHR(
        device, deferred, cache, count, own ? own : infos, allocator, pipelines);
    for (uint32_t i = 0; own && i < count; i++)
        take_modules_back(device, own[i].pStages, infos[i].pStages, infos[i].stageCount);
    free(own);
    return result;
}

const device_calls layer_hooks = {
    .CreateShaderModule = create_module,
    .GetShaderModuleCreateInfoIdentifierEXT = identify_code,
    .CreateShadersEXT = create_shaders,
    .CreateComputePipelines = create_compute,
    .CreateGraphicsPipelines = create_graphics,
    .CreateRayTracingPipelinesKHR = create_ray_tracing,
};
