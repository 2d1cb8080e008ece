#version 460
// An input that is interpolated at each sample makes the shader run for each, even if constant.
// LOCATIONS: 2 -> 2
// TABLE: each 1.x
// SAMPLES: 4

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out vec2 uv;
layout(location = 1) out float each;
void main()
{
    gl_Position = corner();
    uv = seed(0).xy;
    each = 2;
}
#endif

#ifdef FRAG
layout(location = 0) in vec2 uv;
layout(location = 1) sample in float each;
void main()
{
    colour = vec4(uv, pow(fract(gl_FragCoord.xy), vec2(each)));
}
#endif
