#version 450
layout(constant_id = 1) const float SCALE = 1.0;
layout(binding = 0) uniform Camera { mat4 view; } camera;
layout(push_constant) uniform Push { vec4 tint; } push;
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 uv;
layout(location = 1) out float layer;

void main()
{
    uv = push.tint;
    layer = position.z;
    gl_Position = camera.view * vec4(position * SCALE, 1.0);
}
