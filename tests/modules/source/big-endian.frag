#version 450
// Words are swapped before strings and 64-bit literals are taken from them.
// TARGET: vulkan1.0
// BIG-ENDIAN: yes
// KEEP: OpName %brightness "brightness"
// KEEP: OpConstant %double 0.1000000000000000

layout(location = 0) in float brightness;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(sqrt(double(brightness) * 0.1lf)); }
