#version 460
#extension GL_ARB_shader_viewport_layer_array : require
// The next stage skips locations and components, and reads none of the built-ins.
layout(location = 2) in vec4 at;
layout(location = 0) out vec4 unread;
layout(location = 3) out vec2 low;
layout(location = 3, component = 2) out vec2 high;
layout(location = 4) flat out int number;
layout(location = 6) out mat3 frame;
layout(location = 20) out float unwritten;
out float gl_ClipDistance[5];
out float gl_CullDistance[2];

void main() {
    gl_Position = unread = at;
    low = at.xy;
    high = at.zw;
    number = gl_VertexIndex;
    frame = mat3(at.x);
    for (int i = 0; i < 5; i++)
        gl_ClipDistance[i] = at.x - i;
    gl_CullDistance = float[](at.y, at.z);
    gl_Layer = gl_InstanceIndex;
    gl_ViewportIndex = 1;
}
