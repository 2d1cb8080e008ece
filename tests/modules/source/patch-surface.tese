#version 450
// A tessellation evaluation shader.
// TARGET: vulkan1.1
// KEEP: BuiltIn TessCoord
// KEEP: SpacingFractionalOdd

layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 1) patch in float longest;

void main() {
    vec4 point = vec4(0.0);
    for (int corner = 0; corner < 3; ++corner)
        point += gl_TessCoord[corner] * gl_in[corner].gl_Position;
    gl_Position = point / longest;
}
