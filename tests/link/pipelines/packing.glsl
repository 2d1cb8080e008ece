#version 460
// Five vectors of three and a scalar fit four locations. Unread components and outputs go.
// LOCATIONS: 7 -> 4
// TABLE: unused unread
// TABLE: partly x: unread, y: 0.w, zw: unread
// TABLE: e x: 1.w, y: 2.w, z: 3.w

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out vec3 a;
layout(location = 2) out vec3 b;
layout(location = 3) out vec4 unused;
layout(location = 4) out vec3 c;
layout(location = 5) out vec3 d;
layout(location = 6) out vec4 partly;
layout(location = 9) out vec3 e;
void main()
{
    gl_Position = corner();
    a = seed(0).xyz;
    b = seed(1).xyz;
    unused = sin(seed(2));
    c = a * seed(3).xyz; // An output is read back.
    d = seed(4).xyz;
    partly = seed(5);
    e = seed(6).xyz;
    if (gl_VertexIndex == 1)
        return;
    d.y = 3;
}
#endif

#ifdef FRAG
layout(location = 0) in vec3 a;
layout(location = 2) in vec3 b;
layout(location = 3) in vec4 unused;
layout(location = 4) in vec3 c;
layout(location = 5) in vec3 d;
layout(location = 6) in vec4 partly;
layout(location = 9) in vec3 e;
void main()
{
    colour = vec4(a + 2 * b + 3 * c + 5 * d + 7 * e, (partly * partly).y);
}
#endif
