#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Narrow numbers in buffers, locals, shared memory, indices, selectors and casts.
layout(local_size_x = 4) in;
struct Block { float16_t scale; int8_t values[4]; u16vec2 pair; f16mat2 matrix; };
layout(binding = 0, std430) readonly buffer Given { Block blocks[4]; uint words[4]; uint64_t wide; } given;
layout(binding = 1, std430) buffer Results { Block blocks[4]; uvec4 words[4]; f16vec4 halves[4]; uint64_t wide[4]; } results;
shared int16_t sums[4];

int8_t twice(int8_t value) { return value + value; }

void main()
{
    uint i = gl_LocalInvocationIndex, word = given.words[i];
    Block block = given.blocks[i];
    block.values[uint8_t(word) & uint8_t(3)] = twice(block.values[1]) / int8_t(3);
    sums[i] = int16_t(block.values[0]) * int16_t(block.pair.y);
    barrier();
    switch (int(sums[3 - i] >> 14)) {
    case -1: block.pair = unpack16(word); break;
    case 0: block.pair = u16vec2(unpack8(word).wy); break;
    }
    block.matrix = transpose(block.matrix) * block.scale;
    results.blocks[i] = block;
    results.words[i] = uvec4(pack32(u8vec4(unpack8(block.pair.x), unpack8(block.pair.y)).wzyx),
                             packFloat2x16(f16vec2(i, -2.5)), float16BitsToUint16(float16_t(i)), sums[i]);
    float16_t whole;
    precise float16_t part = modf(block.scale * 7.3hf, whole);
    results.halves[i] = f16vec4(unpackFloat2x16(word & 0x3fff3fff), part, whole);
    results.wide[i] = pack64(unpack16(given.wide).yzwx + uint16_t(word));
}
