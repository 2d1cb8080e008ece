ByteAddressBuffer given : register(t0);
RWByteAddressBuffer results : register(u1);
void put(uint i, uint x) { results.Store(4 * i, x); }
#define MAIN(size) [numthreads(size, 1, 1)] void main(uint i : SV_GroupIndex)

// ---- Ids
// GROUPS: 1, 2, 1
// GIVES: [(x, 3 * g + y, z, g, y) for g in range(2) for z in range(2) for y in range(3) for x in range(2)]
[numthreads(2, 3, 2)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID,
          uint i : SV_GroupIndex) {
    results.Store4(20 * (12 * group.y + i), uint4(id, group.y));
    results.Store(20 * (12 * group.y + i) + 16, local.y);
}

// ---- A reduction through shared memory, across waves
// GIVEN: range(32)
// GIVES: [sum(range(32))] * 32
groupshared uint sums[32];
MAIN(32) {
    sums[i] = given.Load(4 * i);
    for (uint step = 16; step; step /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (i < step) sums[i] += sums[i + step];
    }
    GroupMemoryBarrierWithGroupSync();
    put(i, sums[0]);
}

// ---- Each invocation has its own arrays
// GIVES: [i * (i % 4) + (5, 7, 11, 13)[i % 4] for i in range(12)]
static const uint primes[4] = {5, 7, 11, 13};
MAIN(12) {
    uint own[4];
    for (uint k = 0; k < 4; k++) own[(k + i) % 4] = i * ((k + i) % 4);
    GroupMemoryBarrierWithGroupSync();
    put(i, own[i % 4] + primes[i % 4]);
}

// ---- Atomics
// BIND: "0.1": [0, -1, 0, 0, 0, 0, -1, 0, 0, 5, 5, 0, 0]
// GIVES: 45, ~1023, 1023, 1, -4, 5, 0, -1, 7, 8, 5, 45, 2
groupshared uint total, winner;
MAIN(10) {
    uint old;
    if (i == 0) total = 0, winner = 1;
    GroupMemoryBarrierWithGroupSync();
    results.InterlockedAdd(0, i); results.InterlockedAnd(4, ~(1u << i));
    results.InterlockedOr(8, 1u << i); results.InterlockedXor(12, i);
    results.InterlockedMin(16, (int)i - 4); results.InterlockedMax(20, (int)i - 4);
    results.InterlockedMin(24, i - 4); results.InterlockedMax(28, i - 4);
    results.InterlockedExchange(32, 7, old);
    results.InterlockedCompareExchange(36, 5, 8, old); results.InterlockedCompareExchange(40, 8, 6, old);
    InterlockedAdd(total, i); InterlockedCompareExchange(winner, 1, 2, old);
    GroupMemoryBarrierWithGroupSync();
    put(11, total); put(12, winner);
}

// ---- Reductions and scans, with a last wave that is not full
// GIVES: [(36, i * (i + 1) // 2, factorial(i), -4, 0, 15, 8.0) for i in range(8)]
// GIVES: (19, 0, 1, 4, 4, 11, 10.0), (19, 9, 9, 4, 4, 11, 10.0)
MAIN(10) {
    results.Store4(28 * i, uint4(WaveActiveSum(i + 1), WavePrefixSum(i + 1), WavePrefixProduct(i + 1),
                                 WaveActiveMin((int)i - 4)));
    results.Store3(28 * i + 16, uint3(WaveActiveMin(i - 4), WaveActiveBitOr(i + 1),
                                      asuint(WaveActiveMax(i + 1.0))));
}

// ---- Votes, and reading other lanes
// GIVES: [(i == 0, i, 8, 1, 0, 1, 0, 0b10010010, 3, (i + 1) // 3, 15, 10) for i in range(8)]
MAIN(8) {
    results.Store4(48 * i, uint4(WaveIsFirstLane(), WaveGetLaneIndex(), WaveGetLaneCount(),
                                 WaveActiveAnyTrue(i == 3)));
    results.Store4(48 * i + 16, uint4(WaveActiveAllTrue(i != 3), WaveActiveAllEqual(i / 8),
                                      WaveActiveAllEqual(i / 7), WaveActiveBallot(i % 3 == 1).x));
    results.Store4(48 * i + 32, uint4(WaveActiveCountBits(i % 3 == 1), WavePrefixCountBits(i % 3 == 1),
                                      WaveReadLaneAt(i + 10, 5), WaveReadLaneFirst(i + 10)));
}

// ---- Quads and derivatives
// PROFILES: cs_6_7
// GIVES: [(i ^ 1, i ^ 2, i ^ 3, i & 4 | 2, i < 4, i > 3) for i in range(8)]
// GIVES: [(1.0, 4.0, (1.0, 5.0)[i // 2], (4.0, 8.0)[i % 2]) for i in range(4)]
MAIN(8) {
    results.Store4(24 * i, uint4(QuadReadAcrossX(i), QuadReadAcrossY(i), QuadReadAcrossDiagonal(i),
                                 QuadReadLaneAt(i, 2)));
    results.Store2(24 * i + 16, uint2(QuadAny(i == 1), QuadAll(i != 1)));
    float x = i * i;
    results.Store4(192 + 16 * i, asuint(float4(ddx_coarse(x), ddy_coarse(x), ddx_fine(x), ddy_fine(x))));
}

// ---- Lanes part at a branch, and meet after it
// GIVES: [(0b10101010 if i % 2 else 12, 255) for i in range(8)]
MAIN(8) {
    [branch] if (i % 2) put(2 * i, WaveActiveBallot(true).x);
    else results.Store(8 * i, WaveActiveSum(i));
    put(2 * i + 1, WaveActiveBallot(true).x);
}

// ---- Lanes that continue wait for the rest of the iteration
// GIVES: [(sum(sum(j > k and j % 2 == k % 2 for j in range(8)) for k in range(i % 2, i, 2)), 8) for i in range(8)]
MAIN(8) {
    uint met = 0;
    for (uint k = 0; k < i; k++) {
        if (k % 2 != i % 2) continue;
        met += WaveActiveCountBits(true);
    }
    put(2 * i, met); put(2 * i + 1, WaveActiveCountBits(true));
}

// ---- A waterfall loop, whose last block DXC keeps inside the loop
// GIVES: [(9, 12, 7)[i % 3] for i in range(8)]
MAIN(8) {
    for (;;) {
        if (WaveReadLaneFirst(i % 3) == i % 3) {
            put(i, WaveActiveSum(i));
            break;
        }
    }
}
