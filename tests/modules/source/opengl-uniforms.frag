#version 450
// OpenGL's loose uniforms, whose initialisers are only defaults, and its atomic counters.
// TARGET: opengl4.5
// KEEP: OpLoad %float %exposure
// KEEP: OpAtomicIIncrement
// KEEP: OriginLowerLeft

struct Lamp { vec3 direction; mat2 twist; };
layout(location = 0) uniform float exposure = 1.5;
layout(location = 1) uniform Lamp lamps[2];
layout(binding = 0) uniform sampler2DRect picture;
layout(binding = 0, offset = 4) uniform atomic_uint clipped;
layout(location = 0) out vec4 colour;

void main() {
    colour = exposure * texture(picture, lamps[1].twist * gl_FragCoord.xy);
    if (dot(colour.rgb, lamps[0].direction) > 1.0)
        colour.a = float(atomicCounterIncrement(clipped));
}
