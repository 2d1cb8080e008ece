/* The state and layout of a pipeline, as far as the user has given them. */
#ifndef BURIN_TARGET_STATE_H
#define BURIN_TARGET_STATE_H

#include "burin/link.h"
#include "ir/attachments.h"

enum { BURIN_MAX_ATTACHMENTS = 32, BURIN_MAX_ATTRIBUTES = 32 };

/* One binding of a pipeline layout. */
typedef struct burin_binding_layout {
    uint32_t set, binding;
    burin_descriptor_type type;
    uint32_t count;
    uint32_t offset, stride; /* In the set's memory, once that is laid out. */
    uint32_t base;           /* Its first number among dynamic buffers, or immutable samplers. */
} burin_binding_layout;

static inline uint64_t burin_binding_key(const burin_binding_layout *layout)
{
    return (uint64_t)layout->set << 32 | layout->binding;
}

enum { BURIN_TESSELLATION_SETTINGS = BURIN_TESSELLATION_INPUT_VERTICES + 1 };

enum {
    BURIN_TEXTURE_PARAMETER_COUNT = BURIN_PARAMETER_SWIZZLE_A + 1,
    BURIN_MAX_TEXTURE_STATES = 64
};
enum { BURIN_MAX_CLIP_DISTANCES = 8, BURIN_NO_LOD_LIMIT = 1000 };

/* What is known of the samplers and image views at one binding. */
typedef struct burin_texture_state {
    uint32_t set, binding;
    uint32_t given; /* A bit for each burin_texture_parameter. */
    float values[BURIN_TEXTURE_PARAMETER_COUNT];
} burin_texture_state;

/* The others are whole numbers. */
static inline bool burin_is_lod_parameter(uint32_t which)
{
    return which >= BURIN_PARAMETER_LOD_BIAS && which <= BURIN_PARAMETER_MAX_LOD;
}

/* What the user has said of the pipeline. All zeros is nothing. */
typedef struct burin_state {
    burin_topology topology;
    burin_polygon_mode polygon_mode;
    uint32_t ignored_attachments; /* A bit for each location whose colour goes nowhere. */
    bool lacks_alpha_to_coverage;
    bool shares_uniforms;

    burin_binding_layout *bindings; /* By set, and then by binding. */
    uint32_t binding_count, binding_capacity;
    uint8_t vertex_formats[BURIN_MAX_ATTRIBUTES], color_formats[BURIN_MAX_ATTACHMENTS];
    uint8_t masked_channels[BURIN_MAX_ATTACHMENTS]; /* The complement of each write mask. */
    uint32_t blended_attachments;                   /* A bit for each location. */
    burin_blend_equation blend_equations[BURIN_MAX_ATTACHMENTS][2]; /* For colour, and for alpha. */
    uint8_t logic_op;
    bool has_logic_op;
    uint32_t samples;
    bool shades_samples, has_multiview;
    uint8_t tessellation[BURIN_TESSELLATION_SETTINGS];
    uint32_t payload_size;

    burin_texture_state textures[BURIN_MAX_TEXTURE_STATES];
    uint32_t texture_count;
    uint32_t clip_planes, clip_planes_offset;
    uint32_t clip_distances, clip_location;
    bool knows_clip_distances, knows_clip_location;
} burin_state;

/* Returns false, and leaves `*value` alone, if the parameter was not given. */
static inline bool burin_find_texture_parameter(const burin_state *state, uint32_t set,
                                                uint32_t binding, burin_texture_parameter which,
                                                float *value)
{
    for (uint32_t i = 0; i < state->texture_count; i++) {
        const burin_texture_state *texture = &state->textures[i];
        if (texture->set == set && texture->binding == binding && texture->given >> which & 1) {
            *value = texture->values[which];
            return true;
        }
    }
    return false;
}

#endif
