#version 460
#extension GL_GOOGLE_include_directive : require
// An input at other places in its pixel. The values are small binary fractions.
#include "../shaders/fragment.glsl"
layout(location = 0) in vec4 place;

void main() {
    uvec4 item = ITEM;
    vec2 offset = vec2(item.xy & 7u) / 8.0 - 0.5;
    answer.x = interpolateAtCentroid(place).y + place.x * 64.0;
    answer.y = interpolateAtSample(place.x, 0);
    answer.zw = interpolateAtOffset(place, offset).yx + interpolateAtOffset(place, -offset).xx;
}
