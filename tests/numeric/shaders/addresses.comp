#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
// Addresses as numbers, and a recursive type that holds wide and narrow members.
layout(local_size_x = 2) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Node { Node next; u64vec2 pair; f16vec2 halves; uint8_t bytes[4]; };
layout(buffer_reference, std430) buffer Words { uint words[]; };
layout(push_constant) uniform Pushed { Node first; Words words; } pushed;
layout(binding = 1, std430) buffer Results { uint64_t sums[2]; } results;

void main()
{
    uint i = gl_LocalInvocationIndex;
    Node node = pushed.first.next;
    Words later = Words(uint64_t(pushed.words) + 16 * i);
    results.sums[i] = node.pair[i] + later.words[1] + node.bytes[i] + uint(abs(clamp(node.halves.y, -9.0hf, 9.0hf)));
}
