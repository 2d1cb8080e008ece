#version 460
#extension GL_GOOGLE_include_directive : require
// RelaxedPrecision belongs to an operation. It does not spread to the exact product that a relaxed
// variable or parameter receives, nor to an exact twin of a relaxed sum.
#include "compute.glsl"
layout(local_size_x = 64) in;

mediump float dimmed(mediump float level) { return level - 3.0; }

void main() {
    highp vec4 item = vec4(given[SELF] & 15u);
    highp float area = item.x * item.y;
    mediump float rough_area = area;

    mediump float first = item.z, second = item.w;
    mediump float rough_sum = first + second;
    highp float exact_sum = item.z + item.w;
    answers[SELF] = uvec4(ivec4(dimmed(rough_area), area, rough_sum, exact_sum));
}
