// Vectors, and loads from a buffer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

void main()
{
    vec3 position = given[SELF].xyz, velocity = vec3(0);
    for (int tick = 0; tick < 3; tick++) {
        for (int other = 0; other < 64; other++) {
            vec3 way = given[other].xyz - position;
            float nearness = inversesqrt(dot(way, way) + 0.01);
            velocity += way * (given[other].w * nearness * nearness * nearness);
        }
        position += 0.001 * velocity;
    }
    answers[SELF] = vec4(position, length(velocity));
}
