#include "common.hlsli"
float4 layer(Texture2D maps[3], uint i, float2 uv) { return maps[i].SampleLevel(near, uv, 0); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    return layers[choice % 3].SampleLevel(near, uv, 0);
#else
    return layer(layers, choice % 3, uv);
#endif
}
