#version 460
#extension GL_GOOGLE_include_directive : require
// Matrices and swizzles, partly constant, stored whole and changed in parts. All values are exact.
#include "compute.glsl"
layout(local_size_x = 64) in;

mat3x2 shear(float amount) { return mat3x2(1.0, 0.0, amount, 1.0, -3.0, 4.0); }

void main() {
    uvec4 item = given[SELF];
    vec4 point = vec4(item & 31u);
    mat3x2 change = shear(2.0);
    change[item.x >> 31][item.y >> 31] = point.w;
    change[2].yx += point.xy;

    vec4 moved = point;
    moved.wy = change * point.zyx;
    moved.zx = (vec2(1.0, -2.0) * (change + shear(5.0))).xz;
    moved.x += determinant(mat2(shear(3.0) * transpose(shear(1.0))));
    answers[SELF] = uvec4(ivec4(moved));
}
