// A matrix attribute, a row-major block, push constants, both indices and a vertex texture.
#version 450
layout(binding = 0, row_major) uniform Camera { mat4 view; mat3x2 unwrap; float weights[3]; };
layout(push_constant) uniform Draw { vec3 shift; int first; };
layout(binding = 1) uniform sampler2D heights;
layout(location = 0) in vec3 corner;
layout(location = 1) in mat2 turn;
layout(location = 3) in ivec2 cell;
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;
layout(location = 2) flat out int layer;
layout(location = 3) noperspective out float fade;

void main() {
    uv = turn * (unwrap * corner);
    normal = normalize(corner - shift) + textureLod(heights, uv, corner.z * 2.0).xyz;
    layer = cell.x * 3 - cell.y + first + gl_InstanceIndex;
    fade = weights[gl_VertexIndex % 3] * 0.25;
    gl_Position = view * vec4(corner + shift, 1.0);
}
