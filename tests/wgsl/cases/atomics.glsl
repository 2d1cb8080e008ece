#version 450
#extension GL_EXT_shader_atomic_float : enable
#extension GL_KHR_shader_subgroup_basic : enable
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint result[]; };
#define I gl_LocalInvocationIndex
// ---- every access to an atomic member is atomic, and only to that
struct Bin { uint count; uint limit; };
layout(binding = 1) buffer B { Bin bins[]; } b;
void main() { atomicAdd(b.bins[0].count, 1); Bin own = b.bins[I + 1]; result[I] = own.count + own.limit; }
// CHECK: count: atomic<u32>,
// CHECK-NEXT: limit: u32,
// CHECK: atomicLoad(&b.bins[
// ---- a vector with an atomic component is an array
shared ivec2 bounds;
void main() { if (I == 0) bounds = ivec2(0); barrier(); atomicMax(bounds.y, int(I)); barrier(); result[I] = bounds.y; }
// CHECK: var<workgroup> bounds: array<atomic<i32>, 2>;
// CHECK: atomicStore(&bounds[0], 0i);
// ---- the other sign of a minimum is a loop
layout(binding = 1) buffer A { int signs[]; };
layout(binding = 1) buffer B { uvec2 pairs[]; };
void main() { atomicMin(signs[0], -int(I)); result[I] = pairs[1].x; }
// CHECK: min(
// CHECK: atomicCompareExchangeWeak(
// ---- so is a sum of floats
layout(binding = 1) buffer B { float sums[]; } b;
void main() { atomicAdd(b.sums[I], 1.0); }
// CHECK: sums: array<atomic<u32>>,
// CHECK: atomicCompareExchangeWeak(
// ---- a weak exchange is tried again
void main() { result[I + 4] = atomicCompSwap(result[I], 3, 4); }
// CHECK: let attempt = atomicCompareExchangeWeak(&result.result[gl_LocalInvocationIndex], 3u, 4u);
// CHECK: if attempt.exchanged || v != 3u { break; }
// ---- a memory barrier joins the control barrier
void main() { result[I] = I; memoryBarrierBuffer(); barrier(); result[I + 4] = result[3 - I]; }
// CHECK: storageBarrier();
// CHECK-NEXT: workgroupBarrier();
// CHECK-NOT: Barrier
// ---- a barrier of the subgroup is widened
shared uint s[4];
void main() { s[I] = I; subgroupBarrier(); result[I] = s[I ^ 1]; }
// CHECK: workgroupBarrier();
// ---- a shared value that decides a barrier is loaded uniformly
shared uint steps;
void main() { if (I == 0) steps = result[8] & 3; barrier(); for (uint i = 0; i < steps; i++) { result[I] += i; barrier(); } }
// CHECK: workgroupUniformLoad(&steps)
// ---- a component has no address, so it is shared first
shared uvec2 counts;
void main() { if (I == 0) counts = uvec2(result[8] & 1); barrier(); if (counts.y > 0) barrier(); result[I] = 1; }
// CHECK: workgroupUniformLoad(&broadcast)
// ---- one from a writable buffer is shared first
void main() { if (result[8] > 5) { result[I] = 1; barrier(); } }
// CHECK: if gl_LocalInvocationIndex == 0u {
// CHECK-NEXT: broadcast = result.result[8];
// CHECK: workgroupUniformLoad(&broadcast)
// ---- the workgroup's id stays uniform through a private variable and a call
uint group;
void wait() { if (group > 1) barrier(); }
void main() { group = gl_WorkGroupID.x; result[I] = I; wait(); result[I + 4] = group; }
// CHECK-NOT: private
// CHECK: workgroupBarrier();
// ---- a continue that only some take does not part the workgroup
layout(binding = 1) uniform U { uint n; };
void main() { for (uint i = 0; i < (n & 3); i++) { barrier(); if (I > i) continue; result[I] += i; } }
// CHECK: workgroupBarrier();
// CHECK-NOT: continue;
// ---- a barrier after a return that only some take
void main() { if (I > result[8]) return;
barrier(); result[I] = 1; }
// ERROR: case.comp:8: cannot translate control_barrier: WebGPU cannot prove
// ---- messages between workgroups
layout(binding = 1) coherent buffer B { uint flags[]; };
void main() { flags[I] = flags[I + 4]; }
// ERROR: no coherent or volatile memory
// ---- unless that is waived
// TARGET: {"waives": ["coherent"]}
layout(binding = 1) coherent buffer B { uint flags[]; };
void main() { flags[I] = flags[I + 4]; }
// CHECK: var<storage, read_write> b: B;
// ---- atomics on an image
layout(binding = 1, r32ui) uniform uimage2D counts;
void main() { imageAtomicAdd(counts, ivec2(I), 1); }
// ERROR: use a storage buffer
