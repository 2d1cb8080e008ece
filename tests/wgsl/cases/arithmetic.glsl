#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_shader_subgroup_clustered : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int s[8]; uint u[8]; float f[8]; vec4 v[8]; mat2 m[8]; } b;
#define I gl_LocalInvocationIndex
// ---- signedness comes from the type, and a shift's count is unsigned
void main() { b.s[I] = int(uint(b.s[I]) / 3u) >> (b.s[7] & 31); b.u[I] = -b.u[I]; }
// CHECK: i32(u32(b.s[gl_LocalInvocationIndex]) / 3u) >> u32(b.s[7] & 31i)
// CHECK: u32(-i32(b.u[gl_LocalInvocationIndex]))
// ---- operators that do not mix have parentheses
void main() { b.u[I] = (b.u[4] & b.u[5] | b.u[6]) ^ b.u[7] << 2; }
// CHECK: ((b.u[4] & b.u[5]) | b.u[6]) ^ (b.u[7] << 2u)
// ---- a comparison before a comma is no template
void main() { b.v[I].xy = vec2(bvec2(b.s[4] < b.s[5], b.s[6] > b.s[7])); }
// CHECK: vec2<bool>((b.s[4] < b.s[5]), b.s[6] > b.s[7])
// ---- a remainder takes the divisor's sign
void main() { b.f[I] = mod(b.f[I], 3.0); b.s[I] = b.s[I] % (b.s[7] | 1); }
// CHECK: floor(
// CHECK: select(
// ---- NaN and infinity are tests of bits
void main() { b.u[I] = isnan(b.f[I]) ? 1 : isinf(b.f[7]) ? 2 : 3; }
// CHECK: & 0x7fffffffu) <= 0x7f800000u
// ---- an infinity is made at run time, and the extremes read back exactly
void main() { b.f[I] = 1.0 / 0.0; b.v[I] = vec4(3.4028235e38, uintBitsToFloat(1), -0.0, 0.1); b.s[I] = -2147483648; }
// CHECK: float_from_bits(0x7f800000u)
// CHECK: vec4f(0x1.fffffep127f, 0x0.000002p-126f, -0.0f, 0.1f)
// CHECK: i32(-2147483648)
// ---- what WGSL lacks is spelled out
void main() { uint high, low, carry; umulExtended(b.u[I], b.u[7], high, low); b.u[I] = uaddCarry(high, low, carry) + carry;
  b.m[I] = inverse(b.m[I]) + outerProduct(b.v[I].xy, b.v[I].zw); b.f[I] = reflect(b.f[I], b.f[7]); }
// CHECK: >> 16u
// CHECK: determinant(
// ---- modf and frexp give structs
void main() { float whole; int exponent; b.v[I].x = modf(b.f[I], whole) + whole; b.v[I].y = frexp(b.f[I], exponent); b.s[I] = exponent; }
// CHECK: modf({{.*}}).whole
// CHECK: frexp({{.*}}).exp
// ---- halves and words are packed, not cast
void main() { b.u[I] = packFloat2x16(unpackFloat2x16(b.u[I] & 0x3fff3fff) * 2.0hf); }
// CHECK-NOT: bitcast
// CHECK: pack2x16float(vec2f(vec2h(unpack2x16float(
// ---- specialisation constants are overrides, and no fault in them stops the pipeline
layout(constant_id = 3) const uint STEP = 0;
layout(constant_id = 4) const uint SIZE = 8;
shared uint tile[SIZE * 2];
void main() { tile[I] = I; barrier(); if (STEP != 0) b.u[I] = b.u[I] / STEP + tile[SIZE - 5]; }
// CHECK: @id(3) override STEP: u32 = 0u;
// CHECK: override [[LENGTH:.*]]: u32 = SIZE * 2u;
// CHECK: var<workgroup> tile: array<u32, [[LENGTH]]>;
// CHECK: var [[DIVISOR:v[0-9]*]] = STEP;
// CHECK: / [[DIVISOR]]
// ---- one cannot size a local array
layout(constant_id = 0) const int N = 4;
void main() { int a[N]; for (int i = 0; i < N; i++) a[i] = b.s[i]; b.u[I] = a[I]; }
// ERROR: --set or --freeze
// ---- unless it is set
// FLAGS: --set N=5
layout(constant_id = 0) const int N = 4;
void main() { int a[N]; for (int i = 0; i < N; i++) a[i] = b.s[i]; b.u[I] = a[I]; }
// CHECK: array<i32, 5>
// ---- precise arithmetic
void main() { precise float x = b.f[I] * b.f[6] + b.f[7]; b.f[I] = x; }
// ERROR: drop the precise qualifier
// ---- subgroup operations on booleans, ballots and masks
void main() { uvec4 set = subgroupBallot(b.s[I] > 0);
  b.u[I] = subgroupBallotExclusiveBitCount(set) + subgroupBallotFindMSB(set | 1) + gl_SubgroupGeMask.x + subgroupInclusiveAdd(I) +
    uint(subgroupShuffle(b.s[I] > 1, 1)) + uint(subgroupAllEqual(b.s[I])) + uint(subgroupXor(b.s[I] > 2)) + uint(subgroupInverseBallot(set)); }
// CHECK: enable subgroups;
// CHECK: diagnostic(off, subgroup_uniformity);
// CHECK: @builtin(subgroup_invocation_id)
// CHECK: subgroupInclusiveAdd(
// ---- a target may lack them
// TARGET: {"lacks_extensions": ["subgroups"]}
void main() { b.u[I] = subgroupAdd(I); }
// ERROR: it needs the feature 'subgroups'
// ---- other scans, and clusters, are loops
void main() { if (I != 1) b.u[I] = subgroupInclusiveMin(b.u[I]) + subgroupClusteredAdd(I, 2); b.f[I] = subgroupExclusiveMax(b.f[I]); }
// CHECK: subgroupShuffle(
