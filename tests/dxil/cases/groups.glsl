#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#include "words.glsl"
#define SELF gl_LocalInvocationIndex

// ---- The number of workgroups comes from a constant buffer
// GROUPS: 2, 3, 1
// GIVES: [(2, 3, 1, 2 * y + 1) for y in range(3) for x in range(2)]
layout(local_size_y = 2) in;
void main() {
    next = 4 * (2 * gl_WorkGroupID.y + gl_WorkGroupID.x);
    if (SELF == 1) { put(gl_NumWorkGroups.xy); put(gl_NumWorkGroups.z); put(gl_GlobalInvocationID.y); }
}

// ---- Shared structs of mixed types, across waves
// GIVES: [((19 - i) % 2, 19.0 - i, 19 - i, 19 - i) for i in range(20)]
// CHECK: addrspace(3) global
// CHECK: @dx.op.barrier(i32 80, i32 9)
layout(local_size_x = 20) in;
struct Item { bool is_odd; vec2 at; uint8_t small; uint64_t large; };
shared Item items[20];
void main() {
    items[SELF] = Item(SELF % 2 == 1, vec2(0, SELF), uint8_t(SELF), uint64_t(SELF) << 32);
    barrier();
    Item other = items[19 - SELF];
    next = 4 * SELF;
    put(other.is_odd); put(other.at.y); put(uint(other.small)); put(uint(other.large >> 32));
}

// ---- Shared memory holds at most 32 KiB
// ERROR: only 32 KiB
shared uint words[8193];
void main() { words[u(0)] = 1; barrier(); put(words[u(1)]); }

// ---- A workgroup has at most 1,024 invocations
// ERROR: 1 to 1,024 invocations
layout(local_size_x = 64, local_size_y = 32) in;
void main() { put(1); }

// ---- Atomics on shared memory, signed, unsigned and float
// GIVES: -4, 0, 45, 7, 22.5, 1
layout(local_size_x = 10) in;
shared int lowest;
shared uint smallest, total, owner, winners;
shared float sum;
void main() {
    if (SELF == 0) { lowest = 9; smallest = 9; total = owner = winners = 0; sum = 0; }
    barrier();
    atomicMin(lowest, int(SELF) - 4); atomicMin(smallest, SELF - 4); atomicAdd(total, SELF);
    if (atomicCompSwap(owner, 0, 7) == 0) atomicAdd(winners, 1);
    atomicAdd(sum, SELF * 0.5);
    barrier();
    if (SELF == 0) { put(lowest); put(smallest); put(total); put(owner); put(sum); put(winners); }
}

// ---- Atomics on a buffer, of which a float's sum is a loop
// BIND: "0.2": [0, 0, 5, 1.0, 2.0]
// LEAVES: "0.2": [5, -1, 8, 23.5, 6.0]
layout(local_size_x = 10) in;
layout(binding = 2) buffer Counters { int highest; uint largest, owner; float sum, swapped; };
void main() {
    atomicMax(highest, int(SELF) - 4); atomicMax(largest, SELF - 4); atomicCompSwap(owner, 5, 8);
    atomicAdd(sum, SELF * 0.5); atomicExchange(swapped, 6.0);
}

// ---- 64-bit atomics need shader model 6.6, and its handles
// BIND: "0.2": pack("Q", 2**32 - 1)
// LEAVES: "0.2": pack("Q", 2**32)
// CHECK: @dx.op.createHandleFromBinding
// CHECK: @dx.op.annotateHandle
// CHECK: !{!"cs", i32 6, i32 6}
layout(binding = 2) buffer Counter { uint64_t count; };
void main() { atomicAdd(count, 1); }

// ---- An atomic that orders memory has barriers round it
// CHECK: @dx.op.barrier(i32 80, i32 2)
// CHECK: @dx.op.atomicBinOp
// CHECK: @dx.op.barrier(i32 80, i32 2)
void main() {
    results[1] = 1;
    uint old = atomicAdd(results[0], 1, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    results[2] = results[old];
}

// ---- The bits of a barrier
// CHECK: @dx.op.barrier(i32 80, i32 2)
// CHECK: @dx.op.barrier(i32 80, i32 {{5|13}})
// CHECK: @dx.op.barrier(i32 80, i32 {{9|5}})
layout(local_size_x = 64) in;
void main() {
    results[SELF]++;
    memoryBarrierBuffer();
    results[SELF + 1]++;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    results[SELF + 2]++;
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
    results[SELF + 3]++;
}

// ---- A subgroup's barrier does not wait for the workgroup
// GIVES: range(7, -1, -1), untouched
// CHECK-NOT: @dx.op.barrier(i32 80, i32 {{1?[13579]}})
layout(local_size_x = 16) in;
shared uint words[8];
void main() {
    if (gl_SubgroupID != 0) return;
    words[SELF] = SELF;
    subgroupBarrier();
    results[SELF] = words[7 - SELF];
}

// ---- Inclusive scans, and scans that are not sums or products
// GIVEN: 5, 3, 6, -2, 7, 1, 9, 4
// GIVES: zip((5, 8, 14, 12, 19, 20, 29, 33), (5, 3, 3, -2, -2, -2, -2, -2), (0, 5, 5, 6, -2, -2, -2, -2), (5, 6, 0, -2, -7, -8, -15, -11), (1.0, 5.0, 15.0, 90.0, -180.0, -1260.0, -1260.0, -11340.0))
layout(local_size_x = 8) in;
void main() {
    next = 5 * SELF;
    put(subgroupInclusiveAdd(s(SELF))); put(subgroupInclusiveMin(s(SELF))); put(subgroupExclusiveMax(u(SELF)));
    put(subgroupInclusiveXor(u(SELF))); put(subgroupExclusiveMul(float(s(SELF))));
}

// ---- Scans and clusters pass over lanes that are not active
// GIVES: [(untouched,) * 2 if i % 3 == 1 else (max([j for j in range(i) if j % 3 != 1], default=0), (5, 11)[i // 4]) for i in range(8)]
layout(local_size_x = 8) in;
void main() {
    next = 2 * SELF;
    if (SELF % 3 != 1) { put(subgroupExclusiveMax(SELF)); put(subgroupClusteredAdd(SELF, 4)); }
}

// ---- Lane masks, the subgroup's id and the number of subgroups
// GIVES: [(1 << i % 8, 255 & -1 << i % 8, (1 << i % 8) - 1, 0, i // 8, 3, 8) for i in range(20)]
layout(local_size_x = 20) in;
void main() {
    next = 7 * SELF;
    put(gl_SubgroupEqMask.x); put(gl_SubgroupGeMask.x); put(gl_SubgroupLtMask.x); put(gl_SubgroupGtMask.y);
    put(gl_SubgroupID); put(gl_NumSubgroups); put(gl_SubgroupSize);
}

// ---- Ballots and votes
// GIVES: [(3, (i + 2) // 3, 1, 7, i % 3 == 1, i == 0, 0, 1, 0) for i in range(8)]
layout(local_size_x = 8) in;
void main() {
    uvec4 ballot = subgroupBallot(SELF % 3 == 1);
    next = 9 * SELF;
    put(subgroupBallotBitCount(ballot)); put(subgroupBallotInclusiveBitCount(ballot));
    put(subgroupBallotFindLSB(ballot)); put(subgroupBallotFindMSB(ballot)); put(subgroupInverseBallot(ballot));
    put(subgroupElect()); put(subgroupAllEqual(uvec2(1, SELF))); put(subgroupOr(SELF == 3)); put(subgroupXor(SELF < 4));
}

// ---- Shuffles and quads
// GIVES: [(7 - i, i ^ 5, max(i - 1, 0), i ^ 2, i & 4 | 3, 6) for i in range(8)]
layout(local_size_x = 8) in;
void main() {
    uint below = subgroupShuffleUp(SELF, 1);
    next = 6 * SELF;
    put(subgroupShuffle(SELF, 7 - SELF)); put(subgroupShuffleXor(SELF, 5)); put(SELF == 0 ? 0 : below);
    put(subgroupQuadSwapVertical(SELF)); put(subgroupQuadBroadcast(SELF, 3)); put(subgroupBroadcast(SELF, 6));
}

// ---- Each shared array keeps its own type, so halves need no atomics
// GIVEN: 1, 2.5
// GIVES: 2.5, 7, 5.0
// CHECK-DAG: addrspace(3) global [6 x half]
// CHECK-DAG: addrspace(3) global [4 x i64]
// CHECK-DAG: addrspace(3) global [3 x double]
// CHECK-NOT: atomicrmw and
shared float16_t halves[2][3];
shared uint64_t counts[4];
shared double wide[3];
void main() {
    halves[1][u(0)] = float16_t(f(1)); counts[u(0)] = 3ul; wide[u(0)] = 2.0 * f(1);
    barrier();
    atomicAdd(counts[1], 4ul);
    barrier();
    put(float(halves[u(0)][1])); put(uint(counts[u(0)])); put(float(wide[1]));
}

// ---- A shared array of mixed widths is an array of words
// GIVEN: 1, 300, -2
// GIVES: 300, -2, 44, 9
// CHECK: addrspace(3) global [{{[0-9]+}} x i32]
struct Mixed { uint16_t small; int8_t tiny; uint8_t other; uint64_t large; };
shared Mixed mixed[2];
void main() {
    mixed[u(0)].small = uint16_t(u(1)); mixed[u(0)].tiny = int8_t(u(2));
    mixed[u(0)].other = uint8_t(u(1)); mixed[u(0)].large = 9ul << 32;
    barrier();
    put(uint(mixed[1].small)); put(int(mixed[1].tiny)); put(uint(mixed[1].other));
    put(uint(mixed[1].large >> 32));
}

// ---- An index may be negative before a constant is added to it
// GIVEN: -3, 11
// GIVES: 11
shared uint cells[8];
void main() { cells[int(u(0)) + 5] = u(1); barrier(); put(cells[2]); }
