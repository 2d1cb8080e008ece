#version 460
// Clip and cull distances stay, though the varying that they came from goes.
// LOCATIONS: 2 -> 1
// TABLE: plane unread
// VERTICES: 6
// STATE: {"topology": "triangles", "polygon_mode": "fill"}

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; float gl_CullDistance[1]; };
layout(location = 0) out vec2 plane;
layout(location = 1) out vec2 uv;
void main()
{
    gl_Position = corner();
    gl_PointSize = 1;
    plane = vec2(0.6, 0.7) - gl_Position.xy / gl_Position.w;
    gl_ClipDistance[0] = plane.x;
    gl_ClipDistance[1] = plane.y;
    gl_CullDistance[0] = gl_VertexIndex < 3 ? 1 : -1;
    uv = seed(0).xy;
}
#endif

#ifdef FRAG
in float gl_ClipDistance[2];
layout(location = 1) in vec2 uv;
void main()
{
    colour = vec4(uv, gl_ClipDistance[1], 1);
}
#endif
