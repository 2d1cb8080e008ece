#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
// Matrices sized by a specialisation constant, carried round a loop and indexed.
// TARGET: vulkan1.3
// NEWER: SPV_KHR_cooperative_matrix
// KEEP: OpCooperativeMatrixMulAddKHR
// KEEP: OpCooperativeMatrixLengthKHR
// KEEP: OpMatrixTimesScalar

layout(local_size_x = 32) in;
layout(constant_id = 0) const uint SIDE = 16u;
layout(set = 0, binding = 0, std430) readonly buffer Factors { float16_t factors[]; };
layout(set = 0, binding = 1, std430) buffer Product { uint steps; float product[]; };
#define Sum coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>

void main() {
    Sum sums[2];
    sums[0] = Sum(0.0);
    sums[1] = Sum(1.0);
    for (uint k = 0u; k < steps; ++k) {
        coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseA> left;
        coopmat<float16_t, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB> right;
        coopMatLoad(left, factors, k * SIDE, SIDE, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(right, factors, k, SIDE, gl_CooperativeMatrixLayoutColumnMajor);
        sums[0] = coopMatMulAdd(left, right, sums[0]);
    }
    sums[1][1] = 3.0;
    for (int k = 0; k < sums[0].length(); ++k)
        sums[0][k] = max(sums[0][k], sums[1][0]);
    Sum result = sums[0] * 0.5 + sums[1] + Sum(float(steps));
    coopMatStore(result, product, 0u, SIDE, gl_CooperativeMatrixLayoutRowMajor);
}
