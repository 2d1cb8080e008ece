// Shared memory, and barriers.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

shared float left[8][8], right[8][8];

void main()
{
    uint row = SELF / 8, column = SELF % 8;
    float sum = 0;
    for (uint tile = 0; tile < 24; tile++) {
        left[row][column] = given[(SELF + tile) % 64].x;
        right[row][column] = given[(SELF + 3 * tile) % 64].y;
        barrier();
        for (uint k = 0; k < 8; k++)
            sum += left[row][k] * right[k][column];
        barrier();
    }
    answers[SELF] = vec4(sum);
}
