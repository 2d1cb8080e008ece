#version 450
// The interpolation functions take a pointer to an input, never its loaded value.
// TARGET: vulkan1.0
// KEEP: InterpolateAtCentroid
// KEEP: InterpolateAtSample
// KEEP: InterpolateAtOffset
// KEEP: NoPerspective

layout(location = 0) in vec4 tint;
layout(location = 1) noperspective in vec2 edges[3];
layout(location = 4) flat in int edge;
layout(location = 0) out vec4 colour;

float sharpened(vec2 offset) { return interpolateAtOffset(edges[edge], offset).y; }

void main() {
    colour = interpolateAtCentroid(tint) + tint;
    for (int k = 0; k < edge; ++k)
        colour.a += interpolateAtSample(tint.a, k);
    colour.r += sharpened(vec2(0.25)) - sharpened(vec2(-0.25));
}
