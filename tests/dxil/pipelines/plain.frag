#version 460
// The last stage of every pipeline that has none of its own.
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(shade, 1); }
