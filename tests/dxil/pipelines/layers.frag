#version 460
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 colour;
in float gl_ClipDistance[1];

void main() { colour = vec4(shade * gl_ClipDistance[0], gl_Layer + gl_PrimitiveID); }
