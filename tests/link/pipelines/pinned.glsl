#version 460
// What cannot be followed stays where it is, and the rest is packed round it.
// LOCATIONS: 8 -> 6
// TABLE: table[0] pinned: indexed dynamically
// TABLE: beside pinned: shares a location with what is pinned
// TABLE: scattered[0] unread
// TABLE: sized pinned: its extent is not known
// TABLE: a 0.xy
// TABLE: b 0.zw

#extension GL_GOOGLE_include_directive : require
#include "common.h"

layout(constant_id = 0) const int SIZE = 1;
#ifdef VERT
#define IO out
#else
#define IO in
#endif
layout(location = 0) IO vec2 a;
layout(location = 1) IO vec2 table[3];
layout(location = 5) IO vec2 b;
layout(location = 6) IO vec3 lanes;
layout(location = 6, component = 3) IO float beside;
layout(location = 8) IO float sized[SIZE];

#ifdef VERT
layout(location = 4) out float scattered[1];
void main()
{
    gl_Position = corner();
    a = seed(0).xy;
    for (int i = 0; i < 3; i++)
        table[(i + gl_VertexIndex) % 3] = seed(1 + i).xy;
    scattered[gl_InstanceIndex] = 1;
    b = seed(4).xy;
    lanes = seed(5).xyz;
    beside = seed(6).x;
    for (int i = 0; i < SIZE; i++)
        sized[i] = seed(7 + i).x;
}
#endif

#ifdef FRAG
void main()
{
    const int i = int(gl_FragCoord.x) % 3;
    colour = vec4(a + 3 * table[i], b + 5 * vec2(lanes[i], beside)) + 7 * sized[SIZE - 1];
}
#endif
