#include "common.hlsli"
RWStructuredBuffer<float4> totals : register(u8);
RWStructuredBuffer<float4> spares : register(u9);
RWTexture2D<uint> hits : register(u10);

void add(RWStructuredBuffer<float4> to, float4 value) { to[0] += value; to[1] -= value * to[0]; }
void count(RWTexture2D<uint> image) { InterlockedAdd(image[uint2(0, 0)], 1u); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    totals[0] += uv.x;
    totals[1] -= uv.x * totals[0];
    spares[0] += uv.y;
    spares[1] -= uv.y * spares[0];
    InterlockedAdd(hits[uint2(0, 0)], 1u);
#else
    add(totals, uv.x);
    add(spares, uv.y);
    count(hits);
#endif
    return 0;
}
