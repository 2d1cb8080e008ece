#version 460
#extension GL_GOOGLE_include_directive : require
// A discard two calls below a do-while condition, which is a continue construct, and a discard
// that is the whole effect of a call.
#include "fragment.glsl"

void spend(inout int budget, int cost) {
    budget -= cost;
    if (budget < 0)
        discard;
}

bool pays_toll(inout int budget, uint road) {
    spend(budget, int(road & 7u));
    return road > 7u;
}

void main() {
    uvec4 item = ITEM;
    int budget = 14;
    uint road = item.x & 0xffffu;
    float gates = 0.0;
    do {
        road >>= 3;
        if ((road & 1u) == 0u)
            continue;
        gates += 1.0;
    } while (pays_toll(budget, road));

    int deposit = 6;
    spend(deposit, int(item.y & 7u));
    answer = vec4(budget, gates, road, 2.0);
}
