#version 460
// Instances, adjacency, two strips, and the built-ins that only this stage writes.
layout(triangles_adjacency, invocations = 3) in;
layout(triangle_strip, max_vertices = 6) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 shade;
out float gl_ClipDistance[1];

void main() {
    for (int strip = 0; strip < 2; strip++) {
        for (int i = strip; i < 6; i += 2) {
            gl_Position = gl_in[i].gl_Position + gl_InvocationID;
            gl_ClipDistance[0] = normal[5 - i].z;
            gl_Layer = gl_InvocationID;
            gl_PrimitiveID = 2 * gl_PrimitiveIDIn + strip;
            shade = normal[i];
            EmitVertex();
        }
        EndPrimitive();
    }
}
