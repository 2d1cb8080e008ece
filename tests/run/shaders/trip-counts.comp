#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Loops whose trip counts are constant but easy to get wrong, and whose counters outlive them.
#include "compute.glsl"
layout(local_size_x = 64) in;

void main() {
    uvec4 item = given[SELF];

    uint mask = 0x10000000u;
    [[unroll]] for (; mask != 0u; mask <<= 1)
        item.x = (item.x ^ mask) * 3u;
    item.x += mask;

    int low = -4, high = 7;
    [[unroll]] while (low++ < (high -= 2)) {
        [[unroll]] for (int inner = low; inner < -1; ++inner)
            item.y = item.y * 7u + uint(inner * high);
    }
    item.y ^= uint(low * 256 + high);

    uint near_end = 0xfffffffbu;
    [[unroll]] do {
        item.z += near_end;
        near_end += 2u;
    } while (near_end > 2u);
    [[unroll]] for (uint none = near_end; none > 1u; --none)
        item.z = 0u;

    float rung = 0.0;
    uint older = 0u, newer = 1u;
    [[unroll]] for (; rung <= 1.0; rung += 0.25) {
        if (newer > item.w % 8u)
            break;
        uint sum = older + newer;
        older = newer;
        newer = sum;
    }
    answers[SELF] = uvec4(item.xyz, uint(rung * 400.0) + older);
}
