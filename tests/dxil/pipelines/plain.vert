#version 460
// The first stage of every pipeline that has none of its own.
layout(location = 0) in vec4 at;
layout(location = 0) out vec3 normal;
layout(location = 1) out float weight;

void main() {
    gl_Position = at;
    normal = normalize(at.xyz);
    weight = at.w;
}
