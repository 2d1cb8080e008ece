#version 460
layout(triangles, point_mode) in;
layout(location = 0) in float reach[];
layout(location = 0) out vec3 shade;

void main() {
    gl_Position = vec4(gl_TessCoord, 1);
    gl_PointSize = 1;
    shade = vec3(reach[0], reach[1], reach[2]);
}
