#version 460
#extension GL_GOOGLE_include_directive : require
// A prefix sum, in which other invocations change what this one stored or loaded before a barrier,
// and a maximum whose first value only atomics read.
#include "compute.glsl"
layout(local_size_x = 16) in;

shared uint sums[16];
shared uint record;
shared uint note;

void synchronise() { barrier(); }

void main() {
    uvec4 item = given[SELF];
    uint lane = gl_LocalInvocationIndex;
    sums[lane] = item.x;
    if (lane == 15u) {
        record = 0xf0000000u;
        note = item.z;
    }
    synchronise();
    uint first_note = note;
    atomicMax(record, item.y);

    for (uint gap = 1u; gap < 16u; gap *= 2u) {
        uint behind = lane >= gap ? sums[lane - gap] : 0u;
        synchronise();
        sums[lane] += behind;
        synchronise();
    }
    if (lane == 3u)
        note = item.w;
    synchronise();
    answers[SELF] = uvec4(sums[lane], atomicMax(record, 0u), first_note, note);
}
