#version 460
#extension GL_GOOGLE_include_directive : require
// Defaults that would let everything fold (zero, one, false, two alike) mean nothing until the
// pipeline is made. No instruction reads the workgroup size, which decides how many answers come.
#include "compute.glsl"
layout(local_size_x = 16, local_size_x_id = 10) in;

layout(constant_id = 11) const uint ROTATION = 0u;
layout(constant_id = 12) const uint SALT = 0u;
layout(constant_id = 13) const int BINS = 1;
layout(constant_id = 14) const bool SATURATE = false;
layout(constant_id = 15) const float WEIGHT = 1.0;
const int LAST_BIN = BINS - 1;

void main() {
    uvec4 item = given[SELF];
    uint bins[BINS];
    for (int bin = 0; bin <= LAST_BIN; ++bin)
        bins[bin] = SALT;
    for (int k = 0; k < 4; ++k)
        bins[item[k] % uint(BINS)] += 1u;

    uint turned = item.x << ROTATION | item.x >> (31u - ROTATION) >> 1;
    uint level = uint(float(item.y & 255u) * WEIGHT);
    answers[SELF] = uvec4(turned, SATURATE ? min(level, 255u) : level, bins[0], bins[LAST_BIN]);
}
