/* Lavapipe blends with its fixed function, and the interpreter runs the shader that blends itself.
 */
#include "harness.h"

#include <stdio.h>
#include <string.h>

enum { FACTORS = 19, BLEND_OPS = 5, LOGIC_OPS = 16, NO_LOGIC = -1 };

static const float constants[BURIN_CHANNELS] = {0.25F, 1.5F, 0.7F, 0.4F};

static const char triangle[] = "entry_point Vertex, @main, \"main\", @index, @position\n@index: "
                               "ptr<Input, u32> = var [BuiltIn(VertexIndex)]\n"
                               "@position: ptr<Output, f32x4> = var [BuiltIn(Position)]\n"
                               "func @main() {\n%i = load @index\n%right = ieq %i, 1\n%low = ieq "
                               "%i, 2\n%x: f32 = select %right, 3.0, -1.0\n"
                               "%y: f32 = select %low, 3.0, -1.0\n%p: f32x4 = construct %x, %y, "
                               "0.0, 1.0\nstore @position, %p\n}\n";

typedef struct trial {
    VkFormat format;
    burin_texel_layout layout;
    VkPipelineColorBlendAttachmentState blend;
    int logic_op;
    char text[2048];
    texel before[TEXELS], lowered[TEXELS], native[TEXELS];
} trial;

/* The second source is the colour of the opposite pixel. */
static void write_shader(trial *t)
{
    const char *type = type_of_channels(&t->layout);
    const VkBlendFactor factors[] = {t->blend.srcColorBlendFactor, t->blend.dstColorBlendFactor,
                                     t->blend.srcAlphaBlendFactor, t->blend.dstAlphaBlendFactor};
    bool is_dual = false;
    for (size_t i = 0; i < COUNT(factors); i++)
        is_dual |= factors[i] >= VK_BLEND_FACTOR_SRC1_COLOR;
    snprintf(t->text, sizeof t->text,
             "entry_point Fragment, @main, \"main\", @at, @first%s\nexecution_mode @main, "
             "OriginUpperLeft\n%s"
             "@at: ptr<Input, f32x4> = var [BuiltIn(FragCoord)]\n@first: ptr<Output, %sx4> = var "
             "[Location(0)]\n%s"
             "func @main() {\n%%at = load @at\n%%whole: u32x4 = f2u %%at\n%%x = extract %%whole, "
             "0\n%%y = extract %%whole, 1\n"
             "%%row = imul %%y, 8\n%%i = iadd %%row, %%x\n%%from = deref @source, 0, %%i\n%%color "
             "= load %%from\nstore @first, %%color\n%s}\n",
             is_dual ? ", @second" : "", buffer_declarations(type), type,
             is_dual ? "@second: ptr<Output, f32x4> = var [Location(0), Index(1)]\n" : "",
             is_dual ? "%k = isub 63u, %i\n%opposite = deref @source, 0, %k\n%other = load "
                       "%opposite\nstore @second, %other\n"
                     : "");
}

static void draw_natively(trial *t)
{
    const mapped_image image =
        create_image_in(&gpu, t->format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    for (unsigned i = 0; i < TEXELS; i++)
        write_texel(&t->layout, t->before[i], texel_at(&image, i, t->layout.bits / 8U));
    VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .logicOpEnable = t->logic_op != NO_LOGIC,
        .logicOp = t->logic_op == NO_LOGIC ? 0 : (VkLogicOp)t->logic_op,
        .attachmentCount = 1,
        .pAttachments = &t->blend};
    memcpy(blending.blendConstants, constants, sizeof constants);
    const VkPipelineShaderStageCreateInfo stages[] = {
        compile(VK_SHADER_STAGE_VERTEX_BIT, triangle, NULL),
        compile(VK_SHADER_STAGE_FRAGMENT_BIT, t->text, NULL)};
    const VkPipelineVertexInputStateCreateInfo vertices = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                       .renderArea.extent = {TARGET_SIDE, TARGET_SIDE},
                                       .layerCount = 1,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &(VkRenderingAttachmentInfo){
                                           .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = image.view,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL}};
    VkPipeline pipeline =
        create_graphics_pipeline(stages, COUNT(stages), &vertices, t->format, &blending);
    begin_with(&gpu, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBeginRendering(gpu.commands, &rendering);
    vkCmdDraw(gpu.commands, 3, 1, 0, 0);
    vkCmdEndRendering(gpu.commands);
    run_commands(&gpu);
    vkDestroyPipeline(gpu.handle, pipeline, NULL);
    for (unsigned i = 0; i < TEXELS; i++)
        read_texel(&t->layout, texel_at(&image, i, t->layout.bits / 8U), t->native[i]);
}

static burin_pipeline *state_of(const trial *t)
{
    const VkPipelineColorBlendAttachmentState *blend = &t->blend;
    burin_pipeline *state = burin_pipeline_create(NULL);
    burin_pipeline_set_color_format(state, 0, t->format);
    burin_pipeline_set_attachments(state, &blend->colorWriteMask, 1);
    burin_pipeline_set_samples(state, 1);
    if (t->logic_op != NO_LOGIC)
        burin_pipeline_set_logic_op(state, true, (burin_logic_op)t->logic_op);
    if (!blend->blendEnable)
        return state;
    burin_pipeline_set_blend(state, 0, (burin_blend_factor)blend->srcColorBlendFactor,
                             (burin_blend_factor)blend->dstColorBlendFactor,
                             (burin_blend_op)blend->colorBlendOp);
    burin_pipeline_set_alpha_blend(state, 0, (burin_blend_factor)blend->srcAlphaBlendFactor,
                                   (burin_blend_factor)blend->dstAlphaBlendFactor,
                                   (burin_blend_op)blend->alphaBlendOp);
    return state;
}

static void draw_lowered(trial *t)
{
    const burin_scalar scalar = burin_texel_scalar(&t->layout);
    burin_pipeline *state = state_of(t);
    burin_inputs inputs = start_inputs(t->text, state);
    inputs.width = inputs.height = TARGET_SIDE;
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        burin_shadow_memory_write(&inputs.given, inputs.arena,
                                  burin_tile_place(0, BURIN_SLOT_BLEND_CONSTANTS + k),
                                  burin_known(encode(BURIN_FLOAT32, constants[k])), 0);
        for (unsigned i = 0; i < TEXELS; i++)
            burin_shadow_memory_write(&inputs.given, inputs.arena, burin_tile_place(i, k),
                                      burin_known(t->before[i][k]), 0);
    }
    const burin_trace trace = interpret(&inputs);
    for (unsigned i = 0; i < TEXELS; i++)
        for (unsigned k = 0; k < BURIN_CHANNELS && t->layout.widths[k]; k++) {
            const burin_cell cell = burin_observe(
                &inputs, &trace, burin_slot_place(BURIN_SPACE_OUTPUT, 0, i, k, scalar));
            t->lowered[i][k] = cell.unknown
                                   ? ~t->native[i][k]
                                   : (uint32_t)burin_code_of(&t->layout, k, scalar, cell).bits;
        }
    burin_pipeline_destroy(state);
}

/* Lavapipe does not clamp the complement of a negative factor to 1, as Vulkan asks. */
static void drop_signs(trial *t, unsigned i, texel values)
{
    for (unsigned k = 0; k < BURIN_CHANNELS; k++) {
        values[k] &= INT32_MAX;
        t->before[i][k] &= (uint32_t)low_bits(UINT64_MAX, t->layout.widths[k]) / 2;
    }
}

static bool takes_complement(const VkPipelineColorBlendAttachmentState *blend)
{
    const uint32_t complements = 0x56aa8; /* A bit for each factor. */
    return (complements >> blend->srcColorBlendFactor | complements >> blend->dstColorBlendFactor |
            complements >> blend->srcAlphaBlendFactor | complements >> blend->dstAlphaBlendFactor) &
           1;
}

/* Lavapipe blends 8-bit formats in 8 bits, and so rounds each term. It decodes sRGB by a
 * polynomial, whose error is several codes near black. */
static void check(VkFormat format, VkPipelineColorBlendAttachmentState blend, int logic_op)
{
    static trial t;
    /* Lavapipe saturates the 32-bit result of a logic operation on packed integers, so those that
     * make a 1 of two 0s give all 1s. */
    if (logic_op != NO_LOGIC && (format == VK_FORMAT_A2R10G10B10_UINT_PACK32 ||
                                 format == VK_FORMAT_A2B10G10R10_UINT_PACK32))
        logic_op %= 8;
    t = (trial){.format = format,
                .layout = burin_layout_of_format(format),
                .blend = blend,
                .logic_op = logic_op};
    const bool blends = blend.blendEnable && logic_op == NO_LOGIC;
    for (unsigned i = 0; i < TEXELS; i++) {
        random_codes(&t.layout, i, true, t.before[i]);
        random_values(&t.layout, i, i % 2 == 0 || logic_op != NO_LOGIC, ((texel *)gpu.source)[i]);
        if (blends && t.layout.numeric == BURIN_SNORM && takes_complement(&blend))
            drop_signs(&t, i, ((texel *)gpu.source)[i]);
    }
    write_shader(&t);
    draw_natively(&t);
    draw_lowered(&t);
    const unsigned steps = t.layout.numeric == BURIN_SNORM && t.layout.widths[0] == 8 ? 3 : 2;
    const double slack = t.layout.numeric == BURIN_SRGB ? 2e-3 : 4e-6;
    char name[BURIN_MAX_FORMAT_NAME_LENGTH];
    char what[200];
    burin_name_format(format, name);
    cases++;
    for (unsigned k = 0; k < BURIN_CHANNELS && t.layout.widths[k]; k++) {
        const bool is_written = blend.colorWriteMask >> k & 1;
        snprintf(what, sizeof what, "%s[%u], blend %d (%d %d %d, %d %d %d), mask %u, logic %d",
                 name, k, (int)blend.blendEnable, blend.srcColorBlendFactor,
                 blend.dstColorBlendFactor, blend.colorBlendOp, blend.srcAlphaBlendFactor,
                 blend.dstAlphaBlendFactor, blend.alphaBlendOp, blend.colorWriteMask, logic_op);
        for (unsigned i = 0; i < TEXELS; i++)
            expect_codes(what, &t.layout, k, t.lowered[i][k], t.native[i][k],
                         !is_written || logic_op != NO_LOGIC ? 0
                         : blends                            ? steps
                                                             : i % 2,
                         is_written && blends ? slack : 0);
    }
}

/* Over 19 turns each factor is in each of the four places, under an operation that uses it. */
static VkPipelineColorBlendAttachmentState equation(unsigned turn, unsigned ops)
{
    return (VkPipelineColorBlendAttachmentState){VK_TRUE,
                                                 turn % FACTORS,
                                                 (turn + 7) % FACTORS,
                                                 turn % ops,
                                                 (turn + 11) % FACTORS,
                                                 (turn + 3) % FACTORS,
                                                 (turn + 1) % ops,
                                                 15};
}

static void check_format(VkFormat format, bool can_blend, bool is_thorough)
{
    const burin_numeric_format numeric = burin_layout_of_format(format).numeric;
    const VkPipelineColorBlendAttachmentState plain = {.colorWriteMask = 15};
    VkPipelineColorBlendAttachmentState masked = can_blend ? equation(format, BLEND_OPS) : plain;
    masked.colorWriteMask = 1 + 2 * (format % 7);
    check(format, plain, NO_LOGIC);
    check(format, masked, burin_holds_integers(numeric) ? (int)format % LOGIC_OPS : NO_LOGIC);
    for (unsigned turn = 0; is_thorough && can_blend && turn < FACTORS + BLEND_OPS; turn++)
        check(format, equation(turn, turn < FACTORS ? 3 : BLEND_OPS), NO_LOGIC);
    const bool has_logic =
        burin_holds_integers(numeric) || numeric == BURIN_UNORM || numeric == BURIN_SNORM;
    for (int op = 0; is_thorough && op < (has_logic ? LOGIC_OPS : 1); op++)
        check(format, op % 2 ? plain : masked, op);
}

void check_attachments(bool is_thorough)
{
    unsigned count = 0;
    for (VkFormat format = 1; format <= (VkFormat)BURIN_LAST_COLOR_FORMAT; format++) {
        VkFormatProperties properties;
        vkGetPhysicalDeviceFormatProperties(gpu.physical, format, &properties);
        const burin_texel_layout layout = burin_layout_of_format(format);
        if (!layout.bits ||
            !(properties.linearTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) ||
            layout.numeric == BURIN_USCALED || layout.numeric == BURIN_SSCALED)
            continue;
        /* Lavapipe draws these wrongly: it changes channels that are masked off. */
        if (layout.numeric == BURIN_SNORM && layout.widths[BURIN_ALPHA] == 2)
            continue;
        check_format(format, !burin_holds_integers(layout.numeric),
                     is_thorough || format == VK_FORMAT_B8G8R8A8_UNORM ||
                         format == VK_FORMAT_R32G32B32A32_SFLOAT);
        count++;
    }
    printf("%u formats of attachments\n", count);
}
