#version 460
#extension GL_GOOGLE_include_directive : require
// Operations that look at neighbouring pixels stay where all of them run, though each has its
// only use where few do.
#include "fragment.glsl"

float edge_strength(float depth) { return fwidthFine(depth); }

void main() {
    uvec4 item = ITEM;
    // A column's part plus a row's, since Debian 12's lavapipe has only coarse derivatives.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = float(pixel.x * pixel.x * 5 - pixel.y * pixel.y * pixel.y);
    float edge = edge_strength(depth);
    vec2 skew = vec2(dFdyFine(depth * 2.0), dFdxFine(depth + gl_FragCoord.x));
    vec4 paint = texture(tiles[1], gl_FragCoord.xy / 8.0);

    answer = vec4(-1.0);
    switch (item.y % 3u) {
    case 0u: answer.x = edge; return;
    case 1u: answer.yz = skew; break;
    }
    if (item.z > item.w)
        answer.w = paint.g;
}
