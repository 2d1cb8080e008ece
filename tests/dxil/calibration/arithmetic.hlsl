ByteAddressBuffer given : register(t0);
RWByteAddressBuffer results : register(u1);
static uint next;
uint u(uint i) { return given.Load(4 * i); }
int s(uint i) { return asint(u(i)); }
float f(uint i) { return asfloat(u(i)); }
void put(uint x) { results.Store(4 * next++, x); }
void putf(float x) { put(asuint(x)); }
#define MAIN [numthreads(1, 1, 1)] void main()

// ---- Functions of one float
// GIVEN: 0.3
// GIVES: [near(g(0.3)) for g in (cos, sin, tan, acos, asin, atan, cosh, sinh, tanh)]
// GIVES: [near(g(0.3)) for g in (exp2, log2, exp, log, sqrt)], near(0.3**-0.5)
MAIN {
    float x = f(0);
    putf(cos(x)); putf(sin(x)); putf(tan(x)); putf(acos(x)); putf(asin(x)); putf(atan(x));
    putf(cosh(x)); putf(sinh(x)); putf(tanh(x));
    putf(exp2(x)); putf(log2(x)); putf(exp(x)); putf(log(x)); putf(sqrt(x)); putf(rsqrt(x));
}

// ---- Rounding, limits and classes
// GIVEN: -2.5, -2.75, nan, inf
// GIVES: -2.0, -3.0, -2.0, -2.0, 0.25, 2.5, 0.0, 1.0, -2.5, -2.5, -2.75, 1, 0, 1, 0, 1
MAIN {
    putf(round(f(0))); putf(floor(f(0))); putf(ceil(f(1))); putf(trunc(f(1))); putf(frac(f(1)));
    putf(abs(f(0))); putf(saturate(f(2))); putf(saturate(f(3)));
    putf(min(f(2), f(0))); putf(max(f(0), f(1))); putf(min(f(0), f(1)));
    put(isnan(f(2))); put(isnan(f(3))); put(isinf(f(3))); put(isfinite(f(3))); put(isfinite(f(0)));
}

// ---- Products
// GIVEN: 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 7, -3
// GIVES: 10.0, 17.0, 38.0, 70.0, -14
MAIN {
    float4 a = asfloat(given.Load4(0)), b = asfloat(given.Load4(16));
    putf(mad(a.y, a.z, a.w)); putf(dot(a.xy, b.xy)); putf(dot(a.xyz, b.xyz)); putf(dot(a, b));
    put(mad(s(8), s(9), s(8)));
}

// ---- Integers and their bits
// GIVEN: 0x00F0_0100, -256, 0, -1, 33
// GIVES: 0x0080_0F00, 5, 8, 23, 7, -1, -1, -1, -256, 0x00F0_0100, 0x00F0_0100, -256, -128, -7, -25
MAIN {
    put(reversebits(u(0))); put(countbits(u(0))); put(firstbitlow(u(0))); put(firstbithigh(u(0)));
    put(firstbithigh(s(1))); put(firstbitlow(u(2))); put(firstbithigh(u(2))); put(firstbithigh(s(3)));
    put(min(s(0), s(1))); put(max(s(0), s(1))); put(min(u(0), u(1))); put(max(u(0), u(1)));
    put(s(1) >> u(4)); put(s(1) / s(4)); put(s(1) % s(4));
}

// ---- Carries
// GIVEN: -1, 1, 2, 3
// GIVES: 1, 5
MAIN { uint2 sum = AddUint64(given.Load2(0), given.Load2(8)); put(sum.x); put(sum.y); }

// ---- Packed halves
// GIVEN: -1.5, 2.0**-24, 0x3555, 0xFC00
// GIVES: 0xBE00, 1, 0.333251953125, -inf
MAIN { put(f32tof16(f(0))); put(f32tof16(f(1))); putf(f16tof32(u(2))); putf(f16tof32(u(3))); }

// ---- Doubles and 64-bit integers
// GIVEN: pack("d", 1 + 2**-40, 3.0)
// GIVES: pack("d", 6 + 3 * 2**-40), 61, 11
MAIN {
    double x = asdouble(u(0), u(1)), y = asdouble(u(2), u(3));
    uint low, high;
    asuint(fma(x, y, y), low, high);
    put(low); put(high);
    uint64_t wide = (uint64_t)u(1) << 32 | u(0);
    put(firstbithigh(wide)); put(countbits(wide));
}

// ---- True 16-bit types and packed dot products
// PROFILES: cs_6_4 cs_6_6
// GIVEN: pack("e", 2048.0, 3.0), pack("h", -300, 300), 0x01FF0203, 0x04050607
// GIVES: 2052.0, 45.25, -24464, -300, 4194313.0 + 1, 21 + 12 - 5 + 4, 21 + 12 + 1275 + 4
MAIN {
    half2 h = given.Load<half2>(0);
    int16_t2 n = given.Load<int16_t2>(4);
    putf(h.x + h.y); putf(sqrt(h.x)); put((int)(n.x * n.y)); put((int)min(n.x, n.y));
    putf(dot2add(h, h, 1.0));
    put(dot4add_i8packed(u(2), u(3), 0)); put(dot4add_u8packed(u(2), u(3), 0));
}
