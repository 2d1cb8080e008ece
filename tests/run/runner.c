/* Runs shaders on lavapipe, as many as standard input holds. tests/support/driver.py writes the
 * jobs. Each is a header, then the constants, the textures, the source, the shaders and the first
 * contents of the result. Its answer on standard output is the result: the buffer of a compute
 * shader, or the target that a fragment shader covered. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAXIMUM_CONSTANTS = 16 };

typedef struct {
    uint32_t shader_bytes;
    uint32_t vertex_shader_bytes; /* 0 for a compute job */
    uint32_t constant_count;
    uint32_t workgroups;
} job_header;

typedef struct {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[MAXIMUM_CONSTANTS];
    uint32_t values[MAXIMUM_CONSTANTS];
} specialisation;

static void read_bytes(void *into, size_t count)
{
    if (fread(into, 1, count, stdin) != count)
        fail("a job ends early");
}

static void write_bytes(const void *from, size_t count)
{
    if (fwrite(from, 1, count, stdout) != count)
        fail("cannot write a result");
}

static void read_image(const mapped_image *image, size_t side)
{
    for (size_t y = 0; y < side; y++)
        read_bytes(image->texels + y * image->row_pitch, side * TEXEL_BYTES);
}

static void write_image(const mapped_image *image, size_t side)
{
    for (size_t y = 0; y < side; y++)
        write_bytes(image->texels + y * image->row_pitch, side * TEXEL_BYTES);
}

static void read_constants(specialisation *constants, uint32_t count)
{
    if (count > MAXIMUM_CONSTANTS)
        fail("too many specialisation constants");
    const uint32_t size = sizeof *constants->values;
    for (uint32_t i = 0; i < count; i++) {
        constants->entries[i] = (VkSpecializationMapEntry){.offset = i * size, .size = size};
        read_bytes(&constants->entries[i].constantID, sizeof(uint32_t));
        read_bytes(&constants->values[i], size);
    }
    constants->info =
        (VkSpecializationInfo){count, constants->entries, (size_t)count * size, constants->values};
}

static VkPipelineShaderStageCreateInfo read_stage(const device *gpu, VkShaderStageFlagBits kind,
                                                  uint32_t bytes, const specialisation *constants)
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
        .pSpecializationInfo = &constants->info,
    };
    CHECK(vkCreateShaderModule(gpu->handle, &module, NULL, &stage.module));
    free(words);
    return stage;
}

static void begin_with(const device *gpu, VkPipelineBindPoint point, VkPipeline pipeline)
{
    begin_commands(gpu);
    vkCmdBindPipeline(gpu->commands, point, pipeline);
    vkCmdBindDescriptorSets(gpu->commands, point, gpu->layout, 0, 1, &gpu->descriptors, 0, NULL);
}

static void compute(const device *gpu, const job_header *job, const specialisation *constants)
{
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = read_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, job->shader_bytes, constants),
        .layout = gpu->layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

    read_bytes(gpu->result, BUFFER_BYTES);
    begin_with(gpu, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(gpu->commands, job->workgroups, 1, 1);
    run_commands(gpu);
    write_bytes(gpu->result, BUFFER_BYTES);
}

static VkPipeline create_graphics_pipeline(const device *gpu, VkRect2D area,
                                           const VkPipelineShaderStageCreateInfo stages[2])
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
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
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
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &overwrite,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterisation,
        .pMultisampleState = &samples,
        .pColorBlendState = &blending,
        .layout = gpu->layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void draw(const device *gpu, const job_header *job, const specialisation *constants)
{
    VkPipelineShaderStageCreateInfo stages[2];
    stages[1] = read_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, job->shader_bytes, constants);
    stages[0] = read_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, job->vertex_shader_bytes, constants);
    VkRenderingAttachmentInfo colour = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = gpu->target.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
    VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {TARGET_SIDE, TARGET_SIDE},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour,
    };
    VkPipeline pipeline = create_graphics_pipeline(gpu, rendering.renderArea, stages);

    read_image(&gpu->target, TARGET_SIDE);
    begin_with(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBeginRendering(gpu->commands, &rendering);
    vkCmdDraw(gpu->commands, 3, 1, 0, 0);
    vkCmdEndRendering(gpu->commands);
    run_commands(gpu);
    write_image(&gpu->target, TARGET_SIDE);
}

int main(void)
{
    device gpu;
    open_device(&gpu);

    job_header job;
    for (int number = 0; fread(&job, sizeof job, 1, stdin) == 1; number++) {
        /* Should the driver crash, the last line says on what. */
        fprintf(stderr, "job %d\n", number);
        specialisation constants;
        read_constants(&constants, job.constant_count);
        for (int i = 0; i < TEXTURE_COUNT; i++)
            read_image(&gpu.textures[i], TEXTURE_SIDE);
        read_bytes(gpu.source, BUFFER_BYTES);
        if (job.vertex_shader_bytes)
            draw(&gpu, &job, &constants);
        else
            compute(&gpu, &job, &constants);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
