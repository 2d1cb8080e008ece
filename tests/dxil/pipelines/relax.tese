#version 460
layout(isolines) in;
layout(location = 0) in vec2 knots[];
layout(location = 1) patch in float mean;
layout(location = 0) out vec3 shade;

void main() {
    gl_Position = vec4(mix(knots[0], knots[4], gl_TessCoord.x), gl_TessCoord.y, 1);
    shade = vec3(mean, gl_TessLevelOuter[0], gl_TessLevelOuter[1]);
}
