/* A module's place in the pipeline that is being linked. A pass of this folder finds it in
 * `m->stage`, which is NULL for a module on its own, and may change the consumer as well. */
#ifndef BURIN_PASSES_LINK_STAGE_H
#define BURIN_PASSES_LINK_STAGE_H

#include "burin/link.h"
#include "ir/module.h"

enum { BURIN_MAX_ATTACHMENTS = 32, BURIN_MAX_ATTRIBUTES = 32 };

/* One binding of a pipeline layout. */
typedef struct burin_binding_layout {
    uint32_t set, binding;
    burin_descriptor_type type;
    uint32_t count;
    uint32_t offset, stride; /* In the set's memory, once that is laid out. */
    uint32_t base;           /* Its first number among dynamic buffers, or immutable samplers. */
} burin_binding_layout;

static inline uint64_t burin_binding_key(const burin_binding_layout *binding)
{
    return (uint64_t)binding->set << 32 | binding->binding;
}

/* What the user has said of the pipeline. All zeros is nothing. */
struct burin_state {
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
};

typedef struct burin_history burin_history;

struct burin_link_stage {
    burin_module module;
    burin_stage kind;
    burin_ref entry;  /* The module's only entry point; 0 if the pipeline has no such stage. */
    const char *name; /* For messages. */
    burin_link_stage *producer, *consumer; /* Its neighbours, if they were given. */
    const burin_state *state;
    burin_history *history; /* Of its outputs, if anyone wants that. */
};

/* The module that reads this one's outputs, if that is known. */
static inline burin_module *burin_consumer_of(const burin_module *m)
{
    return m->stage && m->stage->consumer ? &m->stage->consumer->module : NULL;
}

/* How stages that do not fit together are reported. */
#define burin_mismatch(m, ...)                                                                     \
    burin_report_failure((m)->report, BURIN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

#endif
