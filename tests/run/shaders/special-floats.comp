#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
// With SignedZeroInfNanPreserve, identities that hold for ordinary numbers do not apply.
#include "compute.glsl"
layout(local_size_x = 64) in;
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);

// One hexadecimal digit: 1 finite, 2 zero, 4 infinite, plus 8 when negative; 0 for a NaN.
uint kind(float number) {
    uint magnitude = floatBitsToUint(number) << 1;
    if (magnitude > 0xff000000u)
        return 0u;
    uint sign_bit = floatBitsToUint(number) >> 31;
    return 8u * sign_bit + (magnitude == 0u ? 2u : magnitude == 0xff000000u ? 4u : 1u);
}

float affine(float number, float scale, float offset) { return number * scale + offset; }

void main() {
    float a = uintBitsToFloat(given[SELF].x), b = uintBitsToFloat(given[SELF].y);
    float nothing = 0.0;
    answers[SELF].x = kind(a - a) | kind(-(a - b)) << 4;
    answers[SELF].y = uint(a >= a) | uint(!(a > b)) << 1 | uint(a <= b) << 2 | uint(b != b) << 3;
    answers[SELF].z = uint(isnan(a)) | uint(isinf(a)) << 1;
    answers[SELF].w = kind(affine(a, nothing, nothing)) | kind(nothing - a) << 4;
}
