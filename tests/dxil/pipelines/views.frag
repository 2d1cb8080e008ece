#version 460
#extension GL_EXT_multiview : require
layout(location = 1) in float same;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(same, gl_ViewIndex, gl_FragCoord.zw); }
