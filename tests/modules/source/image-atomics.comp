#version 460
// Atomics reach a texel through a pointer, and change what a later read sees.
// TARGET: vulkan1.0
// KEEP: OpImageTexelPointer
// KEEP: (?s)OpImageRead.*OpAtomicIAdd.*OpAtomicCompareExchange.*OpImageRead

layout(local_size_x = 4, local_size_y = 4) in;
layout(set = 0, binding = 0, r32ui) coherent uniform uimage2D counts[2];

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    uint before = imageLoad(counts[0], place).x;
    imageAtomicAdd(counts[0], place, 1u);
    if (before > 9u)
        imageAtomicCompSwap(counts[0], place, before + 1u, 0u);
    imageStore(counts[1], place, imageLoad(counts[0], place) - before);
}
