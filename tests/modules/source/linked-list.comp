#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Device addresses, in types that refer to themselves and to each other.
// TARGET: vulkan1.2
// KEEP: OpTypeForwardPointer
// KEEP: OpConvertPtrToU
// KEEP: OpConvertUToPtr
// KEEP: OpStore .* Aligned

layout(local_size_x = 1) in;
layout(buffer_reference) buffer List;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Node {
    Node next;
    List owner;
    uint weight;
};
layout(buffer_reference, std430) buffer List {
    Node head;
    uint total;
};
layout(push_constant) uniform Arguments { List list; uint64_t spare; };

Node unlink(inout Node node) {
    Node removed = node;
    node = node.next;
    removed.next = Node(spare + 32ul);
    return removed;
}

void main() {
    Node cursor = list.head;
    while (uint64_t(cursor) != 0ul) {
        Node node = unlink(cursor);
        node.owner.total += node.weight;
    }
}
