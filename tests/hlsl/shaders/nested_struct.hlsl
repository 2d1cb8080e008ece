#include "common.hlsli"
struct Surface { float2 shift; Material sides[2]; };
static Surface surface;

Material make(Texture2D map, SamplerState filtering, float tint) {
    Material m;
    m.map = map;
    m.filtering = filtering;
    m.tint = tint;
    return m;
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
    return 3 * green.SampleLevel(far, uv + 1, 0) - 2 * red.SampleLevel(near, uv, 0);
#else
    surface.shift = 1;
    surface.sides[0] = make(red, near, 2);
    surface.sides[1] = make(green, far, 3);
    Material back = surface.sides[1];
    return shade(back, uv + surface.shift) - shade(surface.sides[0], uv);
#endif
}
