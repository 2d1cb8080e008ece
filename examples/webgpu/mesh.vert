#version 450
// Places a mesh for lights.frag.

layout(push_constant) uniform Placement {
    mat4 view_projection;
    mat4 model;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texel;
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 uv;

void main()
{
    world_position = (model * vec4(position, 1.0)).xyz;
    world_normal = mat3(model) * normal;
    uv = texel;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
