#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
// Records of 9 and 6 bytes, so that each invocation shares words with its neighbours.
layout(local_size_x = 64) in;
struct Record { u8vec4 head; uint8_t middle; u8vec3 tail; uint8_t last; };
layout(scalar, binding = 0) readonly buffer Records { Record records[]; };
layout(scalar, binding = 0) readonly buffer Triples { u16vec3 triples[]; };
layout(scalar, binding = 1) writeonly buffer Result {
    Record reversed[64];
    layout(offset = 640) u16vec3 mirrored[64];
};
shared u16vec3 passed[64];

void main()
{
    const uint i = gl_LocalInvocationIndex;
    reversed[i].head = u8vec4(records[i].last, records[i].tail.zyx);
    reversed[i].tail = records[i].head.wzy;
    reversed[i].last = records[i].head.x;
    passed[i] = triples[i];
    barrier();
    mirrored[i] = passed[63 - i];
}
