#version 460
layout(quads, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 normals[];
layout(location = 1) in float unread[];
layout(location = 0) out vec3 shade;

void main() {
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x);
    vec4 far = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, gl_TessCoord.x);
    gl_Position = mix(near, far, gl_TessCoord.y);
    shade = normals[gl_PrimitiveID % gl_PatchVerticesIn] * gl_TessLevelInner[1] + gl_TessCoord.z;
}
