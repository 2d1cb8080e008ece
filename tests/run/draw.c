#include "draw.h"

#include <stdlib.h>

VkPipelineShaderStageCreateInfo read_stage(const device *gpu, VkShaderStageFlagBits kind,
                                           uint32_t bytes, const VkSpecializationInfo *constants)
{
    uint32_t *words = malloc(bytes);
    if (!words)
        fail("out of memory");
    read_bytes(words, bytes);
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = bytes,
        .pCode = words,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
        .pSpecializationInfo = constants,
    };
    CHECK(vkCreateShaderModule(gpu->handle, &module, NULL, &stage.module));
    free(words);
    return stage;
}

static VkPipeline create_pipeline(const device *gpu, VkRect2D area, const scene *drawn)
{
    VkFormat format = TEXEL_FORMAT;
    VkViewport viewport = {0, 0, TARGET_SIDE, TARGET_SIDE, 0, 1};
    VkPipelineColorBlendAttachmentState overwrite = {
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &format,
    };
    VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    };
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = drawn->topology,
    };
    VkPipelineTessellationStateCreateInfo patches = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        .patchControlPoints = 3,
    };
    VkPipelineViewportStateCreateInfo viewports = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &area,
    };
    VkPipelineRasterizationStateCreateInfo rasterisation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = drawn->samples,
    };
    VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &overwrite,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = drawn->stage_count,
        .pStages = drawn->stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pTessellationState = &patches,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterisation,
        .pMultisampleState = &samples,
        .pColorBlendState = &blending,
        .layout = gpu->layout,
        .renderPass = drawn->pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

#define COMMAND(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->handle, #name))

static void record_draw(const device *gpu, const scene *drawn)
{
    const VkDeviceSize start = 0;
    if (drawn->captures) {
        COMMAND(gpu, vkCmdBindTransformFeedbackBuffersEXT)
        (gpu->commands, 0, 1, &gpu->result_buffer, &start, NULL);
        COMMAND(gpu, vkCmdBeginTransformFeedbackEXT)(gpu->commands, 0, 0, NULL, NULL);
    }
    if (drawn->stages[0].stage == VK_SHADER_STAGE_VERTEX_BIT)
        vkCmdDraw(gpu->commands, drawn->count, 1, 0, 0);
    else
        COMMAND(gpu, vkCmdDrawMeshTasksEXT)(gpu->commands, 1, 1, 1);
    if (drawn->captures)
        COMMAND(gpu, vkCmdEndTransformFeedbackEXT)(gpu->commands, 0, 0, NULL, NULL);
}

void draw(const device *gpu, const scene *drawn)
{
    VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = gpu->target.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
    if (drawn->samples > 1) {
        colour.imageView = gpu->multisampled.view;
        colour.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
        colour.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        colour.resolveImageView = gpu->target.view;
        colour.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
    }
    VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {TARGET_SIDE, TARGET_SIDE},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour,
    };
    VkPipeline pipeline = create_pipeline(gpu, rendering.renderArea, drawn);

    begin_with(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (drawn->pass) {
        const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                             .renderPass = drawn->pass,
                                             .framebuffer = drawn->framebuffer,
                                             .renderArea = rendering.renderArea};
        vkCmdBeginRenderPass(gpu->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        record_draw(gpu, drawn);
        vkCmdEndRenderPass(gpu->commands);
    } else {
        vkCmdBeginRendering(gpu->commands, &rendering);
        record_draw(gpu, drawn);
        vkCmdEndRendering(gpu->commands);
    }
    run_commands(gpu);
}
