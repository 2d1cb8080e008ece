/* Links the stages of a graphics pipeline, and optimises across them.
 *
 * Linked stages must be used together. A pipeline may be shared between threads once it is set. */
#ifndef BURIN_LINK_H
#define BURIN_LINK_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The modules to link, and what is known of the state that they will run under. */
typedef struct burin_pipeline burin_pipeline;

typedef enum burin_stage {
    BURIN_STAGE_VERTEX = 0,
    BURIN_STAGE_TESSELLATION_CONTROL = 1,
    BURIN_STAGE_TESSELLATION_EVALUATION = 2,
    BURIN_STAGE_GEOMETRY = 3,
    BURIN_STAGE_TASK = 4,
    BURIN_STAGE_MESH = 5,
    BURIN_STAGE_FRAGMENT = 6
} burin_stage;

typedef enum burin_topology {
    BURIN_TOPOLOGY_UNKNOWN = 0,
    BURIN_TOPOLOGY_POINTS = 1,
    BURIN_TOPOLOGY_LINES = 2,
    BURIN_TOPOLOGY_TRIANGLES = 3,
    BURIN_TOPOLOGY_PATCHES = 4
} burin_topology;

typedef enum burin_polygon_mode {
    BURIN_POLYGON_MODE_UNKNOWN = 0,
    BURIN_POLYGON_MODE_FILL = 1,
    BURIN_POLYGON_MODE_LINE = 2,
    BURIN_POLYGON_MODE_POINT = 3
} burin_polygon_mode;

/* Guarantees that the caller gives about the pipeline. All are off by default. */
typedef enum burin_promise {
    BURIN_PROMISE_NO_ALPHA_TO_COVERAGE = 0,
    BURIN_PROMISE_SHARED_UNIFORMS = 1 /* Each stage may see all uniforms and push constants. */
} burin_promise;

/* Up to the input attachment, these are VkDescriptorType's numbers. */
typedef enum burin_descriptor_type {
    BURIN_DESCRIPTOR_SAMPLER = 0,
    BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1,
    BURIN_DESCRIPTOR_SAMPLED_IMAGE = 2,
    BURIN_DESCRIPTOR_STORAGE_IMAGE = 3,
    BURIN_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 4,
    BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 5,
    BURIN_DESCRIPTOR_UNIFORM_BUFFER = 6,
    BURIN_DESCRIPTOR_STORAGE_BUFFER = 7,
    BURIN_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC = 8,
    BURIN_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC = 9,
    BURIN_DESCRIPTOR_INPUT_ATTACHMENT = 10,
    BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK = 11,
    BURIN_DESCRIPTOR_ACCELERATION_STRUCTURE = 12,
    BURIN_DESCRIPTOR_MUTABLE = 13,
    BURIN_DESCRIPTOR_IMMUTABLE_SAMPLER = 14,
    BURIN_DESCRIPTOR_COMBINED_IMAGE_IMMUTABLE_SAMPLER = 15
} burin_descriptor_type;

/* These are VkBlendFactor's numbers. */
typedef enum burin_blend_factor {
    BURIN_BLEND_ZERO = 0,
    BURIN_BLEND_ONE = 1,
    BURIN_BLEND_SRC_COLOR = 2,
    BURIN_BLEND_ONE_MINUS_SRC_COLOR = 3,
    BURIN_BLEND_DST_COLOR = 4,
    BURIN_BLEND_ONE_MINUS_DST_COLOR = 5,
    BURIN_BLEND_SRC_ALPHA = 6,
    BURIN_BLEND_ONE_MINUS_SRC_ALPHA = 7,
    BURIN_BLEND_DST_ALPHA = 8,
    BURIN_BLEND_ONE_MINUS_DST_ALPHA = 9,
    BURIN_BLEND_CONSTANT_COLOR = 10,
    BURIN_BLEND_ONE_MINUS_CONSTANT_COLOR = 11,
    BURIN_BLEND_CONSTANT_ALPHA = 12,
    BURIN_BLEND_ONE_MINUS_CONSTANT_ALPHA = 13,
    BURIN_BLEND_SRC_ALPHA_SATURATE = 14,
    BURIN_BLEND_SRC1_COLOR = 15,
    BURIN_BLEND_ONE_MINUS_SRC1_COLOR = 16,
    BURIN_BLEND_SRC1_ALPHA = 17,
    BURIN_BLEND_ONE_MINUS_SRC1_ALPHA = 18
} burin_blend_factor;

/* These are VkBlendOp's numbers. */
typedef enum burin_blend_op {
    BURIN_BLEND_ADD = 0,
    BURIN_BLEND_SUBTRACT = 1,
    BURIN_BLEND_REVERSE_SUBTRACT = 2,
    BURIN_BLEND_MIN = 3,
    BURIN_BLEND_MAX = 4
} burin_blend_op;

/* These are VkLogicOp's numbers. */
typedef enum burin_logic_op {
    BURIN_LOGIC_CLEAR = 0,
    BURIN_LOGIC_AND = 1,
    BURIN_LOGIC_AND_REVERSE = 2,
    BURIN_LOGIC_COPY = 3,
    BURIN_LOGIC_AND_INVERTED = 4,
    BURIN_LOGIC_NO_OP = 5,
    BURIN_LOGIC_XOR = 6,
    BURIN_LOGIC_OR = 7,
    BURIN_LOGIC_NOR = 8,
    BURIN_LOGIC_EQUIVALENT = 9,
    BURIN_LOGIC_INVERT = 10,
    BURIN_LOGIC_OR_REVERSE = 11,
    BURIN_LOGIC_COPY_INVERTED = 12,
    BURIN_LOGIC_OR_INVERTED = 13,
    BURIN_LOGIC_NAND = 14,
    BURIN_LOGIC_SET = 15
} burin_logic_op;

/* State that is on or off. All are off by default. */
typedef enum burin_pipeline_switch {
    BURIN_SWITCH_SAMPLE_SHADING = 0, /* The fragment stage runs for every sample. */
    BURIN_SWITCH_MULTIVIEW = 1
} burin_pipeline_switch;

/* The state of a sampler, and from BURIN_PARAMETER_UNORM_DEPTH on, of an image view. */
typedef enum burin_texture_parameter {
    BURIN_PARAMETER_MAG_FILTER = 0, /* 0 for nearest, or 1 for linear. So are the next two. */
    BURIN_PARAMETER_MIN_FILTER = 1,
    BURIN_PARAMETER_MIPMAP_MODE = 2,
    BURIN_PARAMETER_COMPARE_OP = 3, /* A VkCompareOp. */
    BURIN_PARAMETER_LOD_BIAS = 4,   /* The shader adds it, so the sampler must not. */
    BURIN_PARAMETER_MIN_LOD = 5,
    BURIN_PARAMETER_MAX_LOD = 6,
    BURIN_PARAMETER_UNORM_DEPTH = 7, /* 1 if the format is fixed-point, or else 0. */
    BURIN_PARAMETER_SWIZZLE_R = 8,   /* A VkComponentSwizzle, which the shader applies. */
    BURIN_PARAMETER_SWIZZLE_G = 9,
    BURIN_PARAMETER_SWIZZLE_B = 10,
    BURIN_PARAMETER_SWIZZLE_A = 11
} burin_texture_parameter;

/* Creates a pipeline with no modules, and with all its state unknown. Leave dynamic state unknown.
 * The allocator is copied, and NULL means malloc. Returns NULL when out of memory. */
BURIN_API burin_pipeline *burin_pipeline_create(const burin_allocator *allocator);

/* Frees a pipeline. Does nothing for NULL. */
BURIN_API void burin_pipeline_destroy(burin_pipeline *pipeline);

/* Adds the graphics entry points called `entry_point`, or all of them for NULL, from the SPIR-V
 * module in the `count` words at `words`. Stages may be added in any order. `name` is for messages,
 * and may be NULL. Nothing is copied: the words and both strings must stay valid while the pipeline
 * is used. */
BURIN_API burin_status burin_pipeline_add(burin_pipeline *pipeline, const char *name,
                                          const uint32_t *words, size_t count,
                                          const char *entry_point);

/* Sets the kind of primitive that the pipeline draws. */
BURIN_API burin_status burin_pipeline_set_topology(burin_pipeline *pipeline,
                                                   burin_topology topology);

/* Sets the rasteriser's polygon mode. */
BURIN_API burin_status burin_pipeline_set_polygon_mode(burin_pipeline *pipeline,
                                                       burin_polygon_mode mode);

/* Sets the colour attachments. `write_masks` has one VkColorComponentFlags for each output location
 * from 0, which is 0 where there is no attachment. Later locations have no attachment. `count` is
 * at most 32. */
BURIN_API burin_status burin_pipeline_set_attachments(burin_pipeline *pipeline,
                                                      const uint32_t *write_masks, size_t count);

/* Gives or withdraws one guarantee about the pipeline. */
BURIN_API burin_status burin_pipeline_promise(burin_pipeline *pipeline, burin_promise promise,
                                              bool on);

/* The rest matters only to a target at machine level; see docs/machine-level.md. */

/* Adds one binding of the pipeline layout, with `count` descriptors, or `count` bytes for an inline
 * block. Bindings may be added in any order, and adding one twice gives
 * BURIN_ERROR_INVALID_ARGUMENT. If none is added, the layout is reflected from the shaders. */
BURIN_API burin_status burin_pipeline_add_binding(burin_pipeline *pipeline, uint32_t set,
                                                  uint32_t binding, burin_descriptor_type type,
                                                  uint32_t count);

/* Sets the format of the vertex attribute at `location`, which is below 32. `format` is an
 * uncompressed colour VkFormat of Vulkan 1.0, or 0 if the format is dynamic. */
BURIN_API burin_status burin_pipeline_set_vertex_format(burin_pipeline *pipeline, uint32_t location,
                                                        uint32_t format);

/* Sets the format of the colour attachment at `location`, with the same limits. */
BURIN_API burin_status burin_pipeline_set_color_format(burin_pipeline *pipeline, uint32_t location,
                                                       uint32_t format);

/* Sets how the attachment at `location`, which is below 32, blends all four channels. ONE, ZERO and
 * ADD switch blending off. Only a target that lacks blending uses this; see docs/blending.md. */
BURIN_API burin_status burin_pipeline_set_blend(burin_pipeline *pipeline, uint32_t location,
                                                burin_blend_factor source,
                                                burin_blend_factor destination, burin_blend_op op);

/* Sets another equation for alpha alone. Call it after burin_pipeline_set_blend(). */
BURIN_API burin_status burin_pipeline_set_alpha_blend(burin_pipeline *pipeline, uint32_t location,
                                                      burin_blend_factor source,
                                                      burin_blend_factor destination,
                                                      burin_blend_op op);

/* Turns the logic operation on or off. While it is on, no attachment is blended. */
BURIN_API burin_status burin_pipeline_set_logic_op(burin_pipeline *pipeline, bool on,
                                                   burin_logic_op op);

/* Sets the number of samples in a pixel: a power of two up to 32, or 0 if it is dynamic. */
BURIN_API burin_status burin_pipeline_set_samples(burin_pipeline *pipeline, uint32_t samples);

/* What the tessellator is told. Vulkan takes the first four from either tessellation stage, so they
 * count only for a stage that lacks them and is translated without the other. */
typedef enum burin_tessellation_setting {
    BURIN_TESSELLATION_DOMAIN = 0,  /* 1 for isolines, 2 for triangles, 3 for quads. */
    BURIN_TESSELLATION_SPACING = 1, /* 1 for equal, 2 for fractional odd, 3 for fractional even. */
    BURIN_TESSELLATION_PRIMITIVE = 2, /* 1 for clockwise, 2 for counterclockwise, 3 for points. */
    BURIN_TESSELLATION_OUTPUT_VERTICES = 3, /* The control stage's `OutputVertices`, up to 32. */
    BURIN_TESSELLATION_INPUT_VERTICES = 4   /* The pipeline's `patchControlPoints`, up to 32. */
} burin_tessellation_setting;

/* Gives one of those a value, or with 0 makes it unknown. */
BURIN_API burin_status burin_pipeline_set_tessellation(burin_pipeline *pipeline,
                                                       burin_tessellation_setting which,
                                                       uint32_t value);

/* For a mesh shader that is translated to DXIL without its task shader: gives the `payload_size`
 * that reflection reports for that. It is a multiple of 4 from 12 to 16,384, or 0 if unknown. */
BURIN_API burin_status burin_pipeline_set_payload_size(burin_pipeline *pipeline, uint32_t size);

/* Turns sample shading or multiview on or off. */
BURIN_API burin_status burin_pipeline_set_switch(burin_pipeline *pipeline,
                                                 burin_pipeline_switch which, bool on);

/* The next four matter to any target; see docs/textures.md and docs/fixed-function.md. */

/* Sets one parameter of all the samplers or image views at a binding. Up to 64 bindings may have
 * parameters. */
BURIN_API burin_status burin_pipeline_set_texture_parameter(burin_pipeline *pipeline, uint32_t set,
                                                            uint32_t binding,
                                                            burin_texture_parameter which,
                                                            float value);

/* Clips by `count` planes, up to 8. Each is four floats in the push constants, from `offset` on. */
BURIN_API burin_status burin_pipeline_set_clip_planes(burin_pipeline *pipeline, uint32_t count,
                                                      uint32_t offset);

/* Says how many clip distances, up to 8, reach the rasteriser. A target that cannot clip needs this
 * for stages that are not linked. */
BURIN_API burin_status burin_pipeline_set_clip_distances(burin_pipeline *pipeline, uint32_t count);

/* Sets the location at which SPIR-V for such a target passes the distances on. */
BURIN_API burin_status burin_pipeline_set_clip_location(burin_pipeline *pipeline,
                                                        uint32_t location);

/* Gives the pipeline's layout and state to calls that take one module. The pipeline needs no
 * modules. It is not copied, so it must stay valid while the options are used. NULL removes it. */
BURIN_API burin_status burin_options_set_pipeline(burin_options *options,
                                                  const burin_pipeline *pipeline);

/* Links and optimises the pipeline's stages; burin_linked_stage() returns the results. NULL options
 * mean -O. Stages that do not match give BURIN_ERROR_INVALID_ARGUMENT. On failure there is no
 * output, and the context stays usable. */
BURIN_API burin_status burin_link(burin_context *context, const burin_options *options,
                                  const burin_pipeline *pipeline);

/* Returns one stage from the context's last burin_link(), as a SPIR-V module with one entry point,
 * and stores its length in words in `*count`. Returns NULL, with a `*count` of 0, if there is no
 * such stage. The words belong to the context until its next burin_link(), to which they may be
 * passed. */
BURIN_API const uint32_t *burin_linked_stage(const burin_context *context, burin_stage stage,
                                             size_t *count);

#ifdef __cplusplus
}
#endif

#endif
