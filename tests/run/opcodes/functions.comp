#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
// The functions of GLSL.std.450 that give floats, and the rarer core operations that do.
#include "operands.glsl"

struct Parts { vec4 fraction, whole; };
struct Scaled { vec4 fraction; ivec4 power; };
#define GLSL(number) spirv_instruction(set = "GLSL.std.450", id = number)
GLSL(35) vec4 modf_by_pointer(vec4 x, spirv_by_reference vec4 whole);
GLSL(36) Parts modf_struct(vec4 x);
GLSL(51) vec4 frexp_by_pointer(vec4 x, spirv_by_reference ivec4 power);
GLSL(52) Scaled frexp_struct(vec4 x);
GLSL(79) vec4 min_number(vec4 a, vec4 b);
GLSL(80) vec4 max_number(vec4 a, vec4 b);
GLSL(81) vec4 clamp_number(vec4 x, vec4 low, vec4 high);
spirv_instruction(id = 78) vec4 insert_at(vec4 vector, float value, uint index);
spirv_instruction(id = 116) vec4 quantize(vec4 x);
spirv_instruction(id = 140) vec4 remainder_of(vec4 a, vec4 b);

vec4 compute(uvec4 item) {
    vec4 a = reals(item), b = reals(item >> 6), c = reals(item >> 12), whole;
    vec4 positive = abs(a) + 0.25, low = -abs(b), high = abs(c);
    mat3 steady = mat3(a.xyz, b.xyz, c.xyz) + mat3(4.0);
    ivec4 power;
    switch (SELF) {
    case 0: return round(a * 5.0);
    case 1: return roundEven(a * 32.0);
    case 2: return trunc(a * 5.0);
    case 3: return sign(a) + abs(b);
    case 4: return floor(a * 5.0);
    case 5: return ceil(a * 5.0);
    case 6: return fract(a * 5.0);
    case 7: return radians(a * 90.0);
    case 8: return degrees(a);
    case 9: return sin(a * 3.0);
    case 10: return cos(a * 3.0);
    case 11: return tan(a);
    case 12: return asin(a);
    case 13: return acos(a);
    case 14: return atan(a * 3.0);
    case 15: return sinh(a * 3.0);
    case 16: return cosh(a * 3.0);
    case 17: return tanh(a * 3.0);
    case 18: return asinh(a * 3.0);
    case 19: return acosh(positive + 1.0);
    case 20: return atanh(a);
    case 21: return atan(a, b);
    case 22: return pow(positive, b * 3.0);
    case 23: return exp(a * 3.0);
    case 24: return log(positive);
    case 25: return exp2(a * 3.0);
    case 26: return log2(positive);
    case 27: return sqrt(positive);
    case 28: return inversesqrt(positive);
    case 29: return vec4(determinant(mat2(a)), determinant(steady), determinant(mat4(steady)), 1.0);
    case 30: return vec4(inverse(steady) * b.wzy, inverse(mat2(steady))[0][1]);
    case 31: return inverse(mat4(a, b, c, a.wzyx) + mat4(5.0)) * c;
    case 32: return modf_by_pointer(a * 5.0, whole) * 16.0 + whole;
    case 33: return modf_struct(a * 5.0).fraction * 16.0 + modf_struct(b * 5.0).whole;
    case 34: return min(a, b) + max(b, c) * 4.0;
    case 35: return clamp(a, low, high);
    case 36: return mix(a, b, c);
    case 37: return step(a, b) + c;
    case 38: return smoothstep(low, high, a * 0.5);
    case 39: return fma(a, b, c);
    case 40: return frexp_by_pointer(a * 5.0, power) + vec4(power) * 4.0;
    case 41: return frexp_struct(a * 5.0).fraction + vec4(frexp_struct(b).power) * 4.0;
    case 42: return ldexp(a, ivec4(item >> 20 & 7u) - 3);
    case 43: return vec4(unpackSnorm2x16(item.x), unpackUnorm2x16(item.y));
    case 44: return vec4(unpackHalf2x16(item.x & 0xbfffbfffu | 0x30003000u), 0.0, 1.0);
    case 45: return unpackSnorm4x8(item.x);
    case 46: return unpackUnorm4x8(item.x);
    case 47: return vec4(length(a), length(a.x), distance(a, b), distance(a.x, b.x));
    case 48: return vec4(cross(a.xyz, b.xyz), dot(a, b));
    case 49: return normalize(a) + normalize(b.x);
    case 50: return faceforward(a, b, c) + faceforward(b, c, -b) * 4.0;
    case 51: return reflect(a, normalize(b));
    case 52: return refract(normalize(a), normalize(b), 0.75);
    case 53: return refract(vec4(0.8, 0.6, 0.0, 0.0), vec4(0.0, 1.0, 0.0, 0.0), 2.0 + a.x * 0.5) + b;
    case 54: return min_number(a, b) + max_number(b, c) * 4.0;
    case 55: return clamp_number(a, low, high);
    case 56: return insert_at(a, b.x, item.w >> 30);
    case 57: return quantize(a * 1024.0 + b) - a * 1024.0;
    case 58: return remainder_of(a * 8.0, sign(b) * 2.0) + mod(a * 8.0, sign(c) * 2.0) * 4.0;
    case 59: return outerProduct(a, b.xy) * c.xy;
    case 60: return a.xy * transpose(mat2x4(b, c) * a.z);
    case 61: return vec4(packDouble2x32(uvec2(item.x, item.y >> 12 | 0x40000000u)));
    case 62: return vec4(sqrt(dvec4(positive)) + floor(dvec4(b) * 5.0));
    default: return mix(a, b, lessThan(c, vec4(0.0)));
    }
}

void main() { answers[SELF] = floatBitsToUint(compute(OPERANDS)); }
