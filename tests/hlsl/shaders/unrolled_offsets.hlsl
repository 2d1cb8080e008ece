#include "common.hlsli"
float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    return 2 * red.Sample(near, uv, int2(0, 1)) + red.Sample(near, uv, int2(1, 1));
#else
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++) sum = 2 * sum + red.Sample(near, uv, int2(i, 1));
    return sum;
#endif
}
