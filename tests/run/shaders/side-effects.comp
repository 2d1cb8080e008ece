#version 460
#extension GL_GOOGLE_include_directive : require
// Calls that change globals, buffers and their arguments, between reads that look alike.
#include "compute.glsl"
layout(local_size_x = 64) in;

uint state = 12345u;
uint draws[2];

uint draw(uint stream) {
    state = state * 1664525u + 1013904223u;
    ++draws[stream];
    return state >> 8;
}

void deposit(uint column, uint amount) { answers[SELF][column] += amount; }

void main() {
    uvec4 item = given[SELF];
    draws = uint[](0u, 0u);
    uint first = draw(0u);
    if (item.x % 2u == 0u && draw(item.y & 1u) % 2u == 0u)
        state ^= item.z;
    uint second = draw(1u);

    answers[SELF] = uvec4(first - second, draws[0] * 10u + draws[1], 0u, 0u);
    uint before = answers[SELF].y;
    deposit(item.w & 1u, 100u);
    answers[SELF].z = answers[SELF].y - before;

    float whole = 0.0;
    int exponent = 0;
    uint carry = 7u;
    frexp(modf(float(item.w % 512u | 1u) / 16.0, whole), exponent);
    uaddCarry(item.x, item.y, carry);
    answers[SELF].w = uint(whole) * 100u + uint(-exponent) * 10u + carry;
}
