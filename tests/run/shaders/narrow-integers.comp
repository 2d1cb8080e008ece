#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Small integers wrap, shift, compare and widen at their own width. Each function runs once on
// constants, which the folder sees, and once on data.
#include "compute.glsl"
layout(local_size_x = 64) in;

uint on_bytes(int8_t a, int8_t b) {
    int8_t product = a * b;
    uint8_t halved = uint8_t(a) >> uint8_t(1);
    return pack32(u8vec4(product, a >> int8_t(2), halved, uint8_t(a) < uint8_t(b) ? -a : ~b));
}

uint on_shorts(int16_t a, int16_t b) {
    int16_t difference = a - b;
    return uint(int(min(difference, b))) + (uint(uint16_t(a << 3s)) << 8);
}

void main() {
    uvec4 item = given[SELF];
    answers[SELF].x = on_bytes(int8_t(-100), int8_t(-3));
    answers[SELF].y = on_bytes(int8_t(item.x), int8_t(item.y));
    answers[SELF].z = on_shorts(20000s, -20000s);
    answers[SELF].w = on_shorts(int16_t(item.z), int16_t(item.w));
}
