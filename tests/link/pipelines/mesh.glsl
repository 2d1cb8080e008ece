#version 460
// Data for each vertex and for each primitive are packed apart.
// LOCATIONS: 7 -> 2
// TABLE: known constant
// TABLE: face_unused unread

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#extension GL_EXT_mesh_shader : require
struct Payload { float scale; };

#ifdef TASK
taskPayloadSharedEXT Payload payload;
void main()
{
    payload.scale = 0.75;
    EmitMeshTasksEXT(1, 1, 1);
}
#endif

#ifdef MESH
layout(local_size_x = 4) in;
layout(triangles, max_vertices = 4, max_primitives = 2) out;
taskPayloadSharedEXT Payload payload;
layout(location = 0) out vec2 uv[];
layout(location = 1) out vec4 unused[];
layout(location = 2) out vec2 by_neighbour[];
layout(location = 3) out float known[];
layout(location = 4) perprimitiveEXT out vec2 face[];
layout(location = 5) perprimitiveEXT out vec4 face_unused[];
layout(location = 6) perprimitiveEXT out float face_weight[];
void main()
{
    const uint i = gl_LocalInvocationIndex;
    const vec2 corner = vec2(i & 1, i >> 1);
    SetMeshOutputsEXT(4, 2);
    gl_MeshVerticesEXT[i].gl_Position = vec4((2 * corner - 1) * payload.scale, 0, 1);
    uv[i] = corner;
    unused[i] = corner.xyxy + 1;
    by_neighbour[(i + 1) % 4] = corner;
    known[i] = 0.5;
    if (i < 2) {
        gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2) + i;
        face[i] = corner + 2;
        face_unused[i] = corner.xxxx;
        face_weight[i] = 3 * corner.x + 1;
    }
}
#endif

#ifdef FRAG
layout(location = 0) in vec2 uv;
layout(location = 2) in vec2 by_neighbour;
layout(location = 3) in float known;
layout(location = 4) perprimitiveEXT in vec2 face;
layout(location = 6) perprimitiveEXT in float face_weight;
void main()
{
    colour = vec4(uv + 3 * by_neighbour, face + 5 * vec2(known, face_weight));
}
#endif
