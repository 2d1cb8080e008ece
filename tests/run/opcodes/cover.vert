#version 460
// One triangle that covers the target, and tells each fragment where it is.
layout(location = 0) out vec4 place;

void main() {
    const vec2 CORNERS[3] = vec2[](vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0));
    gl_Position = place = vec4(CORNERS[gl_VertexIndex], 0.0, 1.0);
}
