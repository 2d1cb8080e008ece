#version 450
layout(binding = 1) uniform sampler2D albedo;
layout(push_constant) uniform Push { vec4 tint; float gain; } push;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in float layer;
layout(location = 2) in float fog;
layout(location = 0) out vec4 color;

void main()
{
    color = texture(albedo, uv) * push.gain + layer + fog;
}
