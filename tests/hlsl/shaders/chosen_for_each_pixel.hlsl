#include "common.hlsli"
float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    float2 dx = ddx(uv), dy = ddy(uv);
    if (uv.x > uv.y) return green.SampleGrad(far, uv, dx, dy);
    return red.SampleGrad(near, uv, dx, dy);
#else
    Texture2D map = red;
    SamplerState filtering = near;
    if (uv.x > uv.y) { map = green; filtering = far; }
    return map.Sample(filtering, uv);
#endif
}
