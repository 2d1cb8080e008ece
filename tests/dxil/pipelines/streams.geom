#version 460
// Two streams, both captured.
layout(lines) in;
layout(points, max_vertices = 3) out;
layout(location = 1) in float weight[];
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 16) out vec3 shade;
layout(location = 1, stream = 2, xfb_buffer = 1, xfb_offset = 0, xfb_stride = 8) out ivec2 spare;

void main() {
    for (int i = 0; i < 2; i++) {
        gl_Position = gl_in[i].gl_Position;
        shade = vec3(weight[i]);
        EmitStreamVertex(0);
    }
    spare = ivec2(gl_PrimitiveIDIn, weight[0] < weight[1]);
    EmitStreamVertex(2);
    EndStreamPrimitive(2);
}
