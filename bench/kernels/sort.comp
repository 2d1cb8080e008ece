// A local array, and branches that diverge.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

void main()
{
    float items[24];
    for (uint i = 0; i < 24; i++) {
        float item = given[(SELF * 5 + i * 7) % 64].z;
        uint place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
    answers[SELF] = vec4(items[0], items[8], items[16], items[23]);
}
