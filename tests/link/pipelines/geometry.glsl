#version 460
// An output is constant or a duplicate only if it is so for every vertex that is emitted.
// LOCATIONS: 3 -> 1, 6 -> 2
// TABLE: always constant
// TABLE: twin duplicate
// TABLE: data.dies unread

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out Data { vec2 uv; vec4 dies; float weight; } data;
void main()
{
    gl_Position = corner();
    data.uv = seed(0).xy;
    data.dies = seed(1);
    data.weight = seed(2).x;
}
#endif

#ifdef GEOM
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in Data { vec2 uv; vec4 dies; float weight; } data[];
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 dead;
layout(location = 2) out float always;
layout(location = 3) out float last_differs;
layout(location = 4) out vec2 twin;
layout(location = 5) out vec2 half_twin;
void emit(int i, float constant, vec2 other)
{
    gl_Position = gl_in[i].gl_Position;
    uv = data[i].uv;
    dead = data[i].dies;
    always = 0.5;
    last_differs = constant;
    twin = uv.yx;
    half_twin = other;
    EmitVertex();
}

void main()
{
    for (int i = 0; i < 2; i++)
        emit(i, 1, data[i].uv);
    emit(2, 2, vec2(data[2].weight, data[0].weight));
}
#endif

#ifdef FRAG
layout(location = 0) in vec2 uv;
layout(location = 2) in float always;
layout(location = 3) in float last_differs;
layout(location = 4) in vec2 twin;
layout(location = 5) in vec2 half_twin;
void main()
{
    colour = vec4(uv + 3 * twin, half_twin + 5 * vec2(always, last_differs)) + gl_ViewportIndex;
}
#endif
