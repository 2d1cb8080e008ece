#version 460
#extension GL_GOOGLE_include_directive : require
// Kahan's summation and Veltkamp's splitting measure rounding errors, so algebra would make them
// vanish. Their operations stay apart and keep NoContraction.
#include "compute.glsl"
layout(local_size_x = 64) in;

void accumulate(inout float total, inout float error, float term) {
    precise float corrected = term - error;
    precise float next = total + corrected;
    precise float excess = (next - total) - corrected;
    error = excess;
    total = next;
}

float high_half(float number) {
    precise float spread = number * 4097.0;
    precise float high = spread - (spread - number);
    return high;
}

void main() {
    vec4 terms = vec4(given[SELF] >> uvec4(8u, 20u, 9u, 14u));
    float total = 3.0e8, error = 0.0;
    for (int k = 0; k < 4; ++k)
        accumulate(total, error, terms[k]);
    precise float residue = terms.x * terms.z - high_half(terms.x) * terms.z;
    answers[SELF] = floatBitsToUint(vec4(total, error, high_half(terms.x), residue));
}
