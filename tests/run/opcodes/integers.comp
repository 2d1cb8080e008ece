#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
// The functions of GLSL.std.450 that give integers, and the rarer core operations that do.
#include "operands.glsl"

#define DOT(number) spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], \
                                      capabilities = [6018, 6019], id = number)
DOT(4450) int signed_dot(int a, int b, spirv_literal int packing);
DOT(4451) uint unsigned_dot(uint a, uint b, spirv_literal int packing);
DOT(4452) int mixed_dot(int a, int b, spirv_literal int packing);
DOT(4453) int signed_dot_onto(int a, int b, int sum, spirv_literal int packing);
DOT(4454) uint unsigned_dot_onto(uint a, uint b, uint sum, spirv_literal int packing);
DOT(4455) int mixed_dot_onto(int a, int b, int sum, spirv_literal int packing);
spirv_instruction(id = 138) ivec4 remainder_of(ivec4 a, ivec4 b);
spirv_instruction(id = 181) bvec4 unordered_or_equal(vec4 a, vec4 b);

uvec4 compute(uvec4 u) {
    ivec4 s = ivec4(u), large = ivec4(u >> 1), small = ivec4(u.yzwx >> 20 | 2u);
    vec4 a = reals(u) * 1.25;
    uvec4 high, low;
    ivec4 signed_high, signed_low;
    switch (SELF % 24u) {
    case 0: return uvec4(abs(s));
    case 1: return uvec4(sign(s));
    case 2: return min(u, u.yzwx) ^ max(u, u.zwxy);
    case 3: return uvec4(min(s, s.yzwx) ^ max(s, s.zwxy));
    case 4: return clamp(u, u.yzwx >> 2, u.zwxy | 0x40000000u);
    case 5: return uvec4(clamp(s, -abs(s.yzwx), abs(s.zwxy)));
    case 6: return uvec4(packSnorm4x8(a), packUnorm4x8(a), packSnorm2x16(a.xy), packUnorm2x16(a.zw));
    case 7: return uvec4(packHalf2x16(a.xy), unpackDouble2x32(double(a.z) / 4.0), 0u);
    case 8: return uvec4(findLSB(u << (u.yzwx & 31u)));
    case 9: return uvec4(findMSB(u >> (u.yzwx & 31u)));
    case 10: return uvec4(findMSB(s >> (s.yzwx & 31)));
    case 11: return bitfieldReverse(u) + bitCount(u);
    case 12: return bitfieldExtract(u, s.x & 15, s.y & 15);
    case 13: return uvec4(bitfieldExtract(s, s.x & 15, s.y & 15));
    case 14: return bitfieldInsert(u, u.yzwx, s.x & 15, s.y & 15);
    case 15: return uaddCarry(u, u.yzwx, high) + (high << 8);
    case 16: return usubBorrow(u, u.yzwx, high) + (high << 8);
    case 17: umulExtended(u, u.yzwx, high, low); return high + low * 3u;
    case 18: imulExtended(s, s.yzwx, signed_high, signed_low); return signed_high + signed_low * 3;
    case 19: return uvec4(signed_dot(s.x, s.y, 0), unsigned_dot(u.x, u.y, 0), mixed_dot(s.x, s.y, 0), 0);
    case 20: return uvec4(signed_dot_onto(s.x, s.x, 0x7fffd000, 0), signed_dot_onto(s.x, s.y, s.z, 0),
                          unsigned_dot_onto(u.x, u.y, 0xffff0000u, 0), mixed_dot_onto(s.x, s.y, s.w, 0));
    case 21: return uvec4(remainder_of(large, small) + large % small.yzwx * 4096);
    case 22: return uvec4(unordered_or_equal(a, a.xxzw)) + uvec4(isinf(a)) * 2u + uvec4(isnan(a)) * 4u;
    default: return uvec4(ivec4(a * 100.0)) + uvec4(abs(a) * 1000.0);
    }
}

void main() { answers[SELF] = compute(OPERANDS); }
