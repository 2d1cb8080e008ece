// Integers, and calls.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

uint rotate(uint word, uint count)
{
    return word << count | word >> (32 - count);
}

void main()
{
    uvec4 words = floatBitsToUint(given[SELF]);
    uint hash = SELF;
    for (uint round = 0; round < 128; round++) {
        hash ^= rotate((words[round % 4] + round) * 0xcc9e2d51u, 15) * 0x1b873593u;
        hash = rotate(hash, 13) * 5 + 0xe6546b64u;
    }
    answers[SELF] = vec4(hash >> 16, hash & 0xffff, 0, 0);
}
