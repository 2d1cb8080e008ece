#include "common.hlsli"
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
#ifdef LEGAL
    for (uint i = 0; i < choice % 5; i++) {
        if (i % 2 == 0) sum = 2 * sum + red.SampleLevel(near, uv, 0);
        else sum = 2 * sum + green.SampleLevel(near, uv, 0);
    }
#else
    Texture2D front = red, back = green;
    for (uint i = 0; i < choice % 5; i++) {
        sum = 2 * sum + front.SampleLevel(near, uv, 0);
        Texture2D old = front;
        front = back;
        back = old;
    }
#endif
    return sum;
}
