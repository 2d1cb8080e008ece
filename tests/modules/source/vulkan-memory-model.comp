#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
// Here availability, visibility and volatility are operands of each access.
// TARGET: vulkan1.2
// KEEP: OpStore .*MakePointerAvailable
// KEEP: OpLoad .*MakePointerVisible
// KEEP: OpLoad .*Volatile
// KEEP: OpImageWrite .*MakeTexelAvailable
// KEEP: OpAtomicLoad

layout(local_size_x = 2) in;
layout(set = 0, binding = 0, std430) buffer Channel {
    uint ready;
    devicecoherent uint message;
    volatile uint clock;
};
layout(set = 0, binding = 1, r32ui) workgroupcoherent uniform uimage1D log;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        message = clock;
        atomicStore(ready, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
        return;
    }
    if (atomicLoad(ready, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) != 0u)
        imageStore(log, 0, uvec4(message));
}
