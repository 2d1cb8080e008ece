/* Builds a graphics pipeline, and draws with it into the target. */
#ifndef BURIN_TESTS_DRAW_H
#define BURIN_TESTS_DRAW_H

#include "device.h"

typedef struct {
    const VkPipelineShaderStageCreateInfo *stages; /* In the pipeline's order. */
    uint32_t stage_count;
    VkPrimitiveTopology topology;
    VkSampleCountFlagBits samples;
    uint32_t count; /* Of vertices. A mesh pipeline runs one workgroup. */
    bool captures;  /* Transform feedback goes to the result buffer. */
    /* If set, it is drawn in this pass, and not into the target. */
    VkRenderPass pass;
    VkFramebuffer framebuffer;
} scene;

/* Takes the module from standard input. Its entry point is `main`. */
VkPipelineShaderStageCreateInfo read_stage(const device *gpu, VkShaderStageFlagBits kind,
                                           uint32_t bytes, const VkSpecializationInfo *constants);

/* The push constants are the end of the source buffer. */
void draw(const device *gpu, const scene *drawn);

#endif
