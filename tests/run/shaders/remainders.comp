#version 460
#extension GL_GOOGLE_include_directive : require
// Float remainders are not integer ones: a divisor of one leaves something, and the sign follows
// the divisor, in the folder as on the device. Every value is a whole number of eighths.
#include "compute.glsl"
layout(local_size_x = 64) in;

int eighths_left(float turns, float full) { return int(mod(turns, full) * 8.0); }

void main() {
    float turns = float(int(given[SELF].x % 400u | 1u) - 200) / 8.0;
    vec2 both = mod(vec2(turns, -turns), vec2(1.0)) * 8.0;
    int folded = eighths_left(5.375, 1.0) + 100 * eighths_left(-5.375, 4.0) +
                 10000 * eighths_left(5.375, -2.0);
    answers[SELF] = uvec4(ivec4(both, eighths_left(turns, -4.0), folded));
}
