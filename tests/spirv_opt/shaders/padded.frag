#version 450
struct Inner { vec2 a; float b; };
layout(binding = 0) uniform Padded {
    layout(offset = 16) float first;
    layout(offset = 64) vec2 pair;
    layout(offset = 96) vec3 three;
    layout(offset = 128) float after_three;
    layout(offset = 256) vec4 rows[2];
    layout(offset = 320) Inner inner;
    layout(offset = 400) float last;
};
layout(location = 0) out vec4 result;

void main() { result = vec4(first + last); }
