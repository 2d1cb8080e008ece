#version 460
// Deadness and constants cross all four stages. Invocations share the control stage's outputs.
// LOCATIONS: 4 -> 1, 9 -> 3, 4 -> 2
// TABLE: dies_late unread
// TABLE: known constant
// TABLE: ends_known constant
// TOPOLOGY: patches

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out vec3 a;
layout(location = 1) out vec4 dies_late;
layout(location = 2) out float known;
layout(location = 3) out int id;
void main()
{
    gl_Position = corner();
    a = seed(0).xyz;
    dies_late = seed(1);
    known = 0.5;
    id = 3 - 2 * gl_VertexIndex;
}
#endif

#ifdef TESC
layout(vertices = 4) out;
layout(location = 0) in vec3 a[];
layout(location = 1) in vec4 dies_late[];
layout(location = 2) in float known[];
layout(location = 3) in int id[];
layout(location = 0) out vec3 b[];
layout(location = 1) out vec4 dying[];
layout(location = 2) out float still_known[];
layout(location = 3) out float read_back[];
layout(location = 4) out int ids[];
layout(location = 5) out float serves_the_dead[];
layout(location = 6) patch out vec2 centre;
layout(location = 7) patch out vec2 by_two;
layout(location = 8) patch out float dead;
void main()
{
    const int from = gl_InvocationID % 3;
    gl_out[gl_InvocationID].gl_Position = gl_in[from].gl_Position;
    b[gl_InvocationID] = a[from];
    dying[gl_InvocationID] = dies_late[from];
    still_known[gl_InvocationID] = known[from] * 4;
    read_back[gl_InvocationID] = a[from].x * a[from].y;
    ids[gl_InvocationID] = id[from];
    serves_the_dead[gl_InvocationID] = dies_late[from].x;
    barrier();
    if (gl_InvocationID == 0) {
        centre = vec2(read_back[1], read_back[2]);
        by_two.x = a[0].z;
        dead = serves_the_dead[1];
        gl_TessLevelOuter = float[](2, 2, 2, 2);
        gl_TessLevelInner = float[](2, 2);
    } else if (gl_InvocationID == 1) {
        by_two.y = a[1].z;
    }
}
#endif

#ifdef TESE
layout(triangles, equal_spacing, ccw) in;
layout(location = 0) in vec3 b[];
layout(location = 1) in vec4 dying[];
layout(location = 2) in float still_known[];
layout(location = 4) in int ids[];
layout(location = 6) patch in vec2 centre;
layout(location = 7) patch in vec2 by_two;
layout(location = 0) out vec3 c;
layout(location = 1) out vec4 nearly_dead;
layout(location = 2) out float ends_known;
layout(location = 3) out vec4 from_patch;
#define BLEND(v, member) (gl_TessCoord.x * v[0] member + gl_TessCoord.y * v[1] member + gl_TessCoord.z * v[2] member)
void main()
{
    gl_Position = BLEND(gl_in, .gl_Position);
    c = BLEND(b, .xyz) + ids[1];
    nearly_dead = BLEND(dying, .xyzw);
    ends_known = still_known[1] + gl_PatchVerticesIn;
    from_patch = vec4(centre, by_two);
}
#endif

#ifdef FRAG
layout(location = 0) in vec3 c;
layout(location = 2) in float ends_known;
layout(location = 3) in vec4 from_patch;
void main()
{
    colour = vec4(c, ends_known) + 3 * from_patch;
}
#endif
