/* Lavapipe fetches attributes by their format, and the interpreter runs the shader that converts
 * them itself. */
#include "harness.h"

#include <stdio.h>

enum { STRIDE = 16 };

static void fetch_natively(const char *text, VkFormat format, VkBuffer buffer)
{
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = STRIDE},
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){.format = format}};
    const VkPipelineShaderStageCreateInfo stage = compile(VK_SHADER_STAGE_VERTEX_BIT, text, NULL);
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea.extent = {TARGET_SIDE, TARGET_SIDE},
                                       .layerCount = 1};
    VkPipeline pipeline = create_graphics_pipeline(&stage, 1, &vertices, VK_FORMAT_UNDEFINED, NULL);
    begin_with(&gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(gpu.commands, 0, 1, &buffer, &(VkDeviceSize){0});
    vkCmdBeginRendering(gpu.commands, &rendering);
    vkCmdDraw(gpu.commands, TEXELS, 1, 0, 0);
    vkCmdEndRendering(gpu.commands);
    run_commands(&gpu);
    vkDestroyPipeline(gpu.handle, pipeline, NULL);
}

static void check_format(VkFormat format, VkBuffer buffer, char *bytes)
{
    const burin_texel_layout layout = burin_layout_of_format(format);
    const burin_scalar scalar = burin_texel_scalar(&layout);
    char text[2048];
    char name[BURIN_MAX_FORMAT_NAME_LENGTH];
    burin_name_format(format, name);
    snprintf(text, sizeof text,
             "entry_point Vertex, @main, \"main\", @index, @in\n%s@index: ptr<Input, u32> = var "
             "[BuiltIn(VertexIndex)]\n"
             "@in: ptr<Input, %sx4> = var [Location(0)]\n"
             "func @main() {\n%%i = load @index\n%%value = load @in\n%%to = deref @result, 0, "
             "%%i\nstore %%to, %%value\n}\n",
             buffer_declarations(type_of_channels(&layout)), type_of_channels(&layout));
    burin_pipeline *state = burin_pipeline_create(NULL);
    burin_pipeline_set_vertex_format(state, 0, format);
    burin_inputs inputs = start_inputs(text, state);
    inputs.vertices = TEXELS;
    for (unsigned i = 0; i < TEXELS; i++) {
        texel codes;
        random_codes(&layout, i, false, codes);
        write_texel(&layout, codes, bytes + (size_t)STRIDE * i);
        for (unsigned k = 0; k < BURIN_CHANNELS; k++)
            burin_shadow_memory_write(&inputs.given, inputs.arena,
                                      burin_slot_place(BURIN_SPACE_INPUT, 0, i, k, scalar),
                                      burin_known(value_of(&layout, k, codes[k])), 0);
    }
    const burin_trace trace = interpret(&inputs);
    uint32_t found[TEXELS * BURIN_CHANNELS];
    for (size_t i = 0; i < COUNT(found); i++)
        found[i] =
            (uint32_t)burin_observe(&inputs, &trace, (burin_place){{.binding = 1}, 4 * i, scalar})
                .bits;
    burin_pipeline_destroy(state);
    fetch_natively(text, format, buffer);
    cases++;
    for (size_t i = 0; i < COUNT(found); i++)
        expect_values(name, &layout, found[i], ((const uint32_t *)gpu.result)[i]);
}

void check_attributes(void)
{
    void *bytes = NULL;
    VkBuffer buffer = create_buffer(&gpu, &bytes);
    unsigned count = 0;
    for (VkFormat format = 1; format <= (VkFormat)BURIN_LAST_COLOR_FORMAT; format++) {
        VkFormatProperties properties;
        vkGetPhysicalDeviceFormatProperties(gpu.physical, format, &properties);
        if (!burin_layout_of_format(format).bits ||
            !(properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            continue;
        /* Lavapipe gives multiples of 1/255 for these, whose channels have 4 or 5 bits. */
        if (format == VK_FORMAT_B4G4R4A4_UNORM_PACK16 ||
            format == VK_FORMAT_R5G5B5A1_UNORM_PACK16 || format == VK_FORMAT_B5G5R5A1_UNORM_PACK16)
            continue;
        check_format(format, buffer, bytes);
        count++;
    }
    printf("%u formats of attributes\n", count);
}
