#version 460
// Each write to a buffer happens once, though there are two functions.
layout(vertices = 3) out;
layout(binding = 0) buffer Log { uint count; float weights[]; };
layout(location = 1) in float weight[];
layout(location = 0) out float reach[];

void main() {
    atomicAdd(count, 1);
    weights[3 * gl_PrimitiveID + gl_InvocationID] = weight[gl_InvocationID];
    reach[gl_InvocationID] = weight[2 - gl_InvocationID];
    gl_TessLevelOuter[gl_InvocationID] = 2;
    gl_TessLevelInner[0] = 3;
}
