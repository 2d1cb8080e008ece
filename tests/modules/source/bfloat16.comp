#version 460
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// bfloat16 and IEEE half are different types of one width.
// TARGET: vulkan1.3
// NEWER: SPV_KHR_bfloat16
// KEEP: OpTypeFloat 16 BFloat16KHR
// KEEP: OpTypeFloat 16$
// KEEP: OpDot

layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Numbers {
    bf16vec2 weights;
    bfloat16_t brain;
    float16_t ieee;
    float wide;
};

float third() { return 1.0 / 3.0; }

void main() {
    wide = float(dot(weights, bf16vec2(brain, bfloat16_t(2.5))));
    brain = bfloat16_t(third());
    ieee = float16_t(third());
}
