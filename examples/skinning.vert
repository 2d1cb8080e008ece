#version 450
// Blends four bones for each vertex.

layout(binding = 0) readonly buffer Skeleton {
    mat4 bones[];
};
layout(push_constant) uniform Camera {
    mat4 view_projection;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 0) out vec3 world_normal;

mat4 weighted(uint joint, float weight)
{
    return bones[joint] * weight;
}

mat4 skin()
{
    return weighted(joints.x, weights.x) + weighted(joints.y, weights.y) +
           weighted(joints.z, weights.z) + weighted(joints.w, weights.w);
}

void main()
{
    world_normal = normalize((skin() * vec4(normal, 0.0)).xyz);
    gl_Position = view_projection * (skin() * vec4(position, 1.0));
}
