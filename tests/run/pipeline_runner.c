/* Draws with whole pipelines on lavapipe, under the validation layer. tests/link/render.py writes
 * standard input: the source buffer, and then the jobs, each a header and its stages. A stage is
 * its kind, its size and its words. Each job's answer on standard output is the target, the result
 * buffer and the layer's first error. With an argument, it only says whether the device has mesh
 * shaders. */
#include "draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAXIMUM_STAGES = 5, ERROR_BYTES = 1024 };

typedef struct {
    uint32_t stage_count, topology, samples, vertices, captures;
    uint32_t constant; /* The value of specialisation constant 0. */
} job_header;

static VKAPI_ATTR VkBool32 VKAPI_CALL keep_first(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    char *error = user;
    (void)severity;
    (void)types;
    if (!*error)
        snprintf(error, ERROR_BYTES, "%s", data->pMessage);
    return VK_FALSE;
}

static void run(const device *gpu, const job_header *job)
{
    const VkSpecializationMapEntry first = {0, 0, sizeof job->constant};
    const VkSpecializationInfo constants = {1, &first, sizeof job->constant, &job->constant};
    VkPipelineShaderStageCreateInfo stages[MAXIMUM_STAGES];
    if (job->stage_count < 1 || job->stage_count > MAXIMUM_STAGES)
        fail("a job has no stages, or too many");
    for (uint32_t i = 0; i < job->stage_count; i++) {
        uint32_t kind_and_size[2];
        read_bytes(kind_and_size, sizeof kind_and_size);
        stages[i] = read_stage(gpu, kind_and_size[0], kind_and_size[1], &constants);
    }
    memset(gpu->result, 0, BUFFER_BYTES);
    for (size_t y = 0; y < TARGET_SIDE; y++)
        memset(gpu->target.texels + y * gpu->target.row_pitch, 0, BUFFER_BYTES / TARGET_SIDE);
    draw(gpu, &(scene){stages, job->stage_count, job->topology, job->samples, job->vertices,
                       job->captures, VK_NULL_HANDLE, VK_NULL_HANDLE});
    write_image(&gpu->target, TARGET_SIDE);
    write_bytes(gpu->result, BUFFER_BYTES);
}

int main(int count, char **arguments)
{
    static char error[ERROR_BYTES];
    device gpu;
    (void)arguments;
    open_device(&gpu, keep_first, error);
    if (count > 1)
        return puts(gpu.has_mesh_shaders ? "yes" : "no") < 0;

    job_header job;
    read_bytes(gpu.source, BUFFER_BYTES);
    for (int number = 0; fread(&job, sizeof job, 1, stdin) == 1; number++) {
        /* Should the driver crash, the last line says on what. */
        fprintf(stderr, "job %d\n", number);
        run(&gpu, &job);
        write_bytes(error, sizeof error);
        memset(error, 0, sizeof error);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
