#version 460
#extension GL_GOOGLE_include_directive : require
// An interpreter whose cases fall into and out of a default in the middle, sometimes, and that
// leave by break, by continue and by return.
#include "compute.glsl"
layout(local_size_x = 64) in;

uvec4 interpret(uint program, uint top, uint below) {
    uint finished = 0u;
    for (uint shift = 0u; shift < 32u; shift += 4u) {
        switch (bitfieldExtract(program, int(shift), 4)) {
        case 9u:
        case 3u:
            below ^= top;
            if (below % 2u == 0u)
                break;
        case 12u:
            top += below;
        default:
            top = top * 5u + 1u;
            if (top % 4u == 0u)
                continue;
        case 0u: {
            uint held = top;
            top = below;
            below = held;
            break;
        }
        case 15u:
            if (shift > 12u)
                return uvec4(top, below, finished, shift);
        case 7u:
            below -= 77u;
            continue;
        case 1u:
            break;
        }
        ++finished;
    }
    return uvec4(top, below, finished, 99u);
}

void main() { answers[SELF] = interpret(given[SELF].x, given[SELF].y, given[SELF].z); }
