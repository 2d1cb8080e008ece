#version 460
// Inputs that are interpolated anew are packed, merged and folded like any other.
// There is no perspective and no plain read, since lavapipe 22 gets both wrong beside these.
// LOCATIONS: 5 -> 2
// TABLE: again duplicate
// TABLE: fixed_value constant
// SAMPLES: 4

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) noperspective out vec3 a;
layout(location = 1) noperspective out vec3 b;
layout(location = 2) noperspective out vec2 c;
layout(location = 3) noperspective out vec2 again;
layout(location = 4) noperspective out float fixed_value;
void main()
{
    gl_Position = corner();
    a = seed(0).xyz;
    b = seed(1).xyz;
    c = seed(2).xy;
    again = b.zx;
    fixed_value = 0.25;
}
#endif

#ifdef FRAG
layout(location = 0) noperspective in vec3 a;
layout(location = 1) noperspective in vec3 b;
layout(location = 2) noperspective in vec2 c;
layout(location = 3) noperspective in vec2 again;
layout(location = 4) noperspective in float fixed_value;
void main()
{
    colour = vec4(interpolateAtCentroid(a) + 3 * interpolateAtOffset(b, vec2(-0.125)), interpolateAtSample(fixed_value, 1));
    colour.xy += 5 * interpolateAtOffset(c, vec2(0.25, -0.375));
    colour.zw += 7 * interpolateAtSample(again, 2) + 11 * interpolateAtCentroid(c);
}
#endif
