#version 460
// A 64-bit lane takes two components, and shares no location with a narrower one.
// LOCATIONS: 7 -> 4
// TABLE: three x: 1.x, y: unread, z: 1.z

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
#define IO out
#else
#define IO in
#endif
layout(location = 0) flat IO double one;
layout(location = 1) flat IO dvec3 three;
layout(location = 3) flat IO float narrow;
layout(location = 4) flat IO dvec2 two;
layout(location = 5) flat IO double known;
layout(location = 6) flat IO double last;

#ifdef VERT
void main()
{
    gl_Position = corner();
    one = double(seed(0).x) / 3;
    three = dvec3(seed(1).xyz) / 7;
    narrow = seed(2).x;
    two = dvec2(seed(3).xy) / 11;
    known = 0.1lf;
    last = double(seed(4).x) / 13;
}
#endif

#ifdef FRAG
// Shows the low half of the bits too.
float low(double x)
{
    return float(x + fract(x * 67108864.0lf));
}

void main()
{
    colour = vec4(low(one) + narrow, low(three.x) + 3 * low(three.z), low(two.x) + 3 * low(two.y),
                  low(known) + 3 * low(last)) * gl_FragCoord.x;
}
#endif
