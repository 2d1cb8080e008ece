#version 460
// A task shader, or with COMPUTE its twin, whose payload is a buffer.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
struct Work { uint total; uint8_t levels[32]; uvec3 kept[32]; bool is_full; };
layout(binding = 0) readonly buffer Source { uint words[]; };
#ifdef COMPUTE
layout(scalar, binding = 1) buffer Result { Work work; };
#define EmitMeshTasksEXT(x, y, z) return
#else
#extension GL_EXT_mesh_shader : require
taskPayloadSharedEXT Work work;
#endif
layout(local_size_x = 8, local_size_y = 4) in;

void main()
{
    const uint i = gl_LocalInvocationIndex;
    if (i == 0)
        work.total = 0;
    memoryBarrierBuffer();
    barrier();
    work.levels[i] = uint8_t(words[i]);
    work.kept[31 - i] = uvec3(words[i], i, words[32 + i]);
    atomicAdd(work.total, words[i] & 3);
    if (i == 5)
        work.is_full = words[0] != words[1];
    if (words[0] == words[1])
        EmitMeshTasksEXT(0, 0, 0);
    EmitMeshTasksEXT(words[2] & 7, 2, 3);
}
