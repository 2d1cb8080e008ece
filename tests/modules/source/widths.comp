#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Arithmetic, constants and a switch at every width.
// TARGET: vulkan1.2
// KEEP: OpIMul %char
// KEEP: OpIMul %ushort
// KEEP: OpIMul %long
// KEEP: OpFMul %half
// KEEP: OpFMul %double

layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Numbers {
    double real;
    int64_t wide;
    f16vec2 halves;
    uint16_t unsigned16;
    int16_t signed16;
    int8_t signed8;
    uint8_t unsigned8;
};

int16_t negated(int16_t value) { return -value; }

void main() {
    signed8 *= int8_t(-3);
    unsigned16 *= 65533us;
    wide *= -0x123456789l;
    halves.x *= 1.5hf;
    real *= 1.0e-300lf;
    switch (int(signed16)) {
    case -32768: unsigned8 = uint8_t(negated(-200s)); break;
    case -1: halves = f16vec2(unpack16(uint(wide >> 32))); break;
    }
}
