#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
// The handle that reaches each image operation stays NonUniform when the marked index simplifies
// to a value that has no mark. Debian 12's lavapipe takes one index for many pixels, so here they
// all agree; only the disassembly can show the fault.
#include "fragment.glsl"

vec4 corner(uint tile, uint stride, vec2 place) {
    return textureLod(tiles[nonuniformEXT(tile * stride)], place * 0.5 + 0.25, 0.0);
}

void main() {
    uvec4 item = ITEM;
    uint tile = given[0][0].x % 3u + 1u;
    uint unchanged = 0u;
    vec4 sampled = corner(tile, 1u, vec2(item.xy & 1u));
    if (item.z > item.w)
        sampled += textureLod(tiles[nonuniformEXT(tile | unchanged)], vec2(0.75), 0.0);
    vec4 fetched = texelFetch(tiles[nonuniformEXT(3u - tile)], ivec2(item.zw & 1u), 0);
    answer = vec4(sampled.rg, fetched.ba);
}
