#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
// Every subgroup operation: of values that differ, of constants, and among only some invocations.
// Floats are small whole numbers, whose sums and products are the same in any order.
#include "../shaders/compute.glsl"
#include "digest.glsl"
layout(local_size_x = 64) in;

#define SCANS(op, x) \
    note(subgroup##op(x)); note(subgroupInclusive##op(x)); note(subgroupExclusive##op(x));
#define ARITHMETIC(x) SCANS(Add, x) SCANS(Mul, x) SCANS(Min, x) SCANS(Max, x)
#define BITWISE(x) SCANS(And, x) SCANS(Or, x) SCANS(Xor, x)

void among_some(uint word, float real, bool truth) {
    ARITHMETIC(word) ARITHMETIC(real) BITWISE(word) BITWISE(truth)
    SCANS(Min, int(word)) SCANS(Max, int(word))
    note(subgroupElect());
    note(subgroupAll(truth));
    note(subgroupAny(truth));
    note(subgroupAllEqual(real));
    note(subgroupBroadcastFirst(word));
    uvec4 ballot = subgroupBallot(truth) | 2u;
    note(ballot.x);
    note(subgroupInverseBallot(ballot));
    note(subgroupBallotBitExtract(ballot, word % 4u));
    note(subgroupBallotBitCount(ballot));
    note(subgroupBallotInclusiveBitCount(ballot));
    note(subgroupBallotExclusiveBitCount(ballot));
    note(subgroupBallotFindLSB(ballot));
    note(subgroupBallotFindMSB(ballot));
    note(uint(ballotARB(truth)));
    note(readFirstInvocationARB(word));
    note(allInvocationsARB(truth));
    note(anyInvocationARB(truth));
    note(allInvocationsEqualARB(truth));
}

// Each reads another invocation, which must be active.
void among_all(uvec4 item) {
    uint lane = gl_SubgroupInvocationID;
    note(subgroupBroadcast(item, 2u));
    note(readInvocationARB(item.x, 1u));
    note(subgroupShuffle(item.yx, item.z % 4u).y);
    note(subgroupShuffleXor(item, 3u).zzxx);
    uint above = subgroupShuffleDown(item.x, 1u), below = subgroupShuffleUp(item.x, 1u);
    note(lane % 4u == 0u ? above : below);
    note(subgroupQuadBroadcast(item.x, 3u));
    note(subgroupQuadSwapHorizontal(item.x));
    note(subgroupQuadSwapVertical(item.x));
    note(subgroupQuadSwapDiagonal(item.x));
}

void main() {
    uvec4 item = given[SELF];
    among_all(item);
    among_all(uvec4(5u, 6u, 7u, 8u));
    if (item.w % 4u != 0u) {
        among_some(item.x, float(item.y % 3u) + 1.0, item.z % 4u != 0u);
        among_some(3u, 2.0, true);
    }
    answers[SELF] = digest;
}
