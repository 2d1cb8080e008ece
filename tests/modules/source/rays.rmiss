#version 460
#extension GL_EXT_ray_tracing : require
// A store to the incoming payload is the shader's result.
// TARGET: vulkan1.2
// KEEP: OpStore %light

layout(location = 0) rayPayloadInEXT vec4 light;

void main() { light = vec4(gl_WorldRayDirectionEXT.y); }
