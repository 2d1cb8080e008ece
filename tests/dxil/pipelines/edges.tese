#version 460
layout(triangles, fractional_even_spacing, ccw) in;
layout(location = 0) in float reach[];
layout(location = 1) patch in vec2 range;
layout(location = 5) patch in int number;
layout(location = 0) out vec3 shade;

void main() {
    gl_Position = vec4(gl_TessCoord * vec3(reach[0], reach[1], reach[2]), 1);
    shade = vec3(range, gl_TessLevelOuter[2]);
}
