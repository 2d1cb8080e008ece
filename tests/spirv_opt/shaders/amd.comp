// With CORE defined, this computes the same as the AMD extensions' specifications say.
#version 450
#extension GL_ARB_gpu_shader_int64 : require
#ifdef CORE
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#else
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#endif
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint given[4]; uint found[4][7]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    uint x = given[i];
#ifdef CORE
    found[i][0] = given[3 - i];
    found[i][1] = given[((i & 1) | 2) ^ 1];
    found[i][2] = i == 2 ? 7 : x;
    found[i][3] = bitCount(5u & ((1u << i) - 1));
    found[i][4] = given[0] + given[1] + given[2] + given[3];
    found[i][5] = x + 9 + i - min(x, min(9u, i)) - max(x, max(9u, i));
    if (i != 0)
        found[i][6] = i == 3 ? 0 : given[3 - i];
#else
    found[i][0] = swizzleInvocationsAMD(x, uvec4(3, 2, 1, 0));
    found[i][1] = swizzleInvocationsMaskedAMD(x, uvec3(1, 2, 1));
    found[i][2] = writeInvocationAMD(x, 7u, 2u);
    found[i][3] = mbcntAMD(5ul);
    found[i][4] = addInvocationsNonUniformAMD(x);
    found[i][5] = mid3(x, 9u, i);
    if (i != 0)
        found[i][6] = swizzleInvocationsAMD(x, uvec4(3, 2, 1, 0));
#endif
}
