#version 450
// A vertex shader with row-major matrices, push constants and transform feedback.
// TARGET: vulkan1.0
// KEEP: Decorate .* Invariant
// KEEP: OpMemberDecorate .* RowMajor
// KEEP: XfbStride 12
// KEEP: BuiltIn ClipDistance

layout(set = 0, binding = 0, row_major) uniform Skeleton { mat4x3 bones[8]; };
layout(push_constant) uniform Camera { mat4 projection; vec4 water; };
layout(location = 0) in vec3 rest;
layout(location = 1) in uvec2 joints;
layout(location = 1, component = 2) in uint blend;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 12) out vec3 posed;
invariant gl_Position;

void main() {
    float weight = float(blend) / 255.0;
    mat4x3 bone = bones[joints.x] * weight + bones[joints.y] * (1.0 - weight);
    posed = bone * vec4(rest, 1.0);
    gl_Position = projection * vec4(posed, 1.0);
    gl_ClipDistance[0] = dot(water, vec4(posed, 1.0));
}
