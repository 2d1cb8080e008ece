#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Doubles in the operations that are made of others, and wide specialisation expressions.
layout(local_size_x = 2) in;
layout(constant_id = 0) const uint stride = 70000;
const uint64_t long_stride = uint64_t(stride) * uint64_t(stride);
layout(binding = 0, std430) readonly buffer Given { dvec3 a, b; dmat2 matrix; } given;
layout(binding = 1, std430) buffer Results { dvec3 vectors[2][5]; dmat2 matrices[2]; uvec2 words[2]; uint64_t wide[2]; } results;

void main()
{
    uint i = gl_LocalInvocationIndex;
    dvec3 a = given.a + i, b = given.b, whole;
    results.vectors[i][0] = cross(a, b) * dot(a, b);
    results.vectors[i][1] = normalize(a) + length(b);
    results.vectors[i][2] = smoothstep(-100.0lf, 100.0lf, a) + step(a, b) + sign(a);
    results.vectors[i][3] = modf(a * 3, whole) + 2 * whole;
    results.vectors[i][4] = clamp(reflect(a, b), -4, 4) + fract(b) + mod(a, 0.75lf);
    results.matrices[i] = given.matrix * given.matrix + outerProduct(a.xy, b.zy);
    results.words[i] = unpackDouble2x32(packDouble2x32(uvec2(i, 0x40000000)) + 1);
    results.wide[i] = long_stride * (i + 1) + uint(long_stride >> 20);
}
