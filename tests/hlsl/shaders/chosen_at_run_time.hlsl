#include "common.hlsli"
void pick(uint n, out Texture2D map) {
    if (n % 3 == 0) { map = red; return; }
    if (n % 3 == 1) { map = green; return; }
    map = layers[2];
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    if (choice % 3 == 0) return red.SampleLevel(near, uv, 0);
    if (choice % 3 == 1) return green.SampleLevel(near, uv, 0);
    return layers[2].SampleLevel(near, uv, 0);
#else
    Texture2D map;
    pick(choice, map);
    return map.SampleLevel(near, uv, 0);
#endif
}
