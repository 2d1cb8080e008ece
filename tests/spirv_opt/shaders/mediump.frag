#version 310 es
precision mediump float;
layout(location = 0) in vec4 color;
layout(location = 1) flat in highp int count;
layout(location = 2) in highp float depth;
layout(location = 0) out vec4 result;

void main()
{
    vec4 sum = color;
    for (highp int i = 0; i < count; i++)
        sum = max(sum * color, sum.wzyx);
    result = sum;
    gl_FragDepth = depth * depth;
}
