#version 450
// Invocations read one another's outputs after a barrier.
// TARGET: vulkan1.1
// KEEP: OpControlBarrier
// KEEP: Decorate .* Patch
// KEEP: OpLoad %float

layout(vertices = 3) out;
layout(location = 0) out float reach[];
layout(location = 1) patch out float longest;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    reach[gl_InvocationID] = length(gl_in[gl_InvocationID].gl_Position.xyz);
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = reach[(gl_InvocationID + 1) % 3];
    if (gl_InvocationID == 0) {
        longest = max(reach[0], max(reach[1], reach[2]));
        gl_TessLevelInner[0] = longest;
    }
}
