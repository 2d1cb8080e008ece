#version 460
// Each way to interpolate has its own locations. Flat floats and integers share theirs.
// LOCATIONS: 9 -> 5
// SAMPLES: 4

#extension GL_GOOGLE_include_directive : require
#include "common.h"

#ifdef VERT
#define IO out
#else
#define IO in
#endif
layout(location = 0) IO vec2 smooth_a;
layout(location = 1) noperspective IO vec2 linear_a;
layout(location = 2) flat IO float flat_float;
layout(location = 3) centroid IO vec2 inside;
layout(location = 4) IO vec2 smooth_b;
layout(location = 5) flat IO ivec2 flat_ints;
layout(location = 6) noperspective IO float linear_b;
layout(location = 7) sample IO float each;
layout(location = 8) flat IO uint flat_bits;

#ifdef VERT
void main()
{
    gl_Position = corner();
    smooth_a = seed(0).xy;
    linear_a = smooth_a; // No duplicate, since it is interpolated otherwise.
    flat_float = seed(1).x;
    inside = seed(2).xy;
    smooth_b = seed(3).xy;
    flat_ints = ivec2(-100 * seed(4).xy);
    linear_b = seed(5).x;
    each = seed(6).x;
    flat_bits = 0x7f800001u + gl_VertexIndex; // A signalling NaN, if it were held as a float.
}
#endif

#ifdef FRAG
void main()
{
    colour = vec4(smooth_a + 3 * linear_a + 5 * inside, smooth_b + vec2(flat_ints));
    colour += vec4(flat_float, linear_b, each * each * 9, flat_bits - 0x7f800000u);
}
#endif
