#include "../run/device.h"
#include "machines.h"

#include <string.h>

const bool is_interpreter = false;

static device gpu;
static VkPipeline pipeline;

void load_shader(const uint32_t *words, size_t count)
{
    if (!gpu.handle)
        open_device(&gpu, NULL, NULL);
    vkDestroyPipeline(gpu.handle, pipeline, NULL);
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = count * sizeof *words,
                                           .pCode = words};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = gpu.layout,
    };
    CHECK(vkCreateShaderModule(gpu.handle, &code, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(gpu.handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(gpu.handle, info.stage.module, NULL);
}

void run_batch(uint64_t (*operands)[MAX_OPERANDS], uint64_t *results)
{
    memcpy(gpu.source, operands, BATCH * sizeof *operands);
    begin_with(&gpu, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(gpu.commands, 1, 1, 1);
    run_commands(&gpu);
    memcpy(results, gpu.result, BATCH * sizeof *results);
}
