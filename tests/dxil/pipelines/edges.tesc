#version 460
// Each invocation sets a level from the finished control points.
layout(vertices = 3) out;
layout(location = 1) in float weight[];
layout(location = 0) out float reach[];
layout(location = 1) patch out vec2 range;
layout(location = 5) patch out int number;

void main() {
    float own = weight[gl_InvocationID] * 2;
    reach[gl_InvocationID] = own + length(gl_in[gl_InvocationID].gl_Position);
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = reach[(gl_InvocationID + 1) % 3] - own;
    if (gl_InvocationID != 1)
        return;
    range = vec2(min(reach[0], reach[2]), max(reach[0], reach[2]));
    number = gl_PrimitiveID;
    gl_TessLevelInner[0] = range.y;
}
