/* What a compiled shader and its host agree on. */
#ifndef BACK_END_SHADER_H
#define BACK_END_SHADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct shader_memory {
    uint8_t *bytes;
    uint64_t size;
} shader_memory;

/* The members with capitals are SPIR-V's built-ins. */
typedef struct shader_group {
    const shader_memory *buffers;
    uint32_t buffer_count;
    shader_memory push, shared, payload, mesh;
    uint32_t NumWorkgroups[3], WorkgroupId[3], WorkgroupSize[3];
} shader_group;

typedef struct shader_invocation {
    uint32_t LocalInvocationIndex[1], LocalInvocationId[3];
    shader_memory scratch;
    uint64_t *kept;  /* The values that outlast a barrier. */
    uint32_t resume; /* The barrier that it waits at, or 0. */
} shader_invocation;

/* Element i of the binding is buffer number `first` + i. */
typedef struct shader_binding {
    uint32_t set, binding, first, count;
} shader_binding;

typedef struct shader_info {
    uint32_t size[3];
    uint32_t shared_bytes, scratch_bytes, kept_count, buffer_count;
    const shader_binding *bindings; /* The last has a count of 0. */
} shader_info;

extern const shader_info shader;

/* Runs one invocation up to its next barrier. False once it has ended. */
bool shader_resume(const shader_group *group, shader_invocation *self);

#endif
