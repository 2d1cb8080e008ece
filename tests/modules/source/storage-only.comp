#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// Without the arithmetic capabilities, narrow types may only be loaded, stored and converted.
// So no conversion here may fold to a narrow constant, and no narrow value may become a phi.
// TARGET: vulkan1.2
// KEEP: OpFConvert %half
// KEEP: OpSConvert %short
// KEEP: OpUConvert %uchar

layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Packed {
    f16vec4 halves[2];
    float16_t weight;
    int16_t signed16;
    uint8_t bytes[4];
    uint choice;
};

float quarter() { return 0.25; }
int minus_nine() { return -9; }
uint many() { return 300u; }

void main() {
    weight = float16_t(quarter());
    signed16 = int16_t(minus_nine());
    bytes[0] = uint8_t(many());
    if (choice > 0u)
        halves[0] = halves[1];
    else
        halves[0] = f16vec4(vec4(quarter()));
    bytes[1] = uint8_t(uint(bytes[2]) + uint(vec4(halves[0]).y));
}
