#include "common.hlsli"
void replace(inout Texture2D map) { map = green; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    return red.Sample(near, uv) - green.Sample(near, uv);
#else
    Texture2D map = red;
    float4 first = map.Sample(near, uv);
    replace(map);
    return first - map.Sample(near, uv);
#endif
}
