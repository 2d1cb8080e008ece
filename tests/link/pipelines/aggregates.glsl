#version 460
// Arrays, matrices, structs and blocks come apart, even if they are loaded and stored whole.
// LOCATIONS: 14 -> 7
// TABLE: weights[1] unread
// TABLE: block.skipped unread

#extension GL_GOOGLE_include_directive : require
#include "common.h"

struct Surface { vec3 normal; float gloss[2]; };
#ifdef VERT
#define IO out
#else
#define IO in
#endif
layout(location = 0) IO float weights[3];
layout(location = 3) IO mat3 basis;
layout(location = 6) IO Surface surface;
IO Block {
    layout(location = 12) vec2 uv;
    layout(location = 10) flat int id;
    layout(location = 13) vec4 skipped;
    layout(location = 14) mat2 turn;
} block;

#ifdef VERT
void main()
{
    gl_Position = corner();
    weights = float[](seed(0).x, seed(0).y, seed(0).z);
    basis = mat3(seed(1).xyz, seed(2).xyz, seed(3).xyz);
    surface = Surface(seed(4).xyz, float[](seed(5).x, seed(5).y));
    block.uv = seed(6).xy;
    block.id = 5 + gl_VertexIndex;
    block.skipped = seed(7);
    block.turn = mat2(seed(8));
}
#endif

#ifdef FRAG
vec3 shade(Surface whole)
{
    return basis * whole.normal * whole.gloss[1];
}

void main()
{
    colour = vec4(shade(surface), weights[0] + 3 * weights[2]);
    colour.xy += block.turn * block.uv * block.id;
}
#endif
