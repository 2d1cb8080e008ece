#version 460
#extension GL_EXT_ray_tracing : require
// A closest-hit shader with a shader record.
// TARGET: vulkan1.2
// KEEP: OpVariable .* ShaderRecordBuffer
// KEEP: OpStore %light

layout(location = 0) rayPayloadInEXT vec4 light;
layout(shaderRecordEXT, std430) buffer Material { vec4 albedo; };
hitAttributeEXT vec2 side;

void main() { light *= albedo * vec4(gl_ObjectToWorldEXT * vec4(side, 0.0, 0.0), gl_HitTEXT); }
