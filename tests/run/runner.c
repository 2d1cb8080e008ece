/* Runs shaders on lavapipe, as many as standard input holds. tests/support/driver.py writes the
 * jobs. Each is a header, then the constants, the textures, the source, the shaders and the first
 * contents of the result. Its answer on standard output is the result: the buffer of a compute
 * shader, or the target that a fragment shader covered.
 *
 * `--gallery` adds the images of gallery.c. Further arguments set their state, as in `mag=1`, with
 * Vulkan's numbers. With `attachment=BINDING`, and perhaps `views=MASK`, a fragment shader draws
 * two triangles that read that input attachment, and its result is the buffer. */
#include "draw.h"
#include "gallery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static int argument_count;
static char **arguments;

static double setting(const char *name, double otherwise)
{
    for (int i = 2; i < argument_count; i++)
        if (strncmp(arguments[i], name, strlen(name)) == 0 && arguments[i][strlen(name)] == '=')
            return strtod(arguments[i] + strlen(name) + 1, NULL);
    return otherwise;
}

static gallery_state read_gallery_state(void)
{
    gallery_state state = plain_gallery();
    VkSamplerCreateInfo *s = &state.sampler;
    s->magFilter = (VkFilter)setting("mag", s->magFilter);
    s->minFilter = (VkFilter)setting("min", s->minFilter);
    s->mipmapMode = (VkSamplerMipmapMode)setting("mip", s->mipmapMode);
    s->addressModeU = s->addressModeV = s->addressModeW =
        (VkSamplerAddressMode)setting("wrap", s->addressModeU);
    s->compareEnable = (VkBool32)setting("compares", s->compareEnable);
    s->compareOp = (VkCompareOp)setting("compare", s->compareOp);
    s->mipLodBias = (float)setting("bias", s->mipLodBias);
    s->maxLod = (float)setting("max_lod", s->maxLod);
    state.swizzle = (VkComponentMapping){
        (VkComponentSwizzle)setting("r", 0), (VkComponentSwizzle)setting("g", 0),
        (VkComponentSwizzle)setting("b", 0), (VkComponentSwizzle)setting("a", 0)};
    return state;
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

static void compute(const device *gpu, const job_header *job, const specialisation *constants)
{
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = read_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, job->shader_bytes, &constants->info),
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

static void cover(const device *gpu, const job_header *job, const specialisation *constants)
{
    VkPipelineShaderStageCreateInfo stages[2];
    stages[1] = read_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, job->shader_bytes, &constants->info);
    stages[0] =
        read_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, job->vertex_shader_bytes, &constants->info);
    scene drawn = {.stages = stages,
                   .stage_count = 2,
                   .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                   .samples = 1,
                   .count = 3};
    const uint32_t attachment = (uint32_t)setting("attachment", 0);
    if (!attachment) {
        read_image(&gpu->target, TARGET_SIDE);
        draw(gpu, &drawn);
        write_image(&gpu->target, TARGET_SIDE);
        return;
    }
    drawn.count = 6;
    attach_exhibit(gpu, attachment, (uint32_t)setting("views", 0), &drawn);
    read_bytes(gpu->result, BUFFER_BYTES);
    draw(gpu, &drawn);
    write_bytes(gpu->result, BUFFER_BYTES);
}

int main(int count, char **words)
{
    device gpu;
    argument_count = count;
    arguments = words;
    open_device(&gpu, NULL, NULL);
    const gallery_state state = read_gallery_state();
    if (count > 1 && strcmp(arguments[1], "--gallery") == 0)
        open_gallery(&gpu, &state);

    job_header job;
    for (int number = 0; fread(&job, sizeof job, 1, stdin) == 1; number++) {
        /* Should the driver crash, the last line says on what. */
        fprintf(stderr, "job %d\n", number);
        specialisation constants;
        read_constants(&constants, job.constant_count);
        for (int i = 0; i < TEXTURE_COUNT; i++)
            read_image(&gpu.textures[i], TEXTURE_SIDE);
        read_bytes(gpu.source, BUFFER_BYTES);
        fill_planes(&gpu);
        if (job.vertex_shader_bytes)
            cover(&gpu, &job, &constants);
        else
            compute(&gpu, &job, &constants);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
