#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Far { uint words[]; };
layout(set = 1, binding = 0) buffer Data { Far far; uint64_t wide; double real; vec4 items[]; } data;
layout(set = 1, binding = 2, r32ui) uniform uimage2D counts;
layout(constant_id = 0) const int SLOTS = 6;
layout(constant_id = 1) const float SCALE = 2;
layout(constant_id = 2) const bool IS_FAR = true;
shared vec4 tile[8];

void main()
{
    uint i = gl_GlobalInvocationID.x;
    float local[SLOTS];
    local[i] = float(float16_t(data.items[i + 3].x) * 2.0hf);
    tile[gl_LocalInvocationIndex][i & 3] = local[i + 1];
    barrier();
    if (IS_FAR)
        data.far.words[i + 5] = uint(int16_t(tile[i].y) >> 2) + uint(data.wide * i >> 7);
    data.real = floor(data.real) * SCALE;
    imageAtomicAdd(counts, ivec2(i & 1), i);
}
