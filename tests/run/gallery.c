#include "gallery.h"

enum { SIDE = 4, LEVELS = 3, STORAGE_SIDE = 8, SAMPLES = 4 };

#define COLOUR VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH VK_FORMAT_D16_UNORM
#define SAMPLED VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define STORED VK_DESCRIPTOR_TYPE_STORAGE_IMAGE

typedef struct {
    VkDescriptorType use;
    VkImageViewType shape;
    VkFormat format;
    uint32_t layers;
    bool is_multisampled;
    uint32_t original; /* The binding whose image it shows, or 0 if it has its own. */
} exhibit;

/* By binding. */
static const exhibit exhibits[] = {
    {SAMPLED, VK_IMAGE_VIEW_TYPE_1D, COLOUR, 1, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_3D, COLOUR, 1, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_CUBE, COLOUR, 6, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_2D_ARRAY, COLOUR, 3, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_2D, DEPTH, 1, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, DEPTH, 12, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, true, 0},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, false, 0},
    {VK_DESCRIPTOR_TYPE_SAMPLER, 0, COLOUR, 0, false, 0},
    {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 0, COLOUR, 0, false, 0},
    {STORED, VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32_UINT, 1, false, 0},
    {STORED, VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32_SINT, 1, false, 0},
    {STORED, VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32_SFLOAT, 1, false, 0},
    {STORED, VK_IMAGE_VIEW_TYPE_2D_ARRAY, COLOUR, 2, false, 0},
    {STORED, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, true, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_1D_ARRAY, COLOUR, 3, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, COLOUR, 12, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_1D, DEPTH, 1, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_2D_ARRAY, DEPTH, 3, false, 0},
    {SAMPLED, VK_IMAGE_VIEW_TYPE_CUBE, DEPTH, 6, false, 0},
    {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, VK_IMAGE_VIEW_TYPE_2D_ARRAY, COLOUR, 2, false, 14},
    {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, true, 15},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_IMAGE_VIEW_TYPE_2D_ARRAY, COLOUR, 2, false, 14},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, true, 15},
    {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_IMAGE_VIEW_TYPE_2D, COLOUR, 1, false, 14},
};
enum { EXHIBIT_COUNT = sizeof exhibits / sizeof *exhibits };

static VkImage images[EXHIBIT_COUNT];
static VkImageView views[EXHIBIT_COUNT];

static VkImageCreateInfo describe(const exhibit *shown)
{
    const bool is_line =
        shown->shape == VK_IMAGE_VIEW_TYPE_1D || shown->shape == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    const bool is_solid = shown->shape == VK_IMAGE_VIEW_TYPE_3D;
    const bool is_cube =
        shown->shape == VK_IMAGE_VIEW_TYPE_CUBE || shown->shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const bool is_stored = shown->use == STORED || shown->original;
    const uint32_t side = is_stored ? STORAGE_SIDE : SIDE;
    const VkImageType flat = is_line ? VK_IMAGE_TYPE_1D : VK_IMAGE_TYPE_2D;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_solid ? VK_IMAGE_TYPE_3D : flat,
        .format = shown->format,
        .extent = {side, is_line ? 1 : side, is_solid ? side : 1},
        .mipLevels = is_stored || shown->is_multisampled ? 1 : LEVELS,
        .arrayLayers = shown->layers,
        .samples = shown->is_multisampled ? SAMPLES : 1,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 (is_stored ? VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT : 0),
    };
}

static uint32_t shrunk(uint32_t side, uint32_t level)
{
    return side > 1 ? side >> level : 1;
}

static void fill(const device *gpu, const VkImageCreateInfo *info,
                 const VkImageViewCreateInfo *view, VkBuffer noise)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = layout,
        .image = view->image,
        .subresourceRange = view->subresourceRange,
    };
    begin_commands(gpu);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    /* Nothing can be copied to single samples. */
    if (info->samples > 1)
        vkCmdClearColorImage(gpu->commands, view->image, layout,
                             &(VkClearColorValue){{0.2F, 0.4F, 0.6F, 0.8F}}, 1,
                             &view->subresourceRange);
    for (uint32_t level = 0; info->samples == 1 && level < info->mipLevels; level++) {
        const VkBufferImageCopy copy = {
            .bufferOffset = (VkDeviceSize)level * BUFFER_BYTES / (LEVELS + 1),
            .imageSubresource = {view->subresourceRange.aspectMask, level, 0, info->arrayLayers},
            .imageExtent = {shrunk(info->extent.width, level), shrunk(info->extent.height, level),
                            shrunk(info->extent.depth, level)},
        };
        vkCmdCopyBufferToImage(gpu->commands, noise, view->image, layout, 1, &copy);
    }
    run_commands(gpu);
}

static VkImageView create_view(const device *gpu, uint32_t binding, VkBuffer noise,
                               const gallery_state *state)
{
    const exhibit *shown = &exhibits[binding];
    const VkImageCreateInfo info = describe(shown);
    const VkImageAspectFlags aspect =
        shown->format == DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .viewType = shown->shape,
        .format = shown->format,
        .subresourceRange = {aspect, 0, info.mipLevels, 0, info.arrayLayers},
    };
    if (shown->use == SAMPLED)
        view.components = state->swizzle;
    view.image = images[shown->original];
    if (!shown->original) {
        VkMemoryRequirements needs;
        VkDeviceMemory memory;
        CHECK(vkCreateImage(gpu->handle, &info, NULL, &view.image));
        vkGetImageMemoryRequirements(gpu->handle, view.image, &needs);
        allocate_mapped(gpu, needs.size, &memory);
        CHECK(vkBindImageMemory(gpu->handle, view.image, memory, 0));
        fill(gpu, &info, &view, noise);
    }
    images[binding] = view.image;
    CHECK(vkCreateImageView(gpu->handle, &view, NULL, &views[binding]));
    return views[binding];
}

static void bind_exhibit(const device *gpu, uint32_t binding, VkBuffer noise,
                         const gallery_state *state)
{
    const exhibit *shown = &exhibits[binding];
    VkSamplerCreateInfo sampling = state->sampler;
    sampling.compareEnable &= shown->format == DEPTH;
    const VkBufferViewCreateInfo texels = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = noise,
        .format = COLOUR,
        .range = VK_WHOLE_SIZE,
    };
    VkBufferView buffer_view;
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    CHECK(vkCreateSampler(gpu->handle, &sampling, NULL, &image.sampler));
    CHECK(vkCreateBufferView(gpu->handle, &texels, NULL, &buffer_view));
    if (shown->layers)
        image.imageView = create_view(gpu, binding, noise, state);
    /* The descriptor's type picks among these. */
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = gpu->gallery,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = shown->use,
        .pImageInfo = &image,
        .pTexelBufferView = &buffer_view,
    };
    vkUpdateDescriptorSets(gpu->handle, 1, &write, 0, NULL);
}

static void create_set(device *gpu)
{
    VkDescriptorSetLayoutBinding bindings[EXHIBIT_COUNT];
    VkDescriptorPoolSize sizes[EXHIBIT_COUNT];
    for (uint32_t i = 0; i < EXHIBIT_COUNT; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){
            i, exhibits[i].use, 1,
            exhibits[i].use == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                                   : VK_SHADER_STAGE_ALL,
            NULL};
        sizes[i] = (VkDescriptorPoolSize){exhibits[i].use, 1};
    }
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = EXHIBIT_COUNT,
        .pBindings = bindings,
    };
    VkDescriptorSetLayout layouts[] = {gpu->set_layout, VK_NULL_HANDLE};
    CHECK(vkCreateDescriptorSetLayout(gpu->handle, &set_info, NULL, &layouts[1]));

    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 2,
        .pSetLayouts = layouts,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSHED_BYTES},
    };
    CHECK(vkCreatePipelineLayout(gpu->handle, &layout, NULL, &gpu->layout));

    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = EXHIBIT_COUNT,
        .pPoolSizes = sizes,
    };
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pSetLayouts = &layouts[1],
    };
    CHECK(vkCreateDescriptorPool(gpu->handle, &pool, NULL, &set.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->handle, &set, &gpu->gallery));
}

gallery_state plain_gallery(void)
{
    return (gallery_state){.sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .compareEnable = true,
                                       .compareOp = VK_COMPARE_OP_LESS,
                                       .maxLod = LEVELS}};
}

void attach_exhibit(const device *gpu, uint32_t binding, uint32_t view_mask, scene *drawn)
{
    const exhibit *shown = &exhibits[binding];
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkAttachmentDescription attachment = {.format = shown->format,
                                                .samples = describe(shown).samples,
                                                .initialLayout = layout,
                                                .finalLayout = layout};
    const VkRenderPassMultiviewCreateInfo multiview = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &view_mask,
    };
    const VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .pNext = &multiview,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses =
            &(VkSubpassDescription){.inputAttachmentCount = 1,
                                    .pInputAttachments = &(VkAttachmentReference){0, layout}},
    };
    CHECK(vkCreateRenderPass(gpu->handle, &pass, NULL, &drawn->pass));
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = drawn->pass,
        .attachmentCount = 1,
        .pAttachments = &views[binding],
        .width = STORAGE_SIDE,
        .height = STORAGE_SIDE,
        .layers = view_mask ? 1 : shown->layers,
    };
    CHECK(vkCreateFramebuffer(gpu->handle, &framebuffer, NULL, &drawn->framebuffer));
}

void open_gallery(device *gpu, const gallery_state *state)
{
    void *mapped = NULL;
    VkBuffer noise = create_buffer(gpu, &mapped);
    uint32_t dice = 1;
    for (size_t i = 0; i < BUFFER_BYTES; i++) {
        dice = dice * 1664525 + 1013904223;
        ((uint8_t *)mapped)[i] = (uint8_t)(dice >> 24);
    }
    create_set(gpu);
    for (uint32_t binding = 0; binding < EXHIBIT_COUNT; binding++)
        bind_exhibit(gpu, binding, noise, state);
}
