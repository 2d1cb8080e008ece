RWByteAddressBuffer results : register(u1);
static uint next;
void put(uint4 x) { results.Store4(16 * next++, x); }
void putf(float4 x) { put(asuint(x)); }
#define MAIN [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex)

// ---- Constant buffers, arrays of buffers, sizes and accesses out of range
// BIND: "3.2": range(12), "1.4": [40], "1.5": [50, 51], "0.2": [1, 2]
// GIVES: 8, 9, 10, 11, 50, 51, 0, 0, 8, 0, 0, 0
// LEAVES: "0.2": [1, 7]
cbuffer Rows : register(b2, space3) { uint4 rows[3]; };
ByteAddressBuffer many[2] : register(t4, space1);
RWByteAddressBuffer small : register(u2);
MAIN {
    uint size;
    many[zero + 1].GetDimensions(size);
    put(rows[zero + 2]); put(many[NonUniformResourceIndex(zero + 1)].Load4(0)); put(uint4(size, 0, 0, 0));
    small.Store2(4, uint2(7, 8));
}

// ---- Wide and narrow values in buffers
// PROFILES: cs_6_6
// BIND: "0.2": [pack("d", 1.5, 2.5), pack("e", *range(8))], "0.1": [0, 0, 0, -1, 0, 0, 1, 1]
// GIVES: pack("d", 2.5), pack("e", 0, 7), -1, 0, 0, 0, 2
cbuffer Rows : register(b2) { double2 wide; half4 low, high; };
MAIN {
    results.Store<double>(0, wide.y); results.Store<half>(10, high.w);
    results.InterlockedAdd64(24, 0xFFFFFFFFull);
}

// ---- Texels and sizes
// BIND: "0.2": texture((4, 2, 3), lambda x, y, z, level: (x, y, z, level), levels=2)
// BIND: "0.3": texture((2, 2), lambda *_: (5, 0, 0, 0)), "0.4": texture((3,), lambda x, *_: (x, 1, 2, 3))
// GIVES: 3, 1, 2, 0, 1, 0, 1, 1, 0, 0, 0, 0, 2, 1, 3, 2, 2, 1, 2, 3
// LEAVES: "0.3": [5, 0, 0, 0, 9, 9, 9, 9, 8, 0, 0, 0]
Texture2DArray<uint4> layers : register(t2);
RWTexture2D<uint> image : register(u3);
Buffer<uint4> texels : register(t4);
MAIN {
    uint4 size;
    layers.GetDimensions(1, size.x, size.y, size.z, size.w);
    put(layers.Load(int4(2, 1, 2, 0), int2(1, 0))); put(layers.Load(int4(1, 0, 1, 1)));
    put(layers.Load(int4(4, 0, 0, 0))); put(size); put(texels[2]);
    image[uint2(1, 0)] = 9; InterlockedAdd(image[uint2(0, 1)], 3);
}

// ---- Sampling, gathering and comparing
// PROFILES: cs_6_7
// BIND: "0.2": texture((4, 4), lambda x, y, z, level: (float(x), float(y), float(level), 1.0), levels=2)
// BIND: "0.3": sampler("linear"), "0.4": sampler("nearest", "repeat"), "0.5": sampler("linear")
// GIVES: 1.5, 0.5, 0.0, 1.0, 1.25, 0.375, 0.25, 1.0, 2.0, 3.0, 0.0, 1.0
// GIVES: 1.0, 2.0, 2.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.5, 0.0, 0.0, 0.0
Texture2D<float4> picture : register(t2);
SamplerState smooth : register(s3);
SamplerState tiled : register(s4);
SamplerComparisonState shadow : register(s5);
MAIN {
    float2 at = float2(0.5, 0.25);
    putf(picture.SampleLevel(smooth, at, 0)); putf(picture.SampleLevel(smooth, at, 0.25));
    putf(picture.SampleLevel(tiled, float2(1.3, -0.1), 0, int2(1, 0)));
    putf(picture.GatherRed(smooth, at)); putf(picture.GatherGreen(smooth, at));
    putf(picture.GatherCmp(shadow, at, 1.5));
    putf(float4(picture.SampleCmpLevelZero(shadow, at, 1.5), picture.SampleCmpLevel(shadow, at, 1.5, 1), 0, 0));
}

// ---- A vertex
// PROFILES: vs_6_0
// INPUTS: {"TEXCOORD3.x": 1.0, "TEXCOORD3.y": 2.0, "SV_VertexID0.x": 7}
// OUTPUTS: {"SV_Position0.y": 2.0, "SV_Position0.w": 7.0, "A0.x": 1.0, "B0.y": 2.0}
float4 main(float2 at : TEXCOORD3, uint id : SV_VertexID, out float a : A, out float b : B) : SV_Position {
    a = at.x; b = at.y;
    return float4(at, 0, id);
}

// ---- Pixels
// PROFILES: ps_6_0
// INPUTS: {"A0.x": 1.0, "sampleIndex": 2, "coverage": 5}, {"A0.x": -1.0, "sampleIndex": 0, "coverage": 1}
// OUTPUTS: {"SV_Target1.x": 25, "discard": None}, {"discard": 1}
uint main(float a : A, uint which : SV_SampleIndex, uint mask : SV_Coverage) : SV_Target1 {
    if (a < 0) discard;
    return 10 * which + mask;
}
