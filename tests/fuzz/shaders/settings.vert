#version 450
// With settings.frag and settings.comp, it has something for each key of a target or a state.
layout(set = 0, binding = 0) uniform Camera { mat4 view; vec4 tints[4]; } camera;
layout(push_constant) uniform Push { uint tint; } push;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 0) out vec4 color;
layout(location = 1) flat out int layer;

void main()
{
    gl_Position = camera.view * vec4(position, 1);
    gl_PointSize = 2;
    color = normal * camera.tints[push.tint];
    layer = gl_VertexIndex / gl_InstanceIndex;
}
