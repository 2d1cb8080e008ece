// Transcendental functions.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "buffers.glsl"

void main()
{
    vec4 place = given[SELF];
    float height = 0;
    for (int wave = 1; wave <= 48; wave++) {
        float phase = dot(place.xy, vec2(cos(wave + place.z), sin(wave + place.z))) * wave;
        height += exp(sin(phase) - 1) * pow(0.6 + 0.3 * place.w, wave);
    }
    answers[SELF] = vec4(height);
}
