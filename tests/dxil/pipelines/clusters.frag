#version 460
#extension GL_EXT_mesh_shader : require
layout(location = 2) in vec3 shade;
layout(location = 0) perprimitiveEXT flat in uint cluster;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(shade, cluster + gl_PrimitiveID + gl_Layer); }
