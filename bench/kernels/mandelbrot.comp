// Scalar floats, in a loop that the invocations leave at different times.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

void main()
{
    float real = given[SELF].x * 0.9 - 0.75, imaginary = given[SELF].y * 0.6;
    float x = 0, y = 0;
    int count = 0;
    for (; count < 400 && x * x + y * y < 4; count++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    answers[SELF] = vec4(x, y, count, 0);
}
