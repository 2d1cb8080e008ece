#version 460
// 16-bit lanes are packed with their own kind.
// LOCATIONS: 6 -> 4, 2 -> 2
// TABLE: known constant
// WIDENED: yes

#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
layout(location = 0) out f16vec3 a;
layout(location = 1) out float full;
layout(location = 2) out float16_t b;
layout(location = 3) out i16vec2 c;
layout(location = 4) out float16_t known;
layout(location = 5) out uint16_t d;
void main()
{
    gl_Position = corner();
    a = f16vec3(seed(0).xyz) * 2.0hf;
    full = seed(1).x;
    b = float16_t(seed(2).x);
    c = i16vec2(seed(3).xy * -100) + 1s;
    known = 0.5hf;
    d = uint16_t(seed(4).x * 100);
}
#endif

#ifdef GEOM
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in f16vec3 a[];
layout(location = 1) in float full[];
layout(location = 2) in float16_t b[];
layout(location = 3) in i16vec2 c[];
layout(location = 4) in float16_t known[];
layout(location = 5) in uint16_t d[];
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        first = vec4(a[i] * known[i], full[i]);
        second = vec4(b[i], c[i] + 1s, d[i]);
        EmitVertex();
    }
}
#endif

#ifdef FRAG
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
void main()
{
    colour = first + 3 * second;
}
#endif
