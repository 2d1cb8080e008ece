/* Lavapipe reads and writes an image by its format, and then runs the lowered shader on the same
 * bytes in an image of the raw format. */
#include "harness.h"

#include <stdio.h>
#include <string.h>

/* The VkFormat of each ImageFormat, from the table in Vulkan's SPIR-V environment. */
#define F(name) VK_FORMAT_##name
static const VkFormat formats[] = {F(UNDEFINED),
                                   F(R32G32B32A32_SFLOAT),
                                   F(R16G16B16A16_SFLOAT),
                                   F(R32_SFLOAT),
                                   F(R8G8B8A8_UNORM),
                                   F(R8G8B8A8_SNORM),
                                   F(R32G32_SFLOAT),
                                   F(R16G16_SFLOAT),
                                   F(B10G11R11_UFLOAT_PACK32),
                                   F(R16_SFLOAT),
                                   F(R16G16B16A16_UNORM),
                                   F(A2B10G10R10_UNORM_PACK32),
                                   F(R16G16_UNORM),
                                   F(R8G8_UNORM),
                                   F(R16_UNORM),
                                   F(R8_UNORM),
                                   F(R16G16B16A16_SNORM),
                                   F(R16G16_SNORM),
                                   F(R8G8_SNORM),
                                   F(R16_SNORM),
                                   F(R8_SNORM),
                                   F(R32G32B32A32_SINT),
                                   F(R16G16B16A16_SINT),
                                   F(R8G8B8A8_SINT),
                                   F(R32_SINT),
                                   F(R32G32_SINT),
                                   F(R16G16_SINT),
                                   F(R8G8_SINT),
                                   F(R16_SINT),
                                   F(R8_SINT),
                                   F(R32G32B32A32_UINT),
                                   F(R16G16B16A16_UINT),
                                   F(R8G8B8A8_UINT),
                                   F(R32_UINT),
                                   F(A2B10G10R10_UINT_PACK32),
                                   F(R32G32_UINT),
                                   F(R16G16_UINT),
                                   F(R8G8_UINT),
                                   F(R16_UINT),
                                   F(R8_UINT)};

static VkPipelineLayout layout;
static VkDescriptorSet set;

static void create_layout(void)
{
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1,
                                                  VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout sets[2] = {gpu.set_layout};
    VkDescriptorSetAllocateInfo wanted = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &sets[1]};
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding};
    const VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 2,
        .pSetLayouts = sets};
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};
    CHECK(vkCreateDescriptorSetLayout(gpu.handle, &set_info, NULL, &sets[1]));
    CHECK(vkCreatePipelineLayout(gpu.handle, &layout_info, NULL, &layout));
    CHECK(vkCreateDescriptorPool(gpu.handle, &pool, NULL, &wanted.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu.handle, &wanted, &set));
}

/* Each invocation copies its texel to the result buffer, and then replaces it from the source. */
static void write_shader(char *text, size_t size, uint32_t format, const char *type)
{
    snprintf(
        text, size,
        "capability Shader\ncapability StorageImageExtendedFormats\n"
        "entry_point GLCompute, @main, \"main\", @id, @index\nexecution_mode @main, LocalSize(8, "
        "8, 1)\n%s"
        "@id: ptr<Input, u32x3> = var [BuiltIn(LocalInvocationId)]\n"
        "@index: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
        "@image: ptr<UniformConstant, image<%s, 2D, 0, 0, 0, 2, %u>> = var [DescriptorSet(1), "
        "Binding(0)]\n"
        "func @main() {\n%%id = load @id\n%%i = load @index\n%%at = shuffle %%id, %%id, 0, "
        "1\n%%image = load @image\n"
        "%%old: %sx4 = image_read %%image, %%at\n%%to = deref @result, 0, %%i\nstore %%to, %%old\n"
        "%%from = deref @source, 0, %%i\n%%new = load %%from\nimage_write %%image, %%at, "
        "%%new\n}\n",
        buffer_declarations(type), type, format, type);
}

typedef struct outcome {
    texel read[TEXELS], written[TEXELS];
} outcome;

static void run(const char *text, const char *passes, VkFormat format,
                const burin_texel_layout *real, texel *codes, outcome *out)
{
    const mapped_image image = create_image_in(&gpu, format, VK_IMAGE_USAGE_STORAGE_BIT);
    for (unsigned i = 0; i < TEXELS; i++)
        write_texel(real, codes[i], texel_at(&image, i, real->bits / 8U));
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        .pImageInfo = &(VkDescriptorImageInfo){.imageView = image.view,
                                               .imageLayout = VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(gpu.handle, 1, &write, 0, NULL);
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = compile(VK_SHADER_STAGE_COMPUTE_BIT, text, passes),
        .layout = layout};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu.handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    begin_commands(&gpu);
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(gpu.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2,
                            (VkDescriptorSet[]){gpu.descriptors, set}, 0, NULL);
    vkCmdDispatch(gpu.commands, 1, 1, 1);
    run_commands(&gpu);
    vkDestroyPipeline(gpu.handle, pipeline, NULL);
    memcpy(out->read, gpu.result, sizeof out->read);
    for (unsigned i = 0; i < TEXELS; i++)
        read_texel(real, texel_at(&image, i, real->bits / 8U), out->written[i]);
}

/* Vulkan lets a number between two codes become either, so only every other one must be equal. */
static void check_format(uint32_t format)
{
    const burin_texel_layout real = burin_layout_of_format(formats[format]);
    texel codes[TEXELS];
    outcome native;
    outcome lowered;
    char text[2048];
    char name[BURIN_MAX_FORMAT_NAME_LENGTH];
    burin_name_format(formats[format], name);
    write_shader(text, sizeof text, format, type_of_channels(&real));
    for (unsigned i = 0; i < TEXELS; i++) {
        random_codes(&real, i, false, codes[i]);
        random_values(&real, i, i % 2 == 0, ((texel *)gpu.source)[i]);
    }
    run(text, NULL, formats[format], &real, codes, &native);
    run(text, "lower-image-formats", formats[burin_raw_image_format(format)], &real, codes,
        &lowered);
    cases++;
    for (unsigned i = 0; i < TEXELS; i++)
        for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
            expect_values(name, &real, lowered.read[i][k], native.read[i][k]);
            if (real.widths[k])
                expect_codes(name, &real, k, lowered.written[i][k], native.written[i][k], i % 2, 0);
        }
}

void check_images(void)
{
    create_layout();
    for (uint32_t format = 1; format < COUNT(formats); format++)
        if (burin_raw_image_format(format) != format)
            check_format(format);
}
