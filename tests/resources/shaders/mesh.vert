#version 450
layout(binding = 0) uniform Camera { mat4 view; } camera;
layout(binding = 4) uniform sampler2D heights;
layout(push_constant) uniform Draw { float lift; } draw;
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;

void main()
{
    uv = position.xz;
    float height = textureLod(heights, uv, 0).r * draw.lift;
    gl_Position = camera.view * vec4(position + vec3(0, height, 0), 1);
}
