#version 460
// The usual shape: the first invocation sets the levels, and each copies its control point.
layout(vertices = 4) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 normals[];
layout(location = 1) out float unread[];

void main() {
    if (gl_InvocationID == 0) {
        for (int i = 0; i < 4; i++)
            gl_TessLevelOuter[i] = distance(gl_in[i].gl_Position, gl_in[(i + 1) % 4].gl_Position);
        gl_TessLevelInner[0] = mix(gl_TessLevelOuter[0], gl_TessLevelOuter[3], 0.5);
        gl_TessLevelInner[1] = mix(gl_TessLevelOuter[2], gl_TessLevelOuter[1], 0.5);
    }
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    normals[gl_InvocationID] = normal[gl_InvocationID];
    unread[gl_InvocationID] = normals[gl_InvocationID].x + gl_PrimitiveID;
}
