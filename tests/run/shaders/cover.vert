#version 460
// One triangle that covers the target.

void main() {
    const vec2 CORNERS[3] = vec2[](vec2(-1.0, -1.0), vec2(5.0, -1.0), vec2(-1.0, 5.0));
    gl_Position = vec4(CORNERS[gl_VertexIndex], 0.0, 1.0);
}
