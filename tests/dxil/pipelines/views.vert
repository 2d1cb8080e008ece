#version 460
#extension GL_EXT_multiview : require
// The view decides one output through data, one through a branch, and one not at all.
layout(location = 0) in vec4 at;
layout(location = 1) in float weight;
layout(location = 0) out float side;
layout(location = 1) out float same;

void main() {
    gl_Position = at + gl_ViewIndex;
    float sum = 0;
    for (int i = 0; i < 100; i++) {
        if (i > gl_ViewIndex)
            break;
        sum += 1.5;
    }
    side = sum;
    same = weight;
}
