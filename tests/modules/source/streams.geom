#version 450
// Each emitted vertex reads the outputs, so no store to them is dead.
// TARGET: vulkan1.0
// KEEP: (?s)OpStore %age.*OpEmitStreamVertex.*OpStore %age.*OpEmitStreamVertex
// KEEP: OpEndStreamPrimitive
// KEEP: Decorate .* Stream 1

layout(points, invocations = 2) in;
layout(points, max_vertices = 3) out;
layout(location = 0, stream = 1) out float age;

void main() {
    gl_Position = gl_in[0].gl_Position;
    EmitStreamVertex(0);
    age = 1.0;
    EmitStreamVertex(1);
    age = 1.0;
    EmitStreamVertex(1);
    EndStreamPrimitive(1);
}
