#version 460
// Points keep their size. The output that has no attachment goes, and with it its varying.
// LOCATIONS: 2 -> 1
// TABLE: normal unread
// TOPOLOGY: points
// STATE: {"topology": "points", "polygon_mode": "fill", "attachments": ["rgba", null]}

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out vec3 normal;
layout(location = 1) out vec2 uv;
void main()
{
    gl_Position = vec4(corner().xy / 6, 0, 1);
    gl_PointSize = 3 + gl_VertexIndex;
    normal = seed(0).xyz;
    uv = seed(1).xy;
}
#endif

#ifdef FRAG
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 1) out vec4 second;
void main()
{
    second = vec4(normalize(normal), uv.x);
    colour = vec4(second.w, uv.y, gl_PointCoord);
}
#endif
