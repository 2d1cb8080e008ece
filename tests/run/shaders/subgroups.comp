#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
// Equal subgroup operations differ when different invocations reach them. A workgroup of four fits
// in one subgroup.
#include "compute.glsl"
layout(local_size_x = 4) in;

uint present() { return subgroupBallot(true).x; }

void main() {
    uvec4 item = given[SELF];
    uvec4 answer = uvec4(present(), subgroupXor(item.x), 0u, 0u);

    // The callers thin out as the loop goes on.
    for (uint lap = 0u; lap <= item.y % 3u; ++lap)
        answer.x = answer.x << 4 | present();

    if (item.z > item.w)
        answer.z = subgroupXor(item.x);
    else
        answer.z = subgroupXor(item.x);

    uint highest = subgroupMax(item.w);
    if (item.y % 2u == 0u)
        answer.w = highest - subgroupMax(item.w);
    answers[SELF] = answer;
}
