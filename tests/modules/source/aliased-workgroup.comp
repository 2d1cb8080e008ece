#version 460
#extension GL_EXT_shared_memory_block : require
// Workgroup blocks overlay one another, so the store to one feeds the load from the other.
// TARGET: vulkan1.2
// KEEP: Decorate .* Aliased
// KEEP: (?s)OpStore.*OpStore.*OpLoad %uint.*OpStore

layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Result { float real; uint bits; };
shared AsFloat { float as_float; };
shared AsWord { uint as_word; };

void main() {
    as_word = 0u;
    as_float = real;
    bits = as_word;
}
