#version 460
// Control points depend on one another and on the patch, through three barriers, and values, a
// local array and a pointer outlive their phases.
layout(vertices = 5) out;
layout(location = 1) in float weight[];
layout(location = 0) out vec2 knots[];
layout(location = 1) patch out float mean;

void main() {
    const int own = gl_InvocationID;
    float history[3] = float[](0, 0, 0);
    history[own % 3] = weight[own];
    knots[gl_InvocationID] = vec2(weight[own], own);
    barrier();
    vec2 smoothed = knots[(own + 4) % 5] + knots[(own + 1) % 5];
    if (own == 2)
        mean = knots[0].x + knots[4].x;
    barrier();
    knots[gl_InvocationID] = smoothed - mean;
    history[(own + 1) % 3] = smoothed.y;
    barrier();
    if (own < 2)
        gl_TessLevelOuter[own] = knots[own + 3].x + history[gl_PrimitiveID % 3];
}
