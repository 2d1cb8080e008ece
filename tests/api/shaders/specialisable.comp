#version 450
// Constants that size a workgroup and arrays, bound a loop and choose a branch.
layout(local_size_x = 8, local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const bool DOUBLED = false;
layout(constant_id = 3) const float GAIN = 1.5;

layout(std430, binding = 0) buffer Samples { float samples[]; };
shared float tile[gl_WorkGroupSize.x + TAPS];

void main() {
    const float weights[4] = float[](0.5, 0.25, 0.125, 0.0625);
    float window[TAPS];
    uint self = gl_LocalInvocationID.x;
    tile[self] = samples[self];
    barrier();
    for (int tap = 0; tap < TAPS; ++tap)
        window[tap] = tile[(self + tap) % gl_WorkGroupSize.x] * weights[tap & 3];
    float sum = window[0] + window[TAPS - 1];
    samples[self] = (DOUBLED ? sum + sum : sum) * GAIN;
}
