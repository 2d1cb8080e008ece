#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "words.glsl"

// ---- A shift's count is masked, and has the width of its value
// GIVEN: 0x8000_0001, 33, 4, 17
// GIVES: 0, 2, 0x10, 0xF800_0000, 0, 0x0800_0000
// CHECK: and i64 {{.*}}, 63
void main() {
    put(unpack32(uint64_t(u(0)) << u(1)));
    put(uint(uint16_t(u(0)) << u(2)));
    put(s(0) >> uint64_t(u(2)));
    put(u(1) < 32 ? u(0) << u(1) : 0);
    put(u(0) >> uint16_t(u(2)));
}

// ---- Integers wrap
// GIVEN: 0x7FFF_FFFF, -1
// GIVES: 0, 0, -1
// CHECK-NOT: {{nsw|nuw}}
void main() { put(s(0) + 1 > s(0)); put(u(1) + 1 > u(1)); put(s(0) * 2 / 2); }

// ---- Precise arithmetic is not reassociated
// GIVEN: 1e8, 1.0
// GIVES: 0.0
// CHECK-NOT: {{fadd|fsub}} fast
void main() { precise float lost = (f(0) + f(1)) - f(0); put(lost); }

// ---- Tests for NaN and infinity stay
// GIVEN: nan, inf, 1.0, pack("d", nan, -inf)
// GIVES: 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1
double d(uint i) { return packDouble2x32(uvec2(u(i), u(i + 1))); }
void main() {
    put(isnan(f(0))); put(isnan(f(1))); put(isinf(f(1))); put(isinf(f(2)));
    put(isnan(d(3))); put(isnan(d(5))); put(isinf(d(5))); put(isinf(d(3)));
    put(f(0) != f(0));
    put(isnan(float16_t(f(0)))); put(isinf(float16_t(f(1))));
}

// ---- Negation keeps the sign of zero
// GIVEN: 0.0
// GIVES: -0.0
void main() { precise float negated = -f(0); put(negated); }

// ---- Exponentials and logarithms are to base 2
// GIVEN: 3.0, 1.5
// GIVES: near(exp(3)), near(log(3)), 8.0, near(log2(3)), near(3**1.5)
void main() { put(exp(f(0))); put(log(f(0))); put(exp2(f(0))); put(log2(f(0))); put(pow(f(0), f(1))); }

// ---- atan2 in each quadrant and on the axes
// GIVEN: 1.0, -2.0, 0.0
// GIVES: [near(atan2(y, x)) for y in (1, -2, 0) for x in (1, -2)], near(pi / 2), near(-pi / 2)
void main() {
    for (uint y = 0; y < 3; y++) for (uint x = 0; x < 2; x++) put(atan(f(y), f(x)));
    put(atan(f(0), f(2))); put(atan(f(1), f(2)));
}

// ---- Hyperbolic functions, and tanh of a large value
// GIVEN: 0.5, 200.0
// GIVES: [near(g(0.5)) for g in (sinh, cosh, tanh, asinh, atanh)], near(acosh(200)), near(1), near(-1)
void main() {
    put(sinh(f(0))); put(cosh(f(0))); put(tanh(f(0))); put(asinh(f(0))); put(atanh(f(0)));
    put(acosh(f(1))); put(tanh(f(1))); put(tanh(-f(1)));
}

// ---- sign, ldexp, frexp, modf and the floored mod
// GIVEN: -5.5, 2.0, 0.0, -3, 130, 2.0**-10
// GIVES: -1.0, 1.0, 0.0, -1, -0.6875, 2.0**120, -0.6875, 3, 0.0, 0, -0.5, -5.0, 0.5, -3.5
void main() {
    int e;
    float whole;
    put(sign(f(0))); put(sign(f(1))); put(sign(f(2))); put(sign(s(3)));
    put(ldexp(f(0), s(3))); put(ldexp(f(5), s(4)));
    put(frexp(f(0), e)); put(e); put(frexp(f(2), e)); put(e);
    put(modf(f(0), whole)); put(whole);
    put(mod(f(0), f(1))); put(mod(f(1), f(0)));
}

// ---- Doubles have no roots or rounding of their own
// GIVEN: pack("d", 2.25, -2.5, 2.0**40 + 0.5, 2.0**600)
// GIVES: pack("d", 1.5, -3, -2, -2, -2, 2.0**40, 0.5, 2.0**300, 2.0**-300, 2.5, -3.375, 2.25)
double d(uint i) { return packDouble2x32(uvec2(u(2 * i), u(2 * i + 1))); }
void putd(double x) { put(unpackDouble2x32(x)); }
void main() {
    putd(sqrt(d(0))); putd(floor(d(1))); putd(ceil(d(1))); putd(trunc(d(1))); putd(roundEven(d(1)));
    putd(floor(d(2))); putd(fract(d(2))); putd(sqrt(d(3))); putd(inversesqrt(d(3)));
    putd(abs(d(1))); putd(fma(d(0), d(1), d(0))); putd(max(d(0), d(1)));
}

// ---- The highest bit is counted from the bottom
// GIVEN: 0x0100_0010, 0, -1, -256
// GIVES: 24, -1, 31, 24, -1, -1, 7, 4, -1
void main() {
    put(findMSB(u(0))); put(findMSB(u(1))); put(findMSB(u(2)));
    put(findMSB(s(0))); put(findMSB(s(1))); put(findMSB(s(2))); put(findMSB(s(3)));
    put(findLSB(u(0))); put(findLSB(u(1)));
}

// ---- Bit fields of every width, from 0 to 32
// GIVEN: 0x8765_43A1, 0, 32, 4, 8
// GIVES: 0x8765_43A1, 0x8765_43A1, 0, 0, 0x3A, -6, 0x8765_43A1, -1, 0xFFFF_FA1F, 0x8765_43A1
void main() {
    put(bitfieldExtract(u(0), s(1), s(2))); put(bitfieldExtract(s(0), s(1), s(2)));
    put(bitfieldExtract(u(0), s(2), s(1))); put(bitfieldExtract(s(0), s(3), s(1)));
    put(bitfieldExtract(u(0), s(3), s(4))); put(bitfieldExtract(s(0), s(3), s(3)));
    put(bitfieldInsert(~0u, u(0), s(1), s(2))); put(bitfieldInsert(~0u, u(0), s(2), s(1)));
    put(bitfieldInsert(~0u, u(0), s(3), s(4))); put(bitfieldExtract(u(0), s(1), 32));
}

// ---- A signed modulus has the sign of its divisor
// GIVEN: -7, 3, 7, -3, 6
// GIVES: 2, -2, -1, 1, 0, -2
void main() { put(s(0) % s(1)); put(s(2) % s(3)); put(s(0) % s(3)); put(s(2) % s(1)); put(s(4) % s(3)); put(s(0) / s(1)); }

// ---- Carries and wide products
// GIVEN: -2, 3
// GIVES: 1, 1, 5, 1, 2, -6, -1, -6
void main() {
    uint high, low;
    int signed_high, signed_low;
    put(uaddCarry(u(0), u(1), high)); put(high); put(usubBorrow(u(1), u(0), high)); put(high);
    umulExtended(u(0), u(1), high, low); put(high); put(low);
    imulExtended(s(0), s(1), signed_high, signed_low); put(signed_high); put(signed_low);
}

// ---- Packing halves needs no 16-bit types
// GIVEN: 1.5, -2.0, 0x3555_C100
// GIVES: pack("e", 1.5, -2.0), -2.5, 0.333251953125, 0x0000_00FF, 0x8001_7FFF
// CHECK-DAG: @dx.op.legacyF32ToF16
// CHECK-DAG: @dx.op.legacyF16ToF32
// CHECK: !{!"cs", i32 6, i32 0}
void main() {
    put(packHalf2x16(vec2(f(0), f(1)))); put(unpackHalf2x16(u(2)).x); put(unpackHalf2x16(u(2)).y);
    put(packUnorm4x8(vec4(f(0), f(1), 0, 0))); put(packSnorm2x16(vec2(f(0), f(1))));
}

// ---- 16-bit types are true ones
// GIVEN: pack("e", 2048.0, 3.0), 300
// GIVES: 2052.0, 90000 % 65536, 0x4200
// CHECK: Use native low precision
// CHECK: target datalayout = {{.*}}-i8:8-i16:16-{{.*}}-f16:16-
// CHECK: !{!"cs", i32 6, i32 2}
void main() {
    f16vec2 h = unpackFloat2x16(u(0));
    precise float16_t sum = h.x + h.y;
    put(float(sum)); put(uint(uint16_t(u(1)) * uint16_t(u(1)))); put(uint(float16BitsToUint16(h.y)));
}

// ---- Bytes are computed in wider integers
// GIVEN: 200, 100
// GIVES: 44, -56, -28, 1, 0
// CHECK-NOT: {{add|trunc|icmp}} {{.*}}i8
void main() {
    put(uint(uint8_t(u(0)) + uint8_t(u(1)))); put(int(int8_t(u(0)))); put(int(int8_t(u(0)) >> 1));
    put(int8_t(u(0)) < int8_t(u(1))); put(uint8_t(u(0)) < uint8_t(u(1)));
}

// ---- Relaxed precision stays at 32 bits
// GIVEN: 4097.0
// GIVES: 4098.0
// CHECK-NOT: half
void main() { mediump float x = f(0); put(x + 1); }

// ---- 64-bit integers
// GIVEN: pack("q", -(2**40) - 1, 3)
// GIVES: pack("q", -(2**40 + 1) * 3, -((2**40 + 1) // 3), 2**40 + 1), -(2.0**40), pack("d", -(2**40) - 1)
int64_t l(uint i) { return int64_t(pack64(uvec2(u(2 * i), u(2 * i + 1)))); }
void putl(int64_t x) { put(unpack32(uint64_t(x))); }
void main() {
    putl(l(0) * l(1)); putl(l(0) / l(1)); putl(abs(l(0)));
    put(float(l(0))); put(unpackDouble2x32(double(l(0))));
}

// ---- A shader that names an infinity has no fast arithmetic
// GIVEN: 1.0, 2.0
// GIVES: -inf
// CHECK-NOT: {{fadd|fsub|fmul}} fast
void main() { put((f(0) < f(1) ? uintBitsToFloat(0xff800000u) : f(0)) * f(1) + f(0)); }
