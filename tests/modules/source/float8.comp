#version 460
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Both 8-bit float formats, and a saturating conversion beside a plain one.
// TARGET: vulkan1.3
// NEWER: SPV_EXT_float8
// KEEP: OpTypeFloat 8 Float8E4M3EXT
// KEEP: OpTypeFloat 8 Float8E5M2EXT
// KEEP: SaturatedToLargestFloat8NormalConversionEXT
// KEEP: (?s)OpFConvert %fp8e4m3.*OpFConvert %fp8e4m3

layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Numbers {
    float wide;
    floate4m3_t plain;
    floate4m3_t clamped;
    floate5m2_t coarse;
};

void main() {
    float value = wide + float(coarse);
    floate4m3_t saturated;
    saturatedConvertEXT(saturated, value);
    clamped = saturated;
    plain = floate4m3_t(value);
    coarse = floate5m2_t(1.5);
}
