#version 460
// A mesh shader, or with COMPUTE its twin, whose payload and outputs are buffers.
#extension GL_EXT_scalar_block_layout : require
struct Work { uint shift; uvec3 seeds[16]; };
#ifdef COMPUTE
struct Element { uvec4 colour; uint spare; uvec2 tag; uint padding; uvec4 corners; };
layout(scalar, binding = 0) readonly buffer Source { Work work; };
layout(scalar, binding = 1) buffer Result { uvec4 counts; Element elements[16]; };
#define SetMeshOutputsEXT(vertices, primitives) counts.xy = uvec2(vertices, primitives)
#define OUTPUT(name, i) elements[i].name
#else
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 16, max_primitives = 5) out;
taskPayloadSharedEXT Work work;
layout(location = 0) out flat uvec4 colour[];
layout(location = 1, component = 1) perprimitiveEXT out flat uvec2 tag[];
#define corners gl_PrimitiveTriangleIndicesEXT
#define OUTPUT(name, i) name[i]
#endif
layout(local_size_x = 16) in;

void main()
{
    const uint i = gl_LocalInvocationIndex;
    SetMeshOutputsEXT(16, 5);
    for (uint k = 0; k < 4; k++)
        OUTPUT(colour, (i + k) % 16)[(k + work.shift) % 4] = work.seeds[i][k % 3] + k;
    if (i == 15)
        return;
    OUTPUT(corners, i / 3)[i % 3] = work.seeds[i].y % 16;
    if (i < 5)
        OUTPUT(tag, 4 - i) = work.seeds[i].zx;
}
