#include "common.hlsli"
float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    if (choice % 4 == 3) return red.SampleLevel(near, uv, 0);
    return layers[2 - choice % 4].SampleLevel(near, uv, 0);
#else
    Texture2D maps[4];
    for (uint i = 0; i < 3; i++) maps[i] = layers[2 - i];
    maps[3] = red;
    return maps[choice % 4].SampleLevel(near, uv, 0);
#endif
}
