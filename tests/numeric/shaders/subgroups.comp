#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
// Carries between words, scans' identities, and invocations that sit out.
layout(local_size_x = 16) in;
layout(binding = 0, std430) readonly buffer Given { uint words[32]; } given;
layout(binding = 1, std430) buffer Results { int64_t wide[16][10]; double real[16][3]; int narrow[16][3]; } results;

void main()
{
    uint i = gl_LocalInvocationIndex;
    int64_t value = int64_t(given.words[i] * 0x9e3779b9u) << 32 | int64_t(~given.words[i + 16]);
    results.wide[i][0] = subgroupShuffleXor(value, 1);
    results.wide[i][1] = subgroupClusteredMax(value, 4);
    if (i % 3 == 1)
        return;
    results.wide[i][2] = subgroupAdd(value);
    results.wide[i][3] = subgroupExclusiveAdd(i64vec2(1, value)).y;
    results.wide[i][4] = subgroupInclusiveMul(value | 1);
    results.wide[i][5] = subgroupExclusiveMin(value);
    results.wide[i][6] = int64_t(subgroupInclusiveMax(uint64_t(value)));
    results.wide[i][7] = subgroupXor(value);
    results.wide[i][8] = int64_t(subgroupAllEqual(i64vec2(7, int64_t(i / 8) << 40)));
    results.wide[i][9] = int64_t(subgroupAllEqual(i < 2 ? -0.0lf : 0.0lf));
    results.real[i][0] = subgroupInclusiveAdd(double(value >> 40));
    results.real[i][1] = subgroupMin(double(value));
    results.real[i][2] = subgroupExclusiveMul(double(i + 1));
    results.narrow[i][0] = subgroupExclusiveMin(int8_t(value));
    results.narrow[i][1] = subgroupExclusiveMax(int8_t(value));
    results.narrow[i][2] = subgroupAdd(uint8_t(value));
}
