#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Each value here has a shorter form that SPIRV-Cross cannot spell in GLSL.
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uvec2 words; uint size; int64_t wide; };

void main() {
    size = gl_WorkGroupSize.x * words.x;
    wide = int64_t(packUint2x32(words));
}
