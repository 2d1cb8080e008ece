/*     formats_lavapipe [all]
 *
 * With `all`, every blend factor and logic operation is tried on every format. */
#include "harness.h"

#include "ir/intrinsics.h"
#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

device gpu;
unsigned long cases, failures;

static unsigned long compared;
static burin_context *context;
static burin_entry_shader shader;

const char *type_of_channels(const burin_texel_layout *layout)
{
    return layout->numeric == BURIN_UINT ? "u32" : layout->numeric == BURIN_SINT ? "i32" : "f32";
}

const char *buffer_declarations(const char *type)
{
    static char text[512];
    snprintf(text, sizeof text,
             "$List = runtime_array<%sx4> [ArrayStride(16)]\n$Buffer = struct [Block] { $List "
             "[Offset(0)] }\n"
             "@source: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(0)]\n"
             "@result: ptr<StorageBuffer, $Buffer> = var [DescriptorSet(0), Binding(1)]\n",
             type);
    return text;
}

static void require(bool holds)
{
    if (!holds)
        fail(burin_context_message(context));
}

VkPipelineShaderStageCreateInfo compile(VkShaderStageFlagBits stage, const char *text,
                                        const char *passes)
{
    burin_options *options = burin_options_create(NULL);
    burin_options_set_passes(options, passes);
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    require(burin_load_text(context, text, strlen(text)) == BURIN_OK &&
            (!passes || burin_transform(context, options, NULL) == BURIN_OK) &&
            burin_store_spirv(context, &code.pCode, &code.codeSize) == BURIN_OK);
    code.codeSize *= sizeof *code.pCode;
    burin_options_destroy(options);
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main"};
    CHECK(vkCreateShaderModule(gpu.handle, &code, NULL, &info.module));
    return info;
}

burin_inputs start_inputs(const char *text, const burin_pipeline *state)
{
    burin_options *options = burin_options_create(NULL);
    burin_target *target = NULL;
    burin_target_create(NULL, "minimal", &target);
    burin_options_set_target(options, target);
    burin_options_set_pipeline(options, state);
    require(burin_load_text(context, text, strlen(text)) == BURIN_OK &&
            burin_transform(context, options, NULL) == BURIN_OK);
    burin_target_destroy(target);
    burin_options_destroy(options);
    shader.m = burin_module_of(context);
    shader.entry = burin_find_declaration(shader.m, BURIN_OP_ENTRY_POINT);
    burin_inputs inputs = {.arena = shader.m->scratch, .subgroup_size = 32, .groups = {1, 1, 1}};
    static const uint8_t zeros[BUFFER_BYTES];
    for (uint32_t i = 0; i < 2; i++)
        burin_push(inputs.arena, inputs.resources,
                   (burin_resource){
                       .space.binding = i, .bytes = i ? zeros : gpu.source, .size = BUFFER_BYTES});
    return inputs;
}

burin_trace interpret(burin_inputs *inputs)
{
    burin_trace trace = {0};
    require(
        burin_interpret(inputs, &shader, 1, &(burin_run_options){.max_steps = UINT32_MAX}, &trace));
    if (trace.faults)
        fail(trace.first_fault);
    return trace;
}

VkPipeline create_graphics_pipeline(const VkPipelineShaderStageCreateInfo *stages, uint32_t count,
                                    const VkPipelineVertexInputStateCreateInfo *vertices,
                                    VkFormat format,
                                    const VkPipelineColorBlendStateCreateInfo *blending)
{
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = blending != NULL,
                                             .pColorAttachmentFormats = &format},
        .stageCount = count,
        .pStages = stages,
        .pVertexInputState = vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = blending ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                                     : VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, TARGET_SIDE, TARGET_SIDE, 0, 1},
                .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = {TARGET_SIDE, TARGET_SIDE}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .rasterizerDiscardEnable = !blending,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = 1},
        .pColorBlendState = blending,
        .layout = gpu.layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu.handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static bool holds_floats(const burin_texel_layout *layout)
{
    return layout->numeric == BURIN_SFLOAT || layout->numeric == BURIN_UFLOAT;
}

static uint32_t random_real(double low, double high)
{
    return (uint32_t)encode(BURIN_FLOAT32,
                            low + (high - low) * ldexp((double)(random_bits() >> 11), -53));
}

uint32_t value_of(const burin_texel_layout *layout, unsigned channel, uint32_t code)
{
    return (uint32_t)burin_value_of_code(layout, channel, burin_known(code)).bits;
}

void random_codes(const burin_texel_layout *layout, unsigned index, bool is_finite, texel codes)
{
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        const uint32_t ones = (uint32_t)low_bits(UINT64_MAX, layout->widths[k]);
        const uint32_t edges[] = {0, ones, ones / 2, ones / 2 + 1, ones / 2 + 2, 1};
        codes[k] =
            (index < COUNT(edges) ? edges[(index + k) % COUNT(edges)] : (uint32_t)random_bits()) &
            ones;
        if (is_finite && holds_floats(layout) && ones)
            codes[k] =
                (uint32_t)burin_code_of(layout, k, BURIN_F32, burin_known(random_real(-1, 3))).bits;
    }
}

void random_values(const burin_texel_layout *layout, unsigned index, bool is_exact, texel values)
{
    random_codes(layout, index, true, values);
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        values[k] = value_of(layout, k, values[k]);
        if (!is_exact && !burin_holds_integers(layout->numeric))
            values[k] = random_real(index % 4 == 3 ? -1.5 : 0, index % 4 == 3   ? 1.5
                                                               : index % 8 == 1 ? 0.005
                                                                                : 1);
    }
}

void write_texel(const burin_texel_layout *layout, const texel codes, void *bytes)
{
    burin_cell cells[BURIN_CHANNELS];
    texel words;
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        cells[k] = burin_known(codes[k]);
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        words[k] = (uint32_t)burin_word_of_codes(layout, cells, k).bits;
    memcpy(bytes, words, layout->bits / 8U);
}

void read_texel(const burin_texel_layout *layout, const void *bytes, texel codes)
{
    burin_cell cells[BURIN_CHANNELS];
    texel words = {0};
    memcpy(words, bytes, layout->bits / 8U);
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        cells[k] = burin_known(words[k]);
    for (unsigned k = 0; k < BURIN_CHANNELS; k++)
        codes[k] = (uint32_t)burin_code_in_words(layout, cells, k).bits;
}

static void expect(const char *what, bool holds, uint32_t found, uint32_t expected)
{
    static unsigned long last_case = -1UL;
    compared++;
    if (holds)
        return;
    failures++;
    if (last_case != cases)
        printf("%s: %#x (%g), where lavapipe has %#x (%g)\n", what, found,
               decode(BURIN_FLOAT32, found), expected, decode(BURIN_FLOAT32, expected));
    last_case = cases;
}

void expect_codes(const char *what, const burin_texel_layout *layout, unsigned channel,
                  uint32_t found, uint32_t expected, unsigned steps, double slack)
{
    const unsigned bits = layout->widths[channel];
    const uint32_t flip = layout->numeric == BURIN_SNORM ? 1U << (bits - 1) : 0;
    const uint32_t a = value_of(layout, channel, found);
    const uint32_t b = value_of(layout, channel, expected);
    const bool is_near = llabs((long long)(found ^ flip) - (expected ^ flip)) <= steps ||
                         fabs(decode(BURIN_FLOAT32, a) - decode(BURIN_FLOAT32, b)) <= slack;
    expect(what,
           a == b || (!burin_holds_integers(layout->numeric) &&
                      (is_near || same_float(BURIN_FLOAT32, a, b))),
           a, b);
}

/* Lavapipe decodes sRGB by a polynomial. */
void expect_values(const char *what, const burin_texel_layout *layout, uint32_t found,
                   uint32_t expected)
{
    const double slack = layout->numeric == BURIN_SRGB          ? 2e-3
                         : burin_is_normalized(layout->numeric) ? 0x1p-22
                                                                : 0;
    const bool is_near =
        fabs(decode(BURIN_FLOAT32, found) - decode(BURIN_FLOAT32, expected)) <= slack ||
        same_float(BURIN_FLOAT32, found, expected);
    expect(what, found == expected || (!burin_holds_integers(layout->numeric) && is_near), found,
           expected);
}

int main(int count, char **arguments)
{
    context = burin_context_create(NULL);
    open_device(&gpu, NULL, NULL);
    check_images();
    check_attributes();
    check_attachments(count > 1 && strcmp(arguments[1], "all") == 0);
    printf("%lu cases, %lu values, %lu different\n", cases, compared, failures);
    return failures || !compared ? EXIT_FAILURE : EXIT_SUCCESS;
}
