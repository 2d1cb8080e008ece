#version 460
// What transform feedback captures stays, read or not.
// LOCATIONS: 5 -> 3
// TABLE: captured pinned: transform feedback
// TABLE: also_read pinned: transform feedback
// TABLE: unused unread
// STATE: {"topology": "triangles", "polygon_mode": "fill"}
// CAPTURES: yes

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(xfb_buffer = 0, xfb_stride = 24) out;
out gl_PerVertex { vec4 gl_Position; layout(xfb_offset = 20) float gl_PointSize; };
layout(location = 0) out vec2 a;
layout(location = 1, xfb_offset = 0) out vec3 captured;
layout(location = 2) out vec4 unused;
layout(location = 3, xfb_offset = 12) out vec2 also_read;
layout(location = 4) out vec2 b;
void main()
{
    gl_Position = corner();
    gl_PointSize = seed(5).x;
    a = seed(0).xy;
    captured = seed(1).xyz;
    unused = seed(2);
    also_read = vec2(seed(3).x, 0.5);
    b = seed(4).xy;
}
#endif

#ifdef FRAG
layout(location = 0) in vec2 a;
layout(location = 3) in vec2 also_read;
layout(location = 4) in vec2 b;
void main()
{
    colour = vec4(a + 3 * also_read, b);
}
#endif
