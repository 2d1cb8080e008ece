#version 450
layout(binding = 0) uniform Frame { mat4 view; vec4 tint; } frame;
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D detail[2];
layout(push_constant) uniform Draw { layout(offset = 4) int layer; } draw;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

vec4 tap(sampler2D from) { return texture(from, uv); }

void main() { pixel = frame.tint * tap(albedo) + tap(detail[draw.layer & 1]); }
