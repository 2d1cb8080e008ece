#include "common.hlsli"
float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    return 2 * red.Sample(near, uv, int2(0, 1)) + green.Sample(near, uv, int2(1, 1));
#else
    Texture2D maps[2];
    maps[0] = red;
    maps[1] = green;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++) sum = 2 * sum + maps[i].Sample(near, uv, int2(i, 1));
    return sum;
#endif
}
