/* The state and layout of a pipeline, as far as the user has given them. */
#ifndef BURIN_TARGET_STATE_H
#define BURIN_TARGET_STATE_H

#include "burin/link.h"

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
    uint32_t samples;
    bool shades_samples, has_multiview;
    uint8_t tessellation[BURIN_TESSELLATION_SETTINGS];
    uint32_t payload_size;
} burin_state;

#endif
